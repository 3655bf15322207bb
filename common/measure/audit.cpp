#include "measure/audit.hpp"

#include "support/clock.hpp"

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

Audit::Audit(Fixture& fixture, const Arrays& arrays, bool arrays_are_all)
    : fixture_(fixture), arrays_(arrays), arrays_are_all_(arrays_are_all), start_ns_(now_ns()) {
  for (const auto& array : arrays) {
    array->verify();
    array->take_accessed();
  }
  const int64_t before_check = now_ns();
  fixture.check();
  cost_ns_ = now_ns() - before_check;
  for (const auto& array : arrays)
    reads_outputs_ |= array->take_accessed() && array->spec.role != Role::input;
  if (!arrays_are_all) return;
  const int64_t before_hash = now_ns();
  right_ = digests();
  cost_ns_ = now_ns() - before_hash;
}

std::vector<Digest> Audit::digests() const {
  std::vector<Digest> all;
  for (const auto& array : arrays_) {
    if (array->spec.role != Role::input) all.push_back(array->digest());
  }
  return all;
}

void Audit::check_outputs(const std::string& which) {
  const int64_t before = now_ns();
  if (!arrays_are_all_ || digests() != right_) blaming(which, [&] { fixture_.check(); });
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
