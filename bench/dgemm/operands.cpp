#include "dgemm/operands.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "dgemm/check.hpp"

namespace bench::dgemm {
namespace {

using clbench::Random;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// How a rows × columns operand lies in its buffer: as lines, `ld` apart, that are its rows or its columns.
struct Layout {
  bool by_columns;
  size_t lines;
  size_t length;
  size_t offset;
  size_t ld;
  Random<double> random;

  Layout(const Problem& p, char name)
      : by_columns(p.column_major != (name == 'A' ? p.trans_a : name == 'B' && p.trans_b)),
        lines(name == 'B' ? p.k : p.m),
        length(name == 'A' ? p.k : p.n),
        random{static_cast<uint64_t>(name)} {
    if (by_columns) std::swap(lines, length);
    const size_t scale = 2 * static_cast<size_t>(name - 'A') + 1;
    offset = scale * p.offset;
    ld = length + scale * p.padding;
  }

  [[nodiscard]] size_t size() const { return offset + clbench::elements(lines, ld); }
  [[nodiscard]] size_t index(size_t row, size_t column) const {
    return offset + (by_columns ? column * ld + row : row * ld + column);
  }
  [[nodiscard]] bool holds(size_t index) const {
    return index >= offset && (ld == length || (index - offset) % ld < length);
  }
  [[nodiscard]] double operator()(size_t row, size_t column) const { return random(index(row, column)); }
};

// What lies between the lines of an input is NaN, so that a kernel cannot use it unnoticed.
Matrix input_matrix(clbench::Setup& setup, const Problem& problem, char name) {
  const Layout layout(problem, name);
  const auto value = [layout](size_t i) { return layout.holds(i) ? layout.random(i) : kNan; };
  return {setup.input<double>({name}, layout.size(), value), layout.offset, layout.ld};
}

Matrix result_matrix(clbench::Setup& setup, const Problem& problem) {
  const Layout layout(problem, 'C');
  const bool unread = problem.beta == 0;
  const auto value = [=](size_t i) { return unread && layout.holds(i) ? kNan : layout.random(i); };
  const bool only_written = unread && problem.offset == 0 && problem.padding == 0;
  return {only_written ? setup.output<double>("C", layout.size())
                       : setup.inout<double>("C", layout.size(), value),
          layout.offset, layout.ld};
}

}  // namespace

Operands::Operands(clbench::Setup& setup, const Problem& problem)
    : problem_(problem),
      product_{problem.m,
               problem.n,
               problem.k,
               problem.alpha,
               input_matrix(setup, problem, 'A'),
               input_matrix(setup, problem, 'B'),
               problem.beta,
               result_matrix(setup, problem)} {
  if (std::max({problem.m, problem.n, problem.k}) > size_t{1} << 30U) {
    throw clbench::Unsupported("m, n and k can be at most 2^30");
  }
}

clbench::Work Operands::work() const {
  const auto [m, n, k] = std::tuple<double, double, double>(problem_.m, problem_.n, problem_.k);
  const double c_passes = problem_.beta == 0 ? 1 : 2;
  return {.bytes = sizeof(double) * (m * k + k * n + c_passes * m * n),
          .flops = 2 * m * n * k,
          .headline = clbench::Work::Rate::flops};
}

void Operands::check() {
  const Problem& p = problem_;
  const Layout a(p, 'A');
  const Layout b(p, 'B');
  const Layout c(p, 'C');
  const auto result = product_.c.buffer.read();
  if (p.offset != 0 || p.padding != 0) {
    for (size_t i = 0; i < result.size(); ++i) {
      if (c.holds(i) || result[i] == c.random(i)) continue;
      throw clbench::WrongResult(fmt::format("element {} of C's buffer, outside the matrix, was written", i));
    }
  }
  const auto computed = [&](size_t i, size_t j) { return result[c.index(i, j)]; };
  if (!p.column_major) {
    check_product({p.m, p.n, p.k, p.alpha, a, b, p.beta, c, computed, false});
    return;
  }
  // Checking Cᵀ = Bᵀ·Aᵀ reads the result in the order in which it lies.
  const auto turned = [](auto matrix) { return [matrix](size_t i, size_t j) { return matrix(j, i); }; };
  check_product({p.n, p.m, p.k, p.alpha, turned(b), turned(a), p.beta, turned(c), turned(computed), true});
}

}  // namespace bench::dgemm
