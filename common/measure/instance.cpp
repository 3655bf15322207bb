#include "measure/instance.hpp"

#include <malloc.h>

#include <algorithm>
#include <numeric>

#include "compile/signature.hpp"
#include "measure/stopwatch.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "support/watchdog.hpp"

namespace clbench {
namespace {

// With this many commands in a run, the rate at which the host launches them shows in its time.
constexpr size_t kManyCommands = 100;
constexpr size_t kLookAheadRuns = 500;
constexpr int64_t kLookAheadNs = to_ns(0.005);

void require_room(const std::string& what, size_t needed, const char* limit_name, size_t limit) {
  if (needed <= limit) return;
  throw Excessive(
      Outcome::Excess::memory,
      fmt::format("not enough memory: {} needs {}{}, and {} is {}", what, needed >> 62U != 0 ? "over " : "",
                  format_bytes(needed), limit_name, format_bytes(limit)));
}

}  // namespace

Instance::Instance(Session& session, const Case& item, Purpose purpose)
    : session_(session), item_(item), purpose_(purpose) {
  fixture_ = item.make(*this);
  watchdog::reclaim_signals();
  for (const auto& array : arrays_) array->note_fixture_made(has_run_);
  if (purpose == Purpose::describe) {
    note_first(dry_run(enqueue_));
  } else {
    allocate();
  }
}

void Instance::allocate() {
  const int64_t start = now_ns();
  try {
    for (const auto& array : arrays_) array->allocate();
  } catch (const cl::Error& error) {  // other programs may hold part of the memory
    if (!is_out_of_memory(error)) throw;
    throw Excessive(Outcome::Excess::memory, "not enough memory is free: " + message_of(error));
  }
  watchdog::reclaim_signals();
  setup_ns_ = now_ns() - start;
  for (const Program* program : programs_) setup_ns_ += program->build_ns;
}

Instance::~Instance() {
  session_.drain();  // after an exception, commands may still be using the arrays
  audit_.reset();
  fixture_.reset();
  arrays_.clear();
#ifdef __GLIBC__
  // Arrays of ever new sizes leave holes in the heap, which would otherwise stay resident.
  if (host_bytes_ > size_t{1} << 20U) malloc_trim(0);
#endif
}

const Queue& Instance::queue(const std::string& name, bool in_order) {
  return session_.named_queue(name, in_order);
}

Kernel Instance::kernel(const std::string& file, const std::string& name, const std::string& defines) {
  return kernel(file, name, defines, adjustable_);
}

Kernel Instance::kernel(const std::string& file, const std::string& name, const std::string& defines,
                        bool adjustable) {
  const Program& program = session_.programs.get(file, defines, adjustable);
  programs_.insert(&program);
  try {
    return kernels_.emplace_back(program.kernel(name, device()));
  } catch (const cl::Error& error) {
    if (error.err() != CL_INVALID_KERNEL_NAME) throw;
    throw std::runtime_error(fmt::format("{} has no kernel named {}: {}", file, name, message_of(error)));
  }
}

size_t Instance::host_bytes() const {
  return host_bytes_ + (device().unified_memory ? session_.flush.bytes() : 0);
}

std::shared_ptr<Storage> Instance::declare(Storage::Spec spec) {
  const auto array = std::make_shared<GuardedStorage>(session_.array_tools, std::move(spec), arrays_.size());
  const Storage::Spec& made = array->spec;
  if (made.place != Place::pageable) {
    require_room(made.name, array->allocation(), "the device's largest buffer", device().max_allocation);
  }
  const size_t bytes = array->allocation() * (1 + (made.role == Role::inout ? 1 : 0) + (made.image ? 1 : 0));
  if (made.place == Place::device) device_bytes_ += bytes;
  if (made.place != Place::device || device().unified_memory) host_bytes_ += bytes;
  require_memory();
  return arrays_.emplace_back(array);
}

void Instance::require_memory() const {
  require_room("this case", device_bytes_ + session_.flush.bytes(), "the device's memory", device().memory);
  require_room("this case", host_bytes(), "the host's memory", session_.host_memory);
}

double Instance::trial(const Stopwatch::Enqueue& enqueue) {
  constexpr int kTries = 3;
  if (purpose_ == Purpose::describe) return 1;
  has_run_ = true;
  watchdog::reclaim_signals();
  session_.stopwatch.time(Method::by_host, enqueue);
  const Method method = clock().fault.empty() ? Method::delayed : Method::by_host;
  int64_t best = INT64_MAX;
  for (int i = 0; i < kTries; ++i) best = std::min(best, session_.stopwatch.time(method, enqueue).time_ns);
  return static_cast<double>(best);
}

size_t Instance::fastest(size_t count, const std::function<void(Run&, size_t)>& enqueue) {
  if (count <= 1 || device().simulated) return 0;  // this machine's times must not move an estimate
  std::vector<double> times;
  std::vector<std::string> hashes;
  for (size_t form = 0; form < count; ++form) {
    const auto enqueue_form = [&](Run& run) { enqueue(run, form); };
    hashes.push_back(dry_run(enqueue_form).id());
    times.push_back(trial(enqueue_form));
  }
  const auto best = static_cast<size_t>(std::ranges::min_element(times) - times.begin());
  depends_on_timing_ |= choice_ || std::ranges::count(hashes, "") != 0;
  choice_ = {hashes[best], std::accumulate(hashes.begin(), hashes.end(), std::string())};
  return best;
}

Enqueued Instance::dry_run(const Stopwatch::Enqueue& enqueue) const {
  Run run(session_.queue);
  try {
    enqueue_all(run, [&](Run& watched) {
      watched.make_dry();  // only now, so that plain calls still do what their caller expects
      enqueue(watched);
    });
  } catch (const std::exception&) {
    if (!run.gave_up()) throw;
    return {"", 1, false};
  }
  return Enqueued::by(run);
}

void Instance::look_ahead() {
  const int64_t end_ns = now_ns() + kLookAheadNs;
  for (size_t runs = 1; runs < kLookAheadRuns && now_ns() < end_ns && first_.is_known && !runs_differ_;
       ++runs)
    runs_differ_ = dry_run(enqueue_).hash != first_.hash;
}

void Instance::note_first(const Enqueued& first) {
  first_ = first;
  commands_hash_ = first.id();
  if (choice_) depends_on_timing_ |= commands_hash_ != choice_->chosen;
  if (choice_ && !depends_on_timing_) commands_hash_ = choice_->all;
  if (depends_on_timing_ && purpose_ == Purpose::describe) commands_hash_.clear();
}

Workload Instance::workload() const {
  const auto share = [](size_t part, size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  Workload load;
  load.work = fixture_->work();
  if (load.work.item_name != nullptr) load.item_name = load.work.item_name;
  load.cold = session_.timing.cold && is_flushed(load.work);
  load.id = work_id(runs_differ_ ? "" : commands_hash_, arrays_);
  load.memory_share = std::max(share(device_bytes_ + session_.flush.bytes(), device().memory),
                               share(host_bytes(), session_.host_memory));
  load.host_dependent = item_.host_dependent || item_.includes_host || first_.commands >= kManyCommands;
  for (const auto& array : arrays_) load.host_dependent |= array->spec.place != Place::device;
  if (audit_) load.result_id = audit_->result_id();
  if (audit_ && !choice_) load.written = audit_->written();  // each form may have scratch space of its own
  for (const Program* program : programs_) {
    load.kernel_files.merge(program->unit.kernel_files());
    if (!program->vendor_instruction.empty()) load.vendor_instructions.insert(program->vendor_instruction);
  }
  return load;
}

std::string Instance::label() const {
  const std::string found = has_run_ ? fixture_->label_after_run() : "";
  return found.empty() ? label_ : found;
}

void Instance::run_first() try {
  const bool verify = session_.timing.verify;
  if (verify) run_reference();
  prepare(false);
  const std::vector<Digest> before = verify ? Audit::digests(arrays_) : std::vector<Digest>();
  note_first(session_.stopwatch.time(Method::by_host, enqueue_).enqueued);
  if (verify) audit_.emplace(*fixture_, arrays_, before, !commands_hash_.empty() && !item_.checks_by_itself);
  watchdog::reclaim_signals();
} catch (const WrongResult& error) {
  std::string doubts;
  for (const Kernel& kernel : kernels_) doubts += kernel.signature().doubts();
  if (doubts.empty()) throw;
  throw std::runtime_error(error.what() + doubts);
}

void Instance::run_reference() {
  const auto enqueue = [&](Run& run) { fixture_->enqueue_reference(run); };
  if (dry_run(enqueue).commands == 0) return;
  for (const auto& array : arrays_) host_bytes_ += array->spec.role == Role::input ? 0 : array->allocation();
  require_memory();

  prepare(false);
  for (const auto& array : arrays_) array->begin_reference();
  session_.stopwatch.time(Method::by_host, enqueue);
  try {
    for (const auto& array : arrays_) array->verify();
  } catch (const WrongResult& error) {
    throw std::runtime_error(fmt::format("{}\nThis is after the reference's run", error.what()));
  }
  for (const auto& array : arrays_) array->end_reference();
}

Sample Instance::run(Method method, bool cold, int64_t enqueue_ns) {
  const int64_t start_ns = now_ns();
  const int64_t start_cpu_ns = thread_cpu_ns();
  prepare(cold);
  Sample sample = session_.stopwatch.time(method, enqueue_, enqueue_ns);
  sample.cost_ns = now_ns() - start_ns;
  sample.cpu_ns = thread_cpu_ns() - start_cpu_ns;
  if (method == Method::delayed) sample.counters = fixture_->own_counters(intervals(sample.timeline));
  runs_differ_ |= sample.enqueued.hash != first_.hash;
  return sample;
}

void Instance::run_last(const Run::Watcher& watcher) {
  if (audit_) audit_->spoil_outputs();
  prepare(false);
  session_.stopwatch.time(Method::by_host, [&](Run& run) {
    run.set_watcher(watcher);
    enqueue_(run);
  });
  if (audit_) audit_->check_last_run();
}

// An opaque call may have kept the handles.
void Instance::renew_arrays() {
  if (commands_hash_.empty() || runs_differ_) return;
  for (const auto& array : arrays_) array->renew();
}

void Instance::prepare(bool cold) {
  if (has_run_) {
    for (const auto& array : arrays_) array->restore();
  }
  has_run_ = true;
  if (cold) session_.flush.enqueue();
}

}  // namespace clbench
