// Times only some launches of a short kernel, and accounts for the others.
//
// A sample says how long a launch usually takes, but may miss a rare long one. That one shows in another way:
// the next timed command starts late, or the application's wait lasts long.
#pragma once

#include <cstdint>
#include <vector>

#include "driver.hpp"
#include "tally.hpp"

namespace clbench::layer {

/// The launches that a queue has passed over since its last timed command.
struct Stretch {
  std::vector<Tally::Row*> launches;
  bool may_wait = false;  ///< for another queue or for the host, so that a delay need not be their doing
  cl_event last_event = nullptr;  ///< the application's own, which we do not hold
};

// All of these need the process's lock.

/// Whether the row's next launch need not be timed.
bool may_pass_over(const Tally::Row& row);

void pass_over(Tally::Row& row, Stretch& stretch);

/// Adds a timed launch, and the `owed` ones of its row that were passed over before it.
void add_sample(Tally& tally, Tally::Row& row, uint64_t nanoseconds, uint64_t owed);

/// The queue was seen to be occupied with the stretch for at least this long.
void account_for(const Stretch& stretch, uint64_t nanoseconds);

}  // namespace clbench::layer
