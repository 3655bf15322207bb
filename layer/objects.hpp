// The programs, kernels and memory that the application has made. The process's lock guards them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "code.hpp"
#include "driver.hpp"

namespace clbench::layer {

/// A program as it was last built.
struct Program {
  uint64_t code = 0;  ///< zero where it is unknown
  uint64_t options_hash = 0;
  std::string options;
  Sources sources{};  ///< kept only for a capture
};

struct Kernel {
  std::string name;
  std::shared_ptr<const Program> program;
};

/// A kernel outlives its program, so an entry stays until its address is used again.
class Programs {
 public:
  void set(cl_program handle, Program program);
  /// An empty one for a program that we have not met.
  [[nodiscard]] std::shared_ptr<const Program> get(cl_program handle) const;

  void set_kernel(cl_kernel handle, std::string name, cl_program program);
  /// Null for a kernel that we have not met.
  [[nodiscard]] const Kernel* kernel(cl_kernel handle) const;

 private:
  std::unordered_map<cl_program, std::shared_ptr<const Program>> programs_;
  std::unordered_map<cl_kernel, Kernel> kernels_;
};

/// Memory objects by their handles, and shared virtual memory by its address. Only the application's own
/// references count, so the figures do not depend on when the driver lets go.
class Memory {
 public:
  /// An object that is a view of `parent` takes no memory of its own, and keeps that one alive.
  void add_object(cl_mem handle, uint64_t bytes, cl_mem parent);
  void retain(cl_mem handle);
  void release(cl_mem handle);
  [[nodiscard]] bool has_object(cl_mem handle) const { return objects_.contains(handle); }

  void add_region(const void* start, uint64_t bytes);
  void free_region(const void* start);
  [[nodiscard]] bool is_in_region(const void* address) const;
  [[nodiscard]] bool has_regions() const { return !regions_.empty(); }

  [[nodiscard]] uint64_t held_bytes() const { return held_bytes_; }

 private:
  struct Object {
    uint64_t bytes = 0;
    cl_mem parent = nullptr;
    uint64_t references = 1;
  };

  std::unordered_map<cl_mem, Object> objects_;
  std::map<uintptr_t, uint64_t> regions_;
  uint64_t held_bytes_ = 0;
};

}  // namespace clbench::layer
