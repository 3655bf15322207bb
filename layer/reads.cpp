#include "reads.hpp"

#include <functional>
#include <string_view>

#include "process.hpp"

namespace clbench::layer {

HostArea copied_to(const void* start, size_t bytes) {
  return {Locked()->memory.is_in_region(start) ? nullptr : start, {bytes, 1, 1}};
}

void digest(const HostArea& area, cl_event event, bool has_ended) {
  if (area.start == nullptr) return;
  const bool may_wait = !in_callback && Process::instance().open_user_events == 0;
  if (!has_ended && (!may_wait || driver().clWaitForEvents(1, &event) != CL_SUCCESS)) return;

  const auto [width, rows, slices] = area.size;
  const size_t row_pitch = area.row_pitch == 0 ? width : area.row_pitch;
  const size_t slice_pitch = area.slice_pitch == 0 ? row_pitch * rows : area.slice_pitch;
  ReadRecord record;
  for (size_t slice = area.origin[2]; slice < area.origin[2] + slices; ++slice) {
    for (size_t row = area.origin[1]; row < area.origin[1] + rows; ++row) {
      const char* bytes = static_cast<const char*>(area.start) + slice * slice_pitch + row * row_pitch;
      record.digest = record.digest * 31 + std::hash<std::string_view>()({bytes + area.origin[0], width});
    }
  }
  Locked()->tally().journal().append(record);
}

}  // namespace clbench::layer
