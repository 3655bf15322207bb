// Turns what is registered and the command line into the benchmarks to run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clbench/family.hpp"
#include "compile/build_settings.hpp"

namespace clbench {

/// A case, or an ordinary benchmark, which Google Benchmark times by itself.
struct Selected {
  std::string name;  ///< as Google Benchmark gives it
  std::optional<Case> item = {};
  bool by_macro = false;     ///< the program registered it with Google Benchmark
  bool by_default = false;   ///< a family's case that neither --full nor --size asked for
  Params params = {};        ///< the values of its tunables
  bool tuned = false;        ///< some of them are from --params
  std::string warning = {};  ///< why those are doubtful

  /// A case's name has no suffix here, as in the table and in --params.
  [[nodiscard]] const std::string& short_name() const { return item ? item->name : name; }
};

/// Null where all of them are cases.
const Selected* first_ordinary(const std::vector<Selected>& selected);

/// The cases of the families.
std::vector<Case> all_cases(const Plan::Request& request);

/// The same, as benchmarks.
std::vector<Selected> family_cases(const Plan::Request& request);

/// Those of `by_macro` and of the families whose names match. A filter that matches nothing in the default
/// selection is tried on the whole sweep; one that matches nothing there either is a UsageError.
std::vector<Selected> select_benchmarks(const Plan::Request& request, const std::string& filter,
                                        const std::vector<Selected>& by_macro);

}  // namespace clbench
