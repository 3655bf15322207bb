// The fixture that a case file stands for.
#pragma once

#include "cases/launch.hpp"

namespace clbench::cases {

/// `axes` has the sides of the problem.
std::unique_ptr<Fixture> make_fixture(Setup& setup, const CaseFile& file, const Variables& axes);

/// The axes, the macros and the work-group, as the file has them.
Variables untuned_variables(const CaseFile& file, const Entry& keys, Variables axes);

}  // namespace clbench::cases
