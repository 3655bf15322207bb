// What the rows of Dgemm, Sgemm and Hgemm have in common: their axes, and the problems that a shape stands
// for.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "dgemm/operands.hpp"

namespace bench::dgemm {

/// A product by kernels of our own. `plan` makes its launches from the row-major operation.
template <class T>
class OwnKernels : public Operands<T> {
 public:
  template <class Plan>
  OwnKernels(clbench::Setup& setup, const Problem& problem, Sums sums, Plan plan)
      : Operands<T>(setup, problem, sums), launches_(plan(setup, this->row_major())) {}

  void enqueue(clbench::Run& run) override { launches_(run); }

 private:
  std::function<void(clbench::Run&)> launches_;
};

inline clbench::Case& add_axes(clbench::Case& added, const Problem& p) {
  added.axis("layout", p.column_major ? "col" : "row");
  added.axis("trans", std::string{p.trans_a ? 'T' : 'N', p.trans_b ? 'T' : 'N'});
  added.axis("m", p.m).axis("n", p.n).axis("k", p.k);
  if (p.offset != 0) {
    added.axis("alpha", p.alpha).axis("beta", p.beta).axis("offset", p.offset).axis("padding", p.padding);
  }
  if (p.inputs != Inputs::uniform) added.axis("inputs", name_of(p.inputs));
  return added;
}

/// Every layout and transpose pair, or row-major NN alone.
inline std::vector<Problem> arrangements(const clbench::Shape& shape, bool all) {
  std::vector<Problem> problems;
  for (unsigned bits = 0; bits < (all ? 8U : 1U); ++bits) {
    problems.push_back({shape[0], shape[1], shape[2], (bits & 4U) != 0, (bits & 2U) != 0, (bits & 1U) != 0});
  }
  return problems;
}

/// A shape is checked as it is timed, then scaled and strided: once aligned where the shape allows, once not.
template <class T>
std::vector<Problem> problems_to_check(const clbench::Shape& shape) {
  constexpr size_t kVectorWidth = 16 / sizeof(T);
  std::vector<Problem> problems;
  for (Problem problem : arrangements(shape, true)) {
    problems.push_back(problem);
    problem.alpha = -0.75, problem.beta = 1.5, problem.offset = kVectorWidth;
    problem.padding = kVectorWidth + clbench::round_up(shape[2], kVectorWidth) - shape[2];
    problems.push_back(problem);
    problem.alpha = 2, problem.beta = 0, problem.offset = 3, problem.padding = 1;
    problems.push_back(problem);
  }
  return problems;
}

inline bool is_within_cube(const clbench::Shape& shape, size_t side) {
  return shape[0] * shape[1] * shape[2] <= side * side * side;
}

}  // namespace bench::dgemm
