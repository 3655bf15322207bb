// How the work of a matrix times vectors is dealt out. kernels/gemv/common.cl explains each number.
#pragma once

#include <cstddef>
#include <string>

#include <clbench/clbench.hpp>

namespace bench::gemv {

/// What the choice rests on.
struct Job {
  size_t m = 0;
  size_t k = 0;
  size_t vectors = 1;
  size_t element_bytes = 4;
  bool k_along_rows = true;
  size_t alignment = 1;  ///< the most elements that an aligned load can take
  bool dense_x = true;   ///< whether the elements of a vector are neighbours

  [[nodiscard]] size_t bytes() const { return m * k * element_bytes; }
};

struct Teams {
  size_t width = 1;
  bool skewed = false;
  size_t items = 1;
  size_t hands = 1;
  size_t block = 1;
  size_t steps = 1;
  size_t parts = 1;

  /// The elements of each vector of Y that a work-group computes.
  [[nodiscard]] size_t span(bool k_along_rows) const {
    return k_along_rows ? items / hands * block : (items / hands - (skewed ? 1 : 0)) * block * width;
  }
  [[nodiscard]] clbench::Grid grid(const clbench::Kernel& kernel, size_t m, bool k_along_rows) const {
    const size_t spans = clbench::ceil_div(m, span(k_along_rows));
    return k_along_rows ? kernel.groups(spans * parts) : kernel.groups(spans, parts);
  }
  [[nodiscard]] std::string defines() const;
};

Teams choose_teams(const clbench::Device& device, const Job& job);

/// Whether to build the kernel for this shape alone.
bool is_worth_own_build(const clbench::Device& device, const Job& job);

/// For kernels/gemv/four_bits.cl, where a row is `cells` long.
Teams choose_four_bit_teams(const clbench::Device& device, size_t m, size_t cells);

}  // namespace bench::gemv
