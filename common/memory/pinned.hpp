#pragma once

#include <cstddef>

#include "clbench/opencl.hpp"

namespace clbench {

/// Page-locked host memory, which a GPU can reach at the full speed of its bus.
class Pinned {
 public:
  Pinned(const cl::CommandQueue& queue, size_t bytes)
      : queue_(queue),
        buffer_(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, bytes),
        data_(queue.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes)) {}
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  ~Pinned() {
    clEnqueueUnmapMemObject(queue_(), buffer_(), data_, 0, nullptr, nullptr);
    clFinish(queue_());
  }

  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(data_); }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  void* data_;
};

}  // namespace clbench
