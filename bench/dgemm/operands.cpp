#include "dgemm/operands.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "dgemm/check.hpp"
#include "dgemm/low_rank.hpp"

namespace bench::dgemm {
namespace {

using clbench::Random;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// How a rows × columns operand lies in its buffer: as lines, `ld` apart, that are its rows or its columns.
template <class T>
struct Layout {
  bool by_columns;
  size_t lines;
  size_t length;
  size_t offset;
  size_t ld;
  char name;
  Inputs inputs;
  bool low_rank;

  Layout(const Problem& p, char name)
      : by_columns(p.column_major != (name == 'A' ? p.trans_a : name == 'B' && p.trans_b)),
        lines(name == 'B' ? p.k : p.m),
        length(name == 'A' ? p.k : p.n),
        name(name),
        inputs(name == 'C' ? Inputs::uniform : p.inputs),
        low_rank(name == 'A' && !std::is_same_v<T, double>) {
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
  [[nodiscard]] T random(size_t index) const {
    return element_of<T>(Random<RealOf<T>>{static_cast<uint64_t>(name)}(index));
  }
  /// The element at an index that it holds.
  [[nodiscard]] T at(size_t index) const {
    if (!low_rank && inputs == Inputs::uniform) return random(index);
    size_t row = (index - offset) / ld;
    size_t column = (index - offset) % ld;
    if (by_columns) std::swap(row, column);
    return element_of<T>(low_rank ? low_rank_element(kFactorBits<T>, row, column)
                                  : draw(inputs, name, index, name == 'A' ? row : column));
  }
  [[nodiscard]] double operator()(size_t row, size_t column) const {
    return value_of(at(index(row, column)));
  }
};

// What lies between the lines of an input is NaN, so that a kernel cannot use it unnoticed.
template <class T>
Matrix<T> input_matrix(clbench::Setup& setup, const Problem& problem, char name) {
  const Layout<T> layout(problem, name);
  const auto value = [layout](size_t i) { return layout.holds(i) ? layout.at(i) : element_of<T>(kNan); };
  return {setup.input<T>({name}, layout.size(), value), layout.offset, layout.ld};
}

template <class T>
Matrix<T> result_matrix(clbench::Setup& setup, const Problem& problem) {
  const Layout<T> layout(problem, 'C');
  const bool unread = problem.beta == 0;
  const auto value = [=](size_t i) {
    return unread && layout.holds(i) ? element_of<T>(kNan) : layout.random(i);
  };
  const bool only_written = unread && problem.offset == 0 && problem.padding == 0;
  return {only_written ? setup.output<T>("C", layout.size()) : setup.inout<T>("C", layout.size(), value),
          layout.offset, layout.ld};
}

template <class T>
void check_result(const Problem& p, const std::vector<T>& result, Sums sums) {
  const Layout<T> a(p, 'A');
  const Layout<T> b(p, 'B');
  const Layout<T> c(p, 'C');
  if (p.offset != 0 || p.padding != 0) {
    for (size_t i = 0; i < result.size(); ++i) {
      if (c.holds(i) || result[i] == c.random(i)) continue;
      throw clbench::WrongResult(fmt::format("element {} of C's buffer, outside the matrix, was written", i));
    }
  }
  const auto computed = [&](size_t i, size_t j) { return value_of(result[c.index(i, j)]); };
  const ProductCheck product{p.m, p.n, p.k, p.alpha, a, b, p.beta, c, computed, false};
  if (a.low_rank) return check_low_rank_product(product, kFactorBits<T>, rounding_of<T>(p.k, sums));
  if (!p.column_major) return check_product(product);
  // Checking Cᵀ = Bᵀ·Aᵀ reads the result in the order in which it lies.
  const auto turned = [](auto matrix) { return [matrix](size_t i, size_t j) { return matrix(j, i); }; };
  check_product({p.n, p.m, p.k, p.alpha, turned(b), turned(a), p.beta, turned(c), turned(computed), true});
}

}  // namespace

template <class T>
Operands<T>::Operands(clbench::Setup& setup, const Problem& problem, Sums sums)
    : problem_(problem),
      product_{problem.m,
               problem.n,
               problem.k,
               static_cast<RealOf<T>>(problem.alpha),
               input_matrix<T>(setup, problem, 'A'),
               input_matrix<T>(setup, problem, 'B'),
               static_cast<RealOf<T>>(problem.beta),
               result_matrix<T>(setup, problem)},
      sums_(sums) {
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
  check_result(problem_, product_.c.buffer.read(), sums_);
}

template <class T>
Operation<T> Operands<T>::row_major() const {
  if (!problem_.column_major) return {product_, problem_.trans_a, problem_.trans_b};
  const auto& [m, n, k, alpha, a, b, beta, c] = product_;
  return {{n, m, k, alpha, b, a, beta, c}, problem_.trans_b, problem_.trans_a};
}

template class Operands<Half>;
template class Operands<float>;
template class Operands<double>;

}  // namespace bench::dgemm
