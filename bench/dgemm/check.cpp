#include "dgemm/check.hpp"

#include <cmath>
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
  std::vector<Sum> bx(p.k);
  clbench::parallel_for(p.k, 16, [&](size_t first, size_t last) {
    for (size_t q = first; q < last; ++q) {
      Sum sum;
      for (size_t j = 0; j < p.n; ++j) sum.add(p.b(q, j) * x[j]);
      bx[q] = sum;
    }
  });
  Wide b_squares = 0;
  for (const Sum& sum : bx) b_squares += sum.squares;

  clbench::parallel_for(p.m, 16, [&](size_t first, size_t last) {
    for (size_t i = first; i < last; ++i) {
      Wide abx = 0;
      double a_squares = 0;
      for (size_t q = 0; q < p.k; ++q) {
        const double a = p.a(i, q);
        abx += a * bx[q].value;
        a_squares += a * a;
      }
      Wide cx = 0;
      Sum before;
      for (size_t j = 0; j < p.n; ++j) {
        cx += p.c(i, j) * x[j];
        if (p.beta != 0) before.add(p.c_before(i, j) * x[j]);
      }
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
  clbench::parallel_for(product.m, 16, [&](size_t first, size_t last) {
    for (size_t i = first; i < last; ++i) recompute_row(product, i);
  });
}

}  // namespace bench
