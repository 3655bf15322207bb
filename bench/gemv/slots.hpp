// The slots in which the parts of a sum meet: see kernels/gemv/meet.cl.
#pragma once

#include <limits>
#include <type_traits>

#include <clbench/clbench.hpp>

namespace bench::gemv {

template <class Real>
using Slot = std::conditional_t<sizeof(Real) == sizeof(cl_ulong), cl_ulong, cl_uint>;
template <class Real>
using Slots = clbench::Buffer<Slot<Real>>;

/// For so many sums, each in so many parts. A kernel that has one part uses none.
template <class Real>
Slots<Real> make_slots(clbench::Setup& setup, size_t parts, size_t sums) {
  if (parts == 1) return setup.output<Slot<Real>>("slots", 1);
  const auto empty = [](size_t) { return std::numeric_limits<Slot<Real>>::max(); };
  return setup.inout<Slot<Real>>("slots", (parts - 1) * sums, empty);
}

}  // namespace bench::gemv
