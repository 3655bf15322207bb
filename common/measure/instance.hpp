#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "measure/audit.hpp"
#include "measure/row.hpp"
#include "measure/session.hpp"

namespace clbench {

/// A case brought to life: its fixture, and everything that the fixture asked for.
class Instance final : public Setup {
 public:
  enum class Purpose {
    measure,
    check,     ///< nothing is timed, so the user's options reach a ceiling too
    describe,  ///< nothing runs, and no array is allocated
  };

  /// Throws Unsupported before any array is allocated.
  Instance(Session& session, const Case& item, Purpose purpose = Purpose::measure);
  ~Instance() override;

  /// The first run, on poisoned outputs. Unless --no-verify, throws WrongResult where it went wrong.
  void run_first();
  /// A later run, from the initial state.
  Sample run(Method method, bool cold = false, int64_t enqueue_ns = 0);
  /// An untimed one, on outputs full of other values. It is checked as the first is.
  void run_last(const Run::Watcher& watcher = {});
  void renew_arrays();
  /// When describing: enqueues further dry runs, since later ones may differ from the first.
  void look_ahead();

  /// Known after `run_first`, or at once when describing.
  [[nodiscard]] Workload workload() const;
  [[nodiscard]] const Enqueued& first_run() const { return first_; }
  [[nodiscard]] const std::set<const Program*>& programs() const { return programs_; }
  /// Null before `run_first`, and with --no-verify.
  [[nodiscard]] Audit* audit() { return audit_ ? &*audit_ : nullptr; }
  [[nodiscard]] bool verified() const {
    return audit_ && (audit_->reads_outputs() || item_.checks_by_itself);
  }

  [[nodiscard]] const DeviceClock& clock() const { return session_.stopwatch.clock(); }
  [[nodiscard]] const Case& item() const { return item_; }
  [[nodiscard]] std::string label() const;
  /// Compiling and allocating, with a shared program's compile time counted for every case that uses it.
  [[nodiscard]] int64_t setup_ns() const { return setup_ns_; }

  [[nodiscard]] const Device& device() const override { return session_.device; }
  [[nodiscard]] const std::string& build_options() const override { return build_options_; }
  [[nodiscard]] const Queue& main_queue() const override { return session_.queue; }
  const Queue& queue(const std::string& name, bool in_order) override;
  Kernel kernel(const std::string& file, const std::string& name, const std::string& defines) override;
  void label(const std::string& text) override { label_ = text; }
  size_t fastest(size_t count, const std::function<void(Run&, size_t)>& enqueue) override;

  // For a case file, whose types are known only at run time.
  std::shared_ptr<Storage> declare(Storage::Spec spec) override;
  /// The user's options and parameters reach it only if it is `adjustable`.
  Kernel kernel(const std::string& file, const std::string& name, const std::string& defines,
                bool adjustable);
  std::optional<long long> tunable(const Tunable& declared) { return session_.programs.value_of(declared); }

 private:
  // The hashes of the commands of a choice by `fastest`.
  struct Choice {
    std::string chosen;
    std::string all;
  };

  [[nodiscard]] size_t host_bytes() const;
  void allocate();
  void require_memory() const;
  void run_reference();
  void prepare(bool cold);
  double trial(const Stopwatch::Enqueue& enqueue);
  [[nodiscard]] Enqueued dry_run(const Stopwatch::Enqueue& enqueue) const;
  void note_first(const Enqueued& first);

  Session& session_;
  const Case item_;
  const Purpose purpose_;
  const bool adjustable_ = purpose_ == Purpose::check || item_.role != Case::Role::ceiling;
  const std::string build_options_ = adjustable_ ? session_.programs.settings.options : "";
  Arrays arrays_;
  size_t device_bytes_ = 0;
  size_t host_bytes_ = 0;
  bool has_run_ = false;
  std::set<const Program*> programs_;
  std::vector<Kernel> kernels_;
  std::string label_;
  int64_t setup_ns_ = 0;
  std::optional<Choice> choice_;
  bool depends_on_timing_ = false;
  Enqueued first_;
  std::string commands_hash_;
  bool runs_differ_ = false;
  std::unique_ptr<Fixture> fixture_;
  const Stopwatch::Enqueue enqueue_ = [this](Run& run) { fixture_->enqueue(run); };
  std::optional<Audit> audit_;
};

}  // namespace clbench
