#include "measure/instance.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "support/clock.hpp"
#include "support/text.hpp"
#include "support/watchdog.hpp"

namespace clbench {
namespace {

void require_room(const std::string& what, size_t needed, const char* limit_name, size_t limit) {
  if (needed <= limit) return;
  throw Unsupported(fmt::format("not enough memory: {} needs {}{}, and {} is {}", what,
                                needed >> 62U != 0 ? "over " : "", format_bytes(static_cast<double>(needed)),
                                limit_name, format_bytes(static_cast<double>(limit))));
}

// A container is killed at its own limit, however much the machine has.
size_t host_memory() {
  size_t bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
  for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (size_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

}  // namespace

Instance::Instance(Session& session, const Case& item) : session_(session) {
  fixture_ = item.make(*this);
  watchdog::reclaim_signals();
  const int64_t start = now_ns();
  try {
    for (const auto& array : arrays_) array->allocate();
  } catch (const cl::Error& error) {  // other programs may hold part of the memory
    if (error.err() != CL_MEM_OBJECT_ALLOCATION_FAILURE && error.err() != CL_OUT_OF_HOST_MEMORY) throw;
    throw Unsupported("not enough memory is free: " + describe(error));
  }
  setup_ns_ = now_ns() - start;
  for (const Program* program : programs_) setup_ns_ += program->build_ns;
}

// After an exception, commands may still be using the arrays.
Instance::~Instance() { session_.drain(); }

const Queue& Instance::queue(const std::string& name, bool in_order) {
  return session_.named_queue(name, in_order);
}

Kernel Instance::kernel(const std::string& file, const std::string& name, const std::string& defines) {
  const Program& program = session_.programs.get(file, defines);
  programs_.insert(&program);
  try {
    return {cl::Kernel(program.handle, name.c_str()), device(), program.tiles};
  } catch (const cl::Error& error) {
    if (error.err() != CL_INVALID_KERNEL_NAME) throw;
    throw std::runtime_error(fmt::format("{} has no kernel named {}: {}", file, name, describe(error)));
  }
}

std::set<std::string> Instance::kernel_files() const {
  std::set<std::string> files;
  for (const Program* program : programs_) files.insert(program->files.begin(), program->files.end());
  return files;
}

std::shared_ptr<Storage> Instance::declare(Storage::Spec spec) {
  const auto array = std::make_shared<GuardedStorage>(session_, std::move(spec), arrays_.size());
  const Storage::Spec& made = array->spec;
  if (made.place != Place::pageable) {
    require_room(made.name, array->allocation(), "the device's largest buffer", device().max_allocation);
  }
  const size_t bytes = array->allocation() * (made.role == Role::inout ? 2 : 1);
  if (made.place == Place::device) device_bytes_ += bytes;
  if (made.place != Place::device || device().is_cpu()) host_bytes_ += bytes;
  require_room("this case", device_bytes_ + session_.flush.bytes(), "the device's memory", device().memory);
  static const size_t host_limit = host_memory();
  require_room("this case", host_bytes_, "the host's memory", host_limit);
  return arrays_.emplace_back(array);
}

double Instance::time(const std::function<void(Run&)>& enqueue) {
  constexpr int kTries = 3;
  has_run_ = true;
  watchdog::reclaim_signals();
  session_.stopwatch.bare(enqueue);
  int64_t best = INT64_MAX;
  for (int i = 0; i < kTries; ++i) best = std::min(best, session_.stopwatch.delayed(enqueue, 0).device_ns);
  return static_cast<double>(best);
}

Sample Instance::run_first() {
  for (const auto& array : arrays_) {
    if (has_run_ && array->spec.role == Role::output) array->fill();
  }
  Sample sample = run_bare(false);
  if (session_.options.verify) {
    for (const auto& array : arrays_) array->verify();
    fixture_->check();
  }
  return sample;
}

Sample Instance::run_bare(bool cold) {
  prepare(cold);
  return session_.stopwatch.bare([&](Run& run) { fixture_->enqueue(run); });
}

Sample Instance::run_delayed(bool cold, int64_t enqueue_ns) {
  prepare(cold);
  return session_.stopwatch.delayed([&](Run& run) { fixture_->enqueue(run); }, enqueue_ns);
}

void Instance::prepare(bool cold) {
  if (has_run_) {
    for (const auto& array : arrays_) array->restore();
  }
  has_run_ = true;
  if (cold) session_.flush.enqueue();
  session_.queue.handle.finish();
}

}  // namespace clbench
