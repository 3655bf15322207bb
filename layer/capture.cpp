#include "capture.hpp"

#include <fnmatch.h>

#include <bit>
#include <memory>
#include <numeric>
#include <sstream>
#include <tuple>

#include "reads.hpp"
#include "snapshot.hpp"

namespace clbench::layer {
namespace {

constexpr size_t kMostSlots =
    16;  // of one kernel. Further shapes share a slot with those of about their size
constexpr uint64_t kSpacing = 10;

// A launch that changed nothing shows less than one that did, so it does not replace it.
enum class Worth { kNothing, kRefusal, kUnchanged, kChanged };

struct Slot {
  uint64_t launches = 0;
  uint64_t due = 1;
  std::mutex writing;  ///< guards the rest
  Worth worth = Worth::kNothing;
  std::string record;  ///< its file's name
  std::unique_ptr<Snapshot> snapshot;
};

bool is_wanted(const std::string& name) {
  const std::string& wanted = Process::instance().settings.capture_kernels;
  std::istringstream patterns(wanted);
  for (std::string pattern; std::getline(patterns, pattern);) {
    if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0) return true;
  }
  return wanted.empty();
}

// Needs the lock.
Slot& slot_for(const Launch& launch, const Kernel& kernel, cl_device_id device) {
  using Identity = std::tuple<std::string, uint64_t, uint64_t, cl_device_id>;
  static auto* const kernels = new std::map<Identity, std::map<std::vector<size_t>, Slot>>;
  auto& slots = (*kernels)[{kernel.name, kernel.program->code, kernel.program->options_hash, device}];
  std::vector<size_t> shape(launch.global_size, launch.global_size + launch.dimensions);
  const size_t items = std::reduce(shape.begin(), shape.end(), size_t{1}, std::multiplies());
  for (cl_uint i = 0; i < launch.dimensions; ++i)
    shape.push_back(launch.local_size == nullptr ? 0 : launch.local_size[i]);
  if (slots.size() >= kMostSlots && !slots.contains(shape))
    shape = {static_cast<size_t>(std::bit_width(items))};
  return slots[shape];
}

void keep(Slot& slot, std::unique_ptr<Snapshot> snapshot, Worth worth) {
  const std::lock_guard lock(slot.writing);
  if (worth < slot.worth) return;
  if (slot.record.empty()) slot.record = unique_name() + ".json";
  if (!write_record(slot.record, snapshot->record())) return;
  slot.worth = worth;
  slot.snapshot = std::move(snapshot);
}

}  // namespace

cl_int capture(const Launch& launch, const std::function<cl_int()>& run) {
  if (launch.queue == nullptr || launch.global_size == nullptr || launch.dimensions - 1 > 2) return run();
  auto* const device = info<cl_device_id>(driver().clGetCommandQueueInfo, launch.queue, CL_QUEUE_DEVICE);
  // To wait for the queue now could stop the application for good.
  const bool may_wait = !in_callback && Process::instance().open_user_events == 0;
  Slot* slot = nullptr;
  Kernel kernel;
  uint64_t number = 0;
  {
    const Locked process;
    if (const Kernel* known = process->programs.kernel(launch.kernel);
        known != nullptr && is_wanted(known->name)) {
      Slot& own = slot_for(launch, kernel = *known, device);
      number = ++own.launches;
      if (number >= own.due && (may_wait || number == 1)) slot = &own;
      if (slot != nullptr && may_wait) own.due = number * kSpacing;
    }
  }
  if (slot == nullptr) return run();

  auto snapshot = std::make_unique<Snapshot>(launch, kernel, device, number);
  const auto attempt = [&](auto step) {
    try {
      step();
      return true;
    } catch (const std::bad_alloc&) {
      snapshot->refuse("the host has too little memory to copy its arrays");
    } catch (const Refusal& refusal) {
      snapshot->refuse(refusal.what());
    }
    return false;
  };
  const bool has_begun = attempt([&] {
    if (!may_wait) throw Refusal("it was launched from a callback, or while a user event was open");
    snapshot->save_before();
  });
  const cl_int status = run();
  if (status != CL_SUCCESS) {
    const Locked lock;
    slot->due = number + 1;
    return status;
  }
  Worth worth = Worth::kRefusal;
  if (has_begun) attempt([&] { worth = snapshot->save_after() ? Worth::kChanged : Worth::kUnchanged; });
  keep(*slot, std::move(snapshot), worth);
  return status;
}

}  // namespace clbench::layer
