#include "measure/audit.hpp"

#include <set>

#include <fmt/ranges.h>

#include "support/clock.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr double kAffordableShare = 0.1;
constexpr double kClosingShare = 0.03;

template <class Check>
void blaming(const std::string& which, Check check) {
  try {
    check();
  } catch (const WrongResult& error) {
    throw std::runtime_error(
        fmt::format("{}\nThe first run was right. This is after {}", error.what(), which));
  }
}

}  // namespace

Audit::Audit(Fixture& fixture, const Arrays& arrays, const std::vector<Digest>& before, bool arrays_are_all)
    : fixture_(fixture), arrays_(arrays), arrays_are_all_(arrays_are_all), start_ns_(now_ns()) {
  for (const auto& array : arrays) {
    array->verify();
    array->take_accessed();
  }
  const int64_t before_check = now_ns();
  fixture.check();
  const int64_t before_hash = now_ns();
  right_ = digests(arrays);
  cost_ns_ = arrays_are_all ? now_ns() - before_hash : before_hash - before_check;

  std::set<decltype(Digest::sums)> inputs;
  std::set<decltype(Digest::sums)> results;
  for (size_t i = 0; i < arrays.size(); ++i) {
    GuardedStorage& array = *arrays[i];
    if (array.spec.role != Role::output) inputs.insert(array.initial_digest().sums);
    if (array.spec.role == Role::input) continue;
    written_[array.spec.name] |= right_[i] != before[i];
    if (array.take_accessed()) results.insert(right_[i].sums);
  }
  if (!results.empty()) result_id_ = hash_text(fmt::format("{} {}", inputs, results));
}

std::vector<Digest> Audit::digests(const Arrays& arrays) {
  std::vector<Digest> all;
  for (const auto& array : arrays)
    all.push_back(array->spec.role == Role::input ? Digest() : array->digest());
  return all;
}

void Audit::check_outputs(const std::string& which) {
  const int64_t before = now_ns();
  if (!arrays_are_all_ || digests(arrays_) != right_) blaming(which, [&] { fixture_.check(); });
  cost_ns_ = now_ns() - before;
  spent_ns_ += cost_ns_;
}

bool Audit::can_afford_more() const {
  return static_cast<double>(spent_ns_ + cost_ns_) <
         kAffordableShare * static_cast<double>(now_ns() - start_ns_);
}

bool Audit::can_afford_closing() const {
  return static_cast<double>(closing_ns_) < kClosingShare * static_cast<double>(now_ns() - start_ns_);
}

void Audit::spoil_outputs() {
  const int64_t before = now_ns();
  for (const auto& array : arrays_) array->spoil();
  closing_ns_ += now_ns() - before;
}

void Audit::check_last_run() {
  const int64_t before = now_ns();
  blaming("the last run", [&] {
    for (const auto& array : arrays_) array->verify();
  });
  check_outputs("the last run, which started from outputs full of other values");
  closing_ns_ += now_ns() - before;
}

}  // namespace clbench
