// The matrix products that do nearly all of a blocked factorisation's work.
#pragma once

#include <cstddef>
#include <map>

#include "dgemm/rungs.hpp"
#include "lu/method.hpp"

namespace bench::lu {

struct Range {
  size_t begin;
  size_t end;
  [[nodiscard]] size_t size() const { return end - begin; }
};

class Products {
 public:
  /// Uses the device's best DGEMM kernel, or with `portable` the best that is not for NVIDIA alone.
  Products(const clbench::Device& device, Fallbacks& fallbacks, Method& method, Matrix a, bool portable);

  /// Appends A[rows, columns] -= L[rows, through] · U[through, columns].
  void subtract(const char* name, Range rows, Range columns, Range through);

 private:
  const clbench::Device& device_;
  Fallbacks& fallbacks_;
  Method& method_;
  Matrix a_;
  dgemm::Rung rung_;
  std::map<size_t, clbench::Kernel> by_share_;
};

/// The panel from column `start`, in whole units of `unit` columns, by the tunables of `kernel`.
Range panel_from(size_t start, size_t n, const clbench::Kernel& kernel, size_t unit);

}  // namespace bench::lu
