// The three types that a matrix can hold, as kernels/common/element.cl has them.
#pragma once

#include <type_traits>

#include <clbench/opencl.hpp>

#include <CL/cl_half.h>

namespace bench {

/// The bits of a 16-bit float.
using Half = cl_half;

/// The type in which Ts are multiplied and summed.
template <class T>
using RealOf = std::conditional_t<std::is_same_v<T, Half>, float, T>;

template <class T>
double value_of(T element) {
  if constexpr (std::is_same_v<T, Half>) return cl_half_to_float(element);
  return element;
}

/// `value` as a T. A half is rounded toward zero, which on random values takes a fraction of the time.
template <class T>
T element_of(double value) {
  if constexpr (std::is_same_v<T, Half>) return cl_half_from_double(value, CL_HALF_RTZ);
  return static_cast<T>(value);
}

}  // namespace bench
