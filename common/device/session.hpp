#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "device/array_kernels.hpp"
#include "device/pinned.hpp"
#include "device/programs.hpp"
#include "device/sources.hpp"

namespace clbench {

/// What all the benchmarks of one process share on their device.
class Session {
 public:
  Session(const Device& device, const BuildSettings& settings, double timeout_seconds);

  /// The queue of this name, made at the first call.
  const Queue& named_queue(const std::string& name, bool in_order);

  /// Host memory for moving data to and from the device in pieces.
  std::span<std::byte> staging();

  /// Waits for every queue, and says whether the device still answers. After a kernel fault it does not.
  bool drain();

  const Device& device;
  const BuildSettings settings;
  const Sources sources;
  const cl::Context context;
  const Queue queue;
  Programs programs;
  ArrayKernels array_kernels;
  /// For each file that has failed to build, the lines of its logs that a row already holds.
  std::map<std::string, std::set<std::string>> log_lines_shown;

 private:
  [[nodiscard]] Queue make_queue(const std::string& name, bool in_order) const;

  double timeout_seconds_;
  std::map<std::pair<std::string, bool>, Queue> queues_;
  std::optional<Pinned> staging_;
};

}  // namespace clbench
