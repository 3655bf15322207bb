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
constexpr size_t kColumnsAtOnce = 256;  // so that each visit to a row of C reads a long stretch

using Factor = std::array<double, kRank>;

// A row of U or a column of V: numbers between -1 and 1, and never 0, from `width` random bits each.
Factor factor(char name, unsigned width, size_t index) {
  const uint64_t bits = clbench::Random<uint64_t>{static_cast<uint64_t>(name)}(index);
  Factor values;
  const double unit = 1.0 / (1U << (width - 1));
  for (size_t r = 0; r < kRank; ++r)
    values[r] = ((static_cast<int16_t>(bits >> (16 * r)) >> (16 - width)) + 0.5) * unit;
  return values;
}

// A column of V · B, with the sums of its terms' squares to judge the rounding error by.
struct Column {
  Factor values{};
  Factor squares{};
};

void check_columns(const ProductCheck& p, FactorBits bits, Rounding rounding, size_t first, size_t last) {
  std::array<Column, kColumnsAtOnce> vb;
  for (size_t q = 0; q < p.k; ++q) {
    const Factor v = factor('V', bits.v_bits, q);
    for (size_t j = first; j < last; ++j) {
      const double b = p.b(q, j);
      for (size_t r = 0; r < kRank; ++r) {
        vb[j - first].values[r] += v[r] * b;
        vb[j - first].squares[r] += v[r] * b * v[r] * b;
      }
    }
  }

  for (size_t i = 0; i < p.m; ++i) {
    const Factor u = factor('U', bits.u_bits, i);
    for (size_t j = first; j < last; ++j) {
      double sum = 0;
      double squares = 0;
      for (size_t r = 0; r < kRank; ++r) {
        sum += u[r] * vb[j - first].values[r];
        squares += u[r] * u[r] * vb[j - first].squares[r];
      }
      const double kept = p.beta == 0 ? 0 : p.beta * p.c_before(i, j);
      const double expected = p.alpha * sum + kept;
      const double size = std::abs(p.alpha) * std::sqrt(squares) + std::abs(kept);
      require_element(p, i, j, expected, rounding.tolerance(size, expected));
    }
  }
}

}  // namespace

double low_rank_element(FactorBits bits, size_t row, size_t column) {
  const Factor u = factor('U', bits.u_bits, row);
  const Factor v = factor('V', bits.v_bits, column);
  double sum = 0;
  for (size_t r = 0; r < kRank; ++r) sum += u[r] * v[r];
  return sum;
}

void check_low_rank_product(const ProductCheck& product, FactorBits bits, Rounding rounding) {
  clbench::parallel_for(product.n, 64, [&](size_t first, size_t last) {
    for (; first < last; first += kColumnsAtOnce)
      check_columns(product, bits, rounding, first, std::min(first + kColumnsAtOnce, last));
  });
}

}  // namespace bench
