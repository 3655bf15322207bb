#include "dgemm/operands.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "dgemm/check.hpp"
#include "dgemm/low_rank.hpp"

namespace bench::dgemm {
namespace {

using clbench::Random;

template <class T>
constexpr T kNan = std::numeric_limits<T>::quiet_NaN();

// How a rows × columns operand lies in its buffer: as lines, `ld` apart, that are its rows or its columns.
template <class T>
struct Layout {
  bool by_columns;
  size_t lines;
  size_t length;
  size_t offset;
  size_t ld;
  Random<T> random;
  bool low_rank;

  Layout(const Problem& p, char name)
      : by_columns(p.column_major != (name == 'A' ? p.trans_a : name == 'B' && p.trans_b)),
        lines(name == 'B' ? p.k : p.m),
        length(name == 'A' ? p.k : p.n),
        random{static_cast<uint64_t>(name)},
        low_rank(name == 'A' && std::is_same_v<T, float>) {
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
  /// The element at an index that it holds.
  [[nodiscard]] T at(size_t index) const {
    if (!low_rank) return random(index);
    const size_t line = (index - offset) / ld;
    const size_t along = (index - offset) % ld;
    return by_columns ? low_rank_element(along, line) : low_rank_element(line, along);
  }
  [[nodiscard]] double operator()(size_t row, size_t column) const { return at(index(row, column)); }
};

// What lies between the lines of an input is NaN, so that a kernel cannot use it unnoticed.
template <class T>
Matrix<T> input_matrix(clbench::Setup& setup, const Problem& problem, char name) {
  const Layout<T> layout(problem, name);
  const auto value = [layout](size_t i) { return layout.holds(i) ? layout.at(i) : kNan<T>; };
  return {setup.input<T>({name}, layout.size(), value), layout.offset, layout.ld};
}

template <class T>
Matrix<T> result_matrix(clbench::Setup& setup, const Problem& problem) {
  const Layout<T> layout(problem, 'C');
  const bool unread = problem.beta == 0;
  const auto value = [=](size_t i) { return unread && layout.holds(i) ? kNan<T> : layout.random(i); };
  const bool only_written = unread && problem.offset == 0 && problem.padding == 0;
  return {only_written ? setup.output<T>("C", layout.size()) : setup.inout<T>("C", layout.size(), value),
          layout.offset, layout.ld};
}

template <class T>
void check_result(const Problem& p, const std::vector<T>& result) {
  const Layout<T> a(p, 'A');
  const Layout<T> b(p, 'B');
  const Layout<T> c(p, 'C');
  if (p.offset != 0 || p.padding != 0) {
    for (size_t i = 0; i < result.size(); ++i) {
      if (c.holds(i) || result[i] == c.random(i)) continue;
      throw clbench::WrongResult(fmt::format("element {} of C's buffer, outside the matrix, was written", i));
    }
  }
  const auto computed = [&](size_t i, size_t j) { return result[c.index(i, j)]; };
  const ProductCheck product{p.m, p.n, p.k, p.alpha, a, b, p.beta, c, computed, false};
  if (a.low_rank) return check_low_rank_product(product);
  if (!p.column_major) return check_product(product);
  // Checking Cᵀ = Bᵀ·Aᵀ reads the result in the order in which it lies.
  const auto turned = [](auto matrix) { return [matrix](size_t i, size_t j) { return matrix(j, i); }; };
  check_product({p.n, p.m, p.k, p.alpha, turned(b), turned(a), p.beta, turned(c), turned(computed), true});
}

}  // namespace

template <class T>
Operands<T>::Operands(clbench::Setup& setup, const Problem& problem)
    : problem_(problem),
      product_{problem.m,
               problem.n,
               problem.k,
               static_cast<T>(problem.alpha),
               input_matrix<T>(setup, problem, 'A'),
               input_matrix<T>(setup, problem, 'B'),
               static_cast<T>(problem.beta),
               result_matrix<T>(setup, problem)} {
  if (std::max({problem.m, problem.n, problem.k}) > size_t{1} << 30U) {
    throw clbench::Unsupported("m, n and k can be at most 2^30");
  }
}

template <class T>
clbench::Work Operands<T>::work() const {
  const auto [m, n, k] = std::tuple<double, double, double>(problem_.m, problem_.n, problem_.k);
  const double c_passes = problem_.beta == 0 ? 1 : 2;
  return {.bytes = sizeof(T) * (m * k + k * n + c_passes * m * n),
          .flops = 2 * m * n * k,
          .headline = clbench::Work::Rate::flops};
}

template <class T>
void Operands<T>::check() {
  check_result(problem_, product_.c.buffer.read());
}

template class Operands<float>;
template class Operands<double>;

}  // namespace bench::dgemm
