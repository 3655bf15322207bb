// One launch as a capture saves it: the program, the ranges, and each argument before and after.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "capture.hpp"
#include "capture_files.hpp"

namespace clbench::layer {

/// Its files last as long as it does. The steps that save throw a Refusal where they cannot.
class Snapshot {
 public:
  Snapshot(const Launch& launch, Kernel kernel, cl_device_id device, uint64_t number);

  /// Waits for all that the launch would wait for.
  void save_before();
  /// Waits for the launch, and tells whether it changed any memory.
  bool save_after();
  /// Drops what was saved, and records the reason.
  void refuse(const std::string& reason);

  /// A JSON object.
  [[nodiscard]] std::string record() const { return "{" + fields_ + "}"; }

 private:
  struct Contents {
    SavedFile before;
    SavedFile after;
  };

  void save_program();
  SavedFile save_memory(cl_mem memory) const;
  [[nodiscard]] std::string describe_argument(cl_uint index, const Argument& argument) const;

  Launch launch_;
  Kernel kernel_;
  cl_device_id device_;
  Arguments arguments_;
  std::map<cl_mem, Contents> memory_;
  std::vector<SavedFile> program_;
  std::string fields_;
};

}  // namespace clbench::layer
