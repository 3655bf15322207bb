// Digests of what the application reads back, by which `ab` compares two revisions in a run that is not
// timed.
#pragma once

#include <array>

#include "driver.hpp"

namespace clbench::layer {

/// Rows of bytes in the host's memory. A pitch of zero means that they lie end to end.
struct HostArea {
  const void* start = nullptr;   ///< null where nothing is read
  std::array<size_t, 3> size{};  ///< bytes in a row, rows in a slice, and slices
  size_t row_pitch = 0;
  size_t slice_pitch = 0;
  std::array<size_t, 3> origin{};
};

/// The destination of a copy, unless that is shared virtual memory, which the host may be unable to read.
HostArea copied_to(const void* start, size_t bytes);

/// Waits for the command that fills the area, unless that could stop the application, and records a digest.
void digest(const HostArea& area, cl_event event, bool has_ended);

/// Set while this thread runs one of the application's callbacks.
inline thread_local bool in_callback = false;

}  // namespace clbench::layer
