// What a case file says of its launch, at one size and with one set of values.
#pragma once

#include <deque>

#include "cases/array.hpp"
#include "clbench/fixture.hpp"

namespace clbench::cases {

/// The names of a work-group's sides.
constexpr std::array<const char*, 3> kLocalNames = {"local_x", "local_y", "local_z"};

struct CaseFile {
  Entry root;
  std::filesystem::path folder;  ///< its own
  std::string name;              ///< from the folder of --cases, as the kernel files' names are

  /// The keys of `root`, with those that its `reference` gives in their place.
  [[nodiscard]] Entry reference_keys() const;
  [[nodiscard]] std::string kernel_file(const Entry& keys) const;
  /// With each -I folder as the working folder sees it.
  [[nodiscard]] std::string options(const Entry& keys) const;
};

/// The whole numbers that build options define.
Variables defined_in(const std::string& options);
/// The one to three sides of a range. None where it is absent.
std::vector<size_t> sides_of(const Entry& range, const Variables& variables, size_t least);

struct LaunchArgument {
  detail::Argument::Type type;
  size_t size = 0;
  std::string bytes = {};  ///< of a value
  std::array<cl_uint, 3> sampler = {};
  std::optional<size_t> array = {};   ///< its place among the arrays
  std::optional<size_t> offset = {};  ///< in bytes, for a sub-buffer of `size` bytes or of all the rest
  Entry entry = {};
};

struct Launch {
  /// `variables` has the work-group too, in which a side of 0 is left to the driver.
  Launch(const CaseFile& file, const Entry& keys, const Variables& variables);

  std::vector<size_t> global;  ///< in whole work-groups
  std::vector<size_t> local;   ///< empty where the driver chooses
  std::vector<size_t> offset;
  std::deque<Array> arrays;
  std::vector<LaunchArgument> arguments;
  Work work;
};

/// The fixture that a case file stands for. `axes` has the sides of the problem.
std::unique_ptr<Fixture> make_fixture(Setup& setup, const CaseFile& file, const Variables& axes);

/// With the macros and the work-group as the file has them. Throws UsageError at a mistake in it.
Launch untuned_launch(const CaseFile& file, const Entry& keys, Variables axes);

}  // namespace clbench::cases
