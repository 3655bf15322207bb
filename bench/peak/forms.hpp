// Where several forms of a kernel could be the fastest, each is tried.
//
// On a CPU, a run must last 5 ms or so. Linux may wake all the driver's threads on one core and spread them
// only at its next tick, so shorter runs can measure that core alone, time after time.
#pragma once

#include <algorithm>
#include <vector>

#include <clbench/clbench.hpp>

namespace bench::peak {

using namespace clbench;

struct Form {
  Kernel kernel;
  Grid grid;
  size_t width = 1;        ///< of its vectors
  const char* label = "";  ///< for the row, where the forms differ in more than their width
};

template <class Launch>
Form fastest(Setup& setup, const std::vector<Form>& forms, Launch launch) {
  Form best = forms[setup.fastest(forms.size(), [&](Run& run, size_t form) { launch(run, forms[form]); })];
  setup.label(best.label);
  return best;
}

/// How many elements of this size fill one of the device's registers, as far as OpenCL's vectors go.
inline size_t native_width(const Device& device, size_t element_bytes, size_t least = 1) {
  return std::clamp<size_t>(device.vector_bytes / element_bytes, least, 16);
}

}  // namespace bench::peak
