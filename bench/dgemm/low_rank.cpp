#include "dgemm/low_rank.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <clbench/clbench.hpp>
#include <clbench/parallel.hpp>

#include "gemm/probe.hpp"

namespace bench {
namespace {

constexpr size_t kRank = 4;
constexpr size_t kColumnsAtOnce = 16;

using Factor = std::array<double, kRank>;

// A row of U or a column of V: numbers between -1 and 1, and never 0, from 16 random bits each.
Factor factor(char name, size_t index) {
  const uint64_t bits = clbench::Random<uint64_t>{static_cast<uint64_t>(name)}(index);
  Factor values;
  for (size_t r = 0; r < kRank; ++r) values[r] = (static_cast<int16_t>(bits >> (16 * r)) + 0.5) / 32768;
  return values;
}

// A column of V · B, with the sums of its terms' squares to judge the rounding error by.
struct Column {
  Factor values{};
  Factor squares{};
};

void check_columns(const ProductCheck& p, size_t first, size_t last) {
  std::array<Column, kColumnsAtOnce> vb;
  for (size_t q = 0; q < p.k; ++q) {
    const Factor v = factor('V', q);
    for (size_t j = first; j < last; ++j) {
      const double b = p.b(q, j);
      for (size_t r = 0; r < kRank; ++r) {
        vb[j - first].values[r] += v[r] * b;
        vb[j - first].squares[r] += v[r] * b * v[r] * b;
      }
    }
  }

  const double allowance = rounding_allowance<float>(p.k);
  for (size_t i = 0; i < p.m; ++i) {
    const Factor u = factor('U', i);
    for (size_t j = first; j < last; ++j) {
      double sum = 0;
      double squares = 0;
      for (size_t r = 0; r < kRank; ++r) {
        sum += u[r] * vb[j - first].values[r];
        squares += u[r] * u[r] * vb[j - first].squares[r];
      }
      const double kept = p.beta == 0 ? 0 : p.beta * p.c_before(i, j);
      const double tolerance = allowance * (std::abs(p.alpha) * std::sqrt(squares) + std::abs(kept));
      require_element(p, i, j, p.alpha * sum + kept, tolerance);
    }
  }
}

}  // namespace

float low_rank_element(size_t row, size_t column) {
  const Factor u = factor('U', row);
  const Factor v = factor('V', column);
  double sum = 0;
  for (size_t r = 0; r < kRank; ++r) sum += u[r] * v[r];
  return static_cast<float>(sum);
}

void check_low_rank_product(const ProductCheck& product) {
  clbench::parallel_for(product.n, kColumnsAtOnce, [&](size_t first, size_t last) {
    for (; first < last; first += kColumnsAtOnce)
      check_columns(product, first, std::min(first + kColumnsAtOnce, last));
  });
}

}  // namespace bench
