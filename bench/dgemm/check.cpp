#include "dgemm/check.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include <clbench/clbench.hpp>
#include <clbench/parallel.hpp>

#include "gemm/probe.hpp"

namespace bench {
namespace {

constexpr double kMostRecomputedTerms = 1 << 22;

double tolerance_for(const ProductCheck& p, Wide product_size, double c_size) {
  return rounding_allowance(p.k) *
         (std::abs(p.alpha) * static_cast<double>(product_size) + std::abs(p.beta) * c_size);
}

// The rows of so many terms that repay the start of a thread.
size_t grain_for(size_t terms) { return clbench::ceil_div(65536, terms); }

double c_before(const ProductCheck& p, size_t i, size_t j) { return p.beta == 0 ? 0 : p.c_before(i, j); }

void recompute_row(const ProductCheck& p, size_t i) {
  std::vector<double> a_row(p.k);
  for (size_t q = 0; q < p.k; ++q) a_row[q] = p.a(i, q);
  for (size_t j = 0; j < p.n; ++j) {
    Wide sum = 0;
    Wide size = 0;
    for (size_t q = 0; q < p.k; ++q) {
      const Wide term = static_cast<Wide>(a_row[q]) * p.b(q, j);
      sum += term;
      size += std::abs(term);
    }
    const double before = c_before(p, i, j);
    const Wide expected = p.alpha * sum + static_cast<Wide>(p.beta) * before;
    require_element(p, i, j, expected, tolerance_for(p, size, std::abs(before)));
  }
}

// Compares C·x with alpha·A·(B·x) + beta·C₀·x.
void probe(const ProductCheck& p) {
  const std::vector<double> x = probe_vector(p.n);
  std::vector<Wide> bx(p.k);
  std::vector<double> squares(p.k);
  clbench::parallel_for(p.k, grain_for(p.n), [&](size_t first, size_t last) {
    for (size_t q = first; q < last; ++q) {
      const Sum sum = weighted_sum(row_of(p.b, q, p.n), x);
      bx[q] = sum.value, squares[q] = sum.squares;
    }
  });
  const Wide b_squares = std::reduce(squares.begin(), squares.end(), Wide{0});

  clbench::parallel_for(p.m, grain_for(p.k + p.n), [&](size_t first, size_t last) {
    for (size_t i = first; i < last; ++i) {
      const std::vector<double> a_row = row_of(p.a, i, p.k);
      const Wide abx = weighted_sum(a_row, bx).value;
      const Wide a_squares = weighted_sum(a_row, a_row).value;
      const Wide cx = weighted_sum(row_of(p.c, i, p.n), x).value;
      const Sum before = p.beta == 0 ? Sum() : weighted_sum(row_of(p.c_before, i, p.n), x);
      const Wide error = std::abs(cx - p.alpha * abx - p.beta * before.value);
      const double tolerance = tolerance_for(p, std::sqrt(a_squares * b_squares), std::sqrt(before.squares));
      if (error <= tolerance) continue;
      recompute_row(p, i);
      throw clbench::WrongResult(fmt::format("a weighted sum of {} {} of C is off by {:.1e}, past {:.1e}",
                                             p.show_transposed ? "column" : "row", i,
                                             static_cast<double>(error), tolerance));
    }
  });
}

}  // namespace

void require_element(const ProductCheck& product, size_t row, size_t column, Wide expected,
                     double tolerance) {
  const double actual = product.c(row, column);
  const bool alike = actual == expected || (std::isnan(actual) && std::isnan(expected));
  if (std::isfinite(expected) ? std::abs(actual - expected) <= tolerance : alike) return;
  if (product.show_transposed) std::swap(row, column);
  throw clbench::WrongResult(fmt::format("C[{}][{}] is {}, expected {} ± {:.1e}", row, column, actual,
                                         static_cast<double>(expected), tolerance));
}

bool is_recomputed(size_t m, size_t n, size_t k) {
  return static_cast<double>(m * n) * static_cast<double>(k) <= kMostRecomputedTerms;
}

void check_product(const ProductCheck& product) {
  if (!is_recomputed(product.m, product.n, product.k)) {
    probe(product);
    return;
  }
  clbench::parallel_for(product.m, grain_for(product.n * product.k), [&](size_t first, size_t last) {
    for (size_t i = first; i < last; ++i) recompute_row(product, i);
  });
}

}  // namespace bench
