#include "measure/given_values.hpp"

namespace clbench {

void GivenValues::add(const std::set<std::string>& values, const Outcome& outcome) {
  for (const std::string& value : values) {
    if (outcome.status != Outcome::Status::skipped) {
      tried_.insert(value);
    } else if (outcome.excess != Outcome::Excess::length) {
      refusals_.try_emplace(value, outcome.message);
    }
  }
}

void GivenValues::require_tried() const {
  for (const auto& [value, reason] : refusals_) {
    if (tried_.contains(value)) continue;
    throw UsageError(fmt::format("every benchmark that {} reaches refuses it: {}", value, reason));
  }
}

}  // namespace clbench
