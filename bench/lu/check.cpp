#include "lu/check.hpp"

#include <numeric>

#include <clbench/clbench.hpp>
#include <clbench/parallel.hpp>

#include "gemm/probe.hpp"

namespace bench::lu {
namespace {

using clbench::WrongResult;

// For each row of P·A, the row of A that it is.
std::vector<size_t> row_order(const Factors& factors) {
  std::vector<size_t> order(factors.n);
  std::iota(order.begin(), order.end(), 0);
  for (size_t i = 0; i < factors.pivots.size(); ++i) {
    const auto other = static_cast<size_t>(factors.pivots[i]);
    if (other < i || other >= factors.n) {
      throw WrongResult(
          fmt::format("pivot {} is row {}, outside rows {} to {}", i, factors.pivots[i], i, factors.n - 1));
    }
    std::swap(order[i], order[other]);
  }
  return order;
}

}  // namespace

void check_factors(const Elements& a, const Factors& factors) {
  const size_t n = factors.n;
  for (size_t i = 0; i < n; ++i) {
    if (factors.at(i, i) == 0) throw WrongResult(fmt::format("zero pivot: U[{0}][{0}] is 0", i));
  }
  const std::vector<size_t> order = row_order(factors);
  const std::vector<double> x = probe_vector(n);
  std::vector<Sum> ux(n);
  clbench::parallel_for(n, 64, [&](size_t first, size_t last) {
    for (size_t i = first; i < last; ++i) {
      for (size_t j = i; j < n; ++j) ux[i].add(factors.at(i, j) * x[j]);
    }
  });

  clbench::parallel_for(n, 64, [&](size_t first, size_t last) {
    for (size_t i = first; i < last; ++i) {
      Sum lux = ux[i];
      for (size_t j = 0; j < i; ++j) {
        const double l = factors.at(i, j);
        if (!factors.pivots.empty() && std::abs(l) > 1) {
          throw WrongResult(fmt::format("L[{}][{}] is {}: with partial pivoting none exceeds 1", i, j, l));
        }
        lux.value += l * ux[j].value;
        lux.squares += l * l * ux[j].squares;
      }
      const Wide ax = weighted_sum(row_of(a, order[i], n), x).value;
      const double residual = static_cast<double>(std::abs(ax - lux.value)) / std::sqrt(lux.squares);
      if (residual <= rounding_allowance(n) && std::isfinite(lux.squares)) continue;
      throw WrongResult(
          fmt::format("row {} of P*A - L*U has a scaled residual of {:.1e}; rounding allows {:.1e}", i,
                      residual, rounding_allowance(n)));
    }
  });
}

}  // namespace bench::lu
