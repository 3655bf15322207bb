#pragma once

#include <filesystem>

namespace clbench {

/// Containers often have NVIDIA's OpenCL driver with no .icd file to register it. While this object
/// lives, the ICD loader sees that driver beside the registered ones. The loader reads its configuration
/// once, at the first OpenCL call. A user's own configuration of the loader is left alone.
class NvidiaDriver {
 public:
  NvidiaDriver();
  NvidiaDriver(const NvidiaDriver&) = delete;
  NvidiaDriver& operator=(const NvidiaDriver&) = delete;
  ~NvidiaDriver();

 private:
  void offer();

  std::filesystem::path vendors_;
};

}  // namespace clbench
