#include "process.hpp"

#include <pthread.h>

#include <chrono>
#include <cstdlib>

namespace clbench::layer {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

Process& Process::instance() {
  static auto* const process = new Process;
  return *process;
}

Process::Process()
    : settings{variable("CLBENCH_PROFILE_FOLDER"),
               std::strtoull(variable("CLBENCH_PROFILE_TRACE").c_str(), nullptr, 10),
               variable("CLBENCH_PROFILE_SAMPLE"),
               variable("CLBENCH_PROFILE_READS") == "1",
               variable("CLBENCH_CAPTURE_FOLDER"),
               variable("CLBENCH_CAPTURE_KERNELS"),
               std::strtoull(variable("CLBENCH_CAPTURE_LIMIT").c_str(), nullptr, 10)} {
  // In the child of a fork, the journal and the memory are the parent's.
  const auto start_afresh = [] {
    Process& child = instance();
    child.tally_ = nullptr;
    child.memory = {};
    child.unplaced_build_ns = 0;
    child.mutex.unlock();
  };
  pthread_atfork([] { instance().mutex.lock(); }, [] { instance().mutex.unlock(); }, start_afresh);
}

Tally& Process::tally() {
  if (tally_ == nullptr) tally_ = new Tally(settings.folder);
  return *tally_;
}

uint64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

cl_int noted(std::string_view function, cl_int status) {
  if (status != CL_SUCCESS) Locked()->tally().count_call(function, status);
  return status;
}

}  // namespace clbench::layer
