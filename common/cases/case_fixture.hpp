// The fixture that a case file stands for.
#pragma once

#include "cases/launch.hpp"

namespace clbench::cases {

/// `axes` has the sides of the problem.
std::unique_ptr<Fixture> make_fixture(Setup& setup, const CaseFile& file, const Variables& axes);

/// With the macros and the work-group as the file has them. Throws UsageError at a mistake in it.
Launch untuned_launch(const CaseFile& file, const Entry& keys, Variables axes);

}  // namespace clbench::cases
