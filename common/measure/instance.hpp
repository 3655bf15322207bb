#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "clbench/family.hpp"
#include "device/guarded_storage.hpp"
#include "device/session.hpp"

namespace clbench {

/// A case brought to life: its fixture, and everything that the fixture asked for.
class Instance final : public Setup {
 public:
  /// Throws Unsupported before any array is allocated.
  Instance(Session& session, const Case& item);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() override;

  /// The first run, on poisoned outputs. Unless --no-verify, throws WrongResult where it went wrong.
  Sample run_first();
  /// A run from the initial state, as a caller would make it.
  Sample run_bare(bool cold);
  /// The same behind the delay, for its device time.
  Sample run_delayed(bool cold, int64_t enqueue_ns);

  [[nodiscard]] Work work() const { return fixture_->work(); }
  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] std::set<std::string> kernel_files() const;
  /// Compiling and allocating, with a shared program's compile time counted for every case that uses it.
  [[nodiscard]] int64_t setup_ns() const { return setup_ns_; }

  [[nodiscard]] const Device& device() const override { return session_.device; }
  [[nodiscard]] const std::string& build_options() const override { return session_.options.build_options; }
  [[nodiscard]] const Queue& main_queue() const override { return session_.queue; }
  const Queue& queue(const std::string& name, bool in_order) override;
  Kernel kernel(const std::string& file, const std::string& name, const std::string& defines) override;
  void label(const std::string& text) override { label_ = text; }
  double time(const std::function<void(Run&)>& enqueue) override;

 private:
  std::shared_ptr<Storage> declare(Storage::Spec spec) override;
  void prepare(bool cold);

  Session& session_;
  std::vector<std::shared_ptr<GuardedStorage>> arrays_;
  size_t device_bytes_ = 0;
  size_t host_bytes_ = 0;
  bool has_run_ = false;
  std::set<const Program*> programs_;
  std::string label_;
  int64_t setup_ns_ = 0;
  std::unique_ptr<Fixture> fixture_;
};

}  // namespace clbench
