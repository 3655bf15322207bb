#include "sampling.hpp"

#include <random>

namespace clbench::layer {
namespace {

// NVIDIA's driver takes 8 µs or more to stamp a launch. That matters to a kernel this short, launched this
// often. The launches that are timed after that are drawn at random, so that no rhythm in them misleads.
constexpr uint64_t kShortNs = 100'000;
constexpr uint64_t kAlwaysTimed = 256;
constexpr uint64_t kOneIn = 16;
constexpr uint64_t kLongestGapNs = 10'000;  // between two launches on a device that has work waiting

}  // namespace

bool may_pass_over(const Tally::Row& row) {
  static std::minstd_rand draws;  // NOLINT(cert-msc32-c,cert-msc51-cpp): two runs should choose alike
  const bool is_short = row.binned >= kAlwaysTimed && row.binned_ns < kShortNs * row.binned;
  return is_short && draws() % kOneIn != 0;
}

void pass_over(Tally::Row& row, Stretch& stretch) {
  ++row.record->passed_over;
  ++row.record->owed;
  stretch.launches.push_back(&row);
}

// A long launch stands only for itself, since `account_for` finds the other long ones.
void add_sample(Tally& tally, Tally::Row& row, uint64_t nanoseconds, uint64_t owed) {
  if (nanoseconds < kShortNs) {
    row.usual_ns = nanoseconds;
    tally.add_time(row, nanoseconds, 1 + owed);
  } else {
    tally.add_time(row, nanoseconds, 1);
    tally.add_time(row, row.usual_ns, owed);
  }
}

void account_for(const Stretch& stretch, uint64_t nanoseconds) {
  const uint64_t count = stretch.launches.size();
  uint64_t usual_ns = 0;
  for (const Tally::Row* row : stretch.launches) usual_ns += row->usual_ns;
  if (nanoseconds <= kShortNs + 2 * usual_ns + count * kLongestGapNs) return;
  for (Tally::Row* row : stretch.launches)
    (stretch.may_wait ? row->record->unclear_ns : row->record->extra_ns) += (nanoseconds - usual_ns) / count;
}

}  // namespace clbench::layer
