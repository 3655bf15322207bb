// P·A = L·U in double precision, from textbook elimination to a blocked factorisation with pivoting.
#include <array>
#include <cmath>

#include "gemm/tensor_cores.hpp"
#include "lu/fixture.hpp"

namespace bench::lu {
namespace {

using namespace clbench;

constexpr std::array kVariants = {
    Variant{.name = "scalar", .width = 1},
    Variant{.name = "vector2", .width = 2},
    Variant{.name = "vector4", .width = 4},
    Variant{.name = "vector8", .width = 8},
    Variant{.name = "blocked"},
    Variant{.name = "pivoted", .pivoting = true},
    Variant{.name = "portable", .pivoting = true, .portable = true},
    Variant{.name = "vector4_e2e", .width = 4, .transfers = true},
    Variant{.name = "blocked_e2e", .transfers = true},
};

Elements general_matrix(size_t n) {
  return [n](size_t row, size_t column) { return Random<double>()(row * n + column); };
}

// Only just dominant, and with no element near 0. Every single update then changes an element by about 1/n,
// far more than rounding does, so the check sees one that was skipped.
Elements dominant_matrix(size_t n) {
  return [n](size_t row, size_t column) {
    const double draw = Random<double>()(row * n + column);
    return (draw + std::copysign(1.0, draw)) / 2 +
           (row == column ? std::copysign(static_cast<double>(n), draw) : 0);
  };
}

bool is_worth_timing(const Plan& plan, const Variant& variant, size_t n, bool tensor) {
  // Without tensor cores this is mostly `pivoted` over again, and a CPU has kernels of its own.
  const Plan::Request& request = plan.request;
  const bool is_asked_for = request.full || request.check || !request.sizes.empty();
  if (variant.portable) return plan.on_gpu() && (is_asked_for || tensor);
  if (variant.width == 0 || !request.sizes.empty()) return true;
  // A launch for each column takes seconds at the largest sizes, and shows nothing new there.
  return n <= (!plan.on_gpu() ? 2048 : request.full ? 8192 : 4096);
}

const Family kFamily([](Plan& plan) {
  const Shapes lists = {.core = {{256}, {1024}},
                        .gpu = {{4096}, {8192}},
                        .full = {{128}, {512}, {1023}, {2048}, {8191}, {16384}},
                        .check = {{1}, {2}, {7}, {33}, {64}, {131}, {531}}};
  const bool tensor = plan.request.device != nullptr && has_tensor_cores(*plan.request.device);
  for (const Shape& shape : plan.shapes(1, lists)) {
    const size_t n = shape[0];
    for (const Variant& variant : kVariants) {
      if (!is_worth_timing(plan, variant, n, tensor)) continue;
      Case& added = plan.add<Factorisation>(fmt::format("LU/{}", variant.name), variant, n,
                                            variant.pivoting ? general_matrix(n) : dominant_matrix(n));
      added.axis("n", n).ceiling = tensor && variant.width == 0 && !variant.portable ? "fp64_tensor" : "fp64";
      added.includes_host = variant.transfers;
      if (variant.pivoting) added.algorithm = "pivoted";
    }
  }
});

}  // namespace
}  // namespace bench::lu
