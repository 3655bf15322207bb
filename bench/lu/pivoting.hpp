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
  struct ByBands {
    clbench::Kernel factor, update;
    clbench::Buffer<double> copy;
  };

  /// Those of pivot_short.cl.
  struct InRegisters {
    clbench::Kernel factor, exchange;
  };

  void prepare_short();
  [[nodiscard]] bool is_short(size_t rows) const;
  void form_teams(const clbench::Kernel& ordinary);
  [[nodiscard]] const clbench::Kernel* team_for(size_t rows) const;
  void prepare_bands();
  void factor_by_bands(const ByBands& kernels, size_t first);

  clbench::Setup& setup_;
  Fallbacks& fallbacks_;
  Method& method_;
  Matrix a_;
  size_t n_;
  clbench::Buffer<cl_int> pivots_;
  clbench::Kernel solve_rows_;
  clbench::Kernel on_cpu_;
  clbench::Kernel exchange_;
  std::vector<clbench::Kernel> teams_;  ///< by the rows that a member holds
  size_t most_members_ = 0;
  clbench::Buffer<cl_int> rolls_;
  clbench::Buffer<cl_ulong> mail_;
  std::optional<ByBands> by_bands_;
  std::optional<InRegisters> in_registers_;
};

}  // namespace bench::lu
