// Factors strips of columns with partial pivoting, each by the fastest way that the device has for its
// height.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "lu/method.hpp"

namespace bench::lu {

class Pivoting {
 public:
  /// Gives `method` its pivots. `strips_file` has the kernel that solves the strip of rows.
  Pivoting(clbench::Setup& setup, Fallbacks& fallbacks, Method& method, Matrix a, size_t n,
           const std::string& strips_file, bool portable);

  /// It is built with the others, since all must agree on the width of a strip.
  [[nodiscard]] const clbench::Kernel& solve_rows() const { return solve_rows_; }

  /// Appends the commands that factor the strip from (first, first) and exchange the matrix's rows.
  void factor_strip(size_t first);

 private:
  /// The kernels of pivot.cl.
  struct ByColumns {
    clbench::Kernel open, eliminate, exchange;
    clbench::Buffer<cl_int> places;
    clbench::Buffer<cl_ulong2> bids;
  };

  void form_teams(const clbench::Kernel& ordinary);
  [[nodiscard]] const clbench::Kernel* team_for(size_t rows) const;
  void prepare_columns();
  void factor_by_columns(const ByColumns& kernels, size_t first);
  void exchange_rows(const clbench::Kernel& kernel, size_t first);

  clbench::Setup& setup_;
  Fallbacks& fallbacks_;
  Method& method_;
  Matrix a_;
  size_t n_;
  clbench::Buffer<cl_int> pivots_;
  clbench::Kernel solve_rows_;
  clbench::Kernel on_cpu_;
  clbench::Kernel exchange_;            ///< goes with `on_cpu_` or a team
  std::vector<clbench::Kernel> teams_;  ///< by the rows that a member holds
  size_t most_members_ = 0;
  clbench::Buffer<cl_int> rolls_;
  clbench::Buffer<cl_ulong> mail_;
  std::optional<ByColumns> by_columns_;
};

}  // namespace bench::lu
