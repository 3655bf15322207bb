// The residue number systems of kernels/emulated, with the layout of the structs in its common.cl.
#pragma once

#include <array>
#include <cstddef>

#include <clbench/opencl.hpp>

namespace bench::emulated {

constexpr size_t kFewestModuli = 14;
constexpr size_t kMostModuli = 18;

struct Modulus {
  double value;
  double inverse;
  /// An integer over the product of the moduli is the sum of its residues times their weights, less a whole
  /// number. `high` is the first 40 bits of this modulus's weight, and `low` is the rest.
  double high;
  double low;
  cl_int whole;
  cl_int multiplier;  ///< 2³⁸ / value, to divide by
};

/// Only the first so many moduli count, but all are filled in.
struct System {
  double product;
  double limit;  ///< of a row's norm, so that no dot product of two rows reaches half of `product`
  std::array<Modulus, kMostModuli> moduli;
};

System system_of(size_t count);

}  // namespace bench::emulated
