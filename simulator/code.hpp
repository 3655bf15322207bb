// What each instruction of a kernel asks of a GPU, as far as that is known before it runs.
#pragma once

#include <array>
#include <string>
#include <unordered_map>
#include <vector>

#include <llvm/IR/Instructions.h>

#include "gpu.hpp"
#include "oclgrind.hpp"

namespace simulator {

constexpr size_t kLanes = 32;

/// What is counted of an instruction. Those up to `kPipe` are cycles of one part of a compute unit.
enum Count {
  kIssue,
  kInteger,
  kDouble,
  kSpecial,  ///< conversions, reciprocals, roots and the like
  kTexture,
  kPipe,       ///< the path to local memory and the first cache
  kLeastPipe,  ///< what that would be with no conflicts
  kRequests,   ///< a request is one access by a whole warp
  kSectors,    ///< of 32 bytes, that the requests touch
  kLeastSectors,
  kWritten,  ///< sectors
  kPartial,  ///< those of them that are written in part
  kL2Bytes,  ///< with what writes and atomics cost beyond their size
  kWait,     ///< cycles for which a warp waits for its result
  kWarps,    ///< how often a warp ran it
  kActive,   ///< and with how many lanes, in all
  kCounts
};
using Counts = std::array<double, kCounts>;

inline void add(Counts& sum, const Counts& more, double weight) {
  for (size_t count = 0; count < kCounts; ++count) sum[count] += weight * more[count];
}

struct Access {
  enum Kind { none, load, store, atomic };

  Kind kind = none;
  unsigned space = 0;
  const llvm::Value* pointer = nullptr;
  const llvm::Value* index = nullptr;  ///< the offset of vloadn, or the coordinates in an image
  bool image = false;
  bool uncached = false;  ///< a volatile load, which passes the first cache by
  bool counts = false;    ///< an atomic that adds 1
  size_t bytes = 0;       ///< for each lane, in one request
  size_t parts = 1;       ///< requests, each for the bytes after the last
};

struct Step {
  const llvm::Instruction* instruction = nullptr;
  Counts cost = {};    ///< of one warp, apart from its accesses
  double latency = 0;  ///< until its result can be used
  Access access = {};
  bool barrier = false;
  bool predicated = false;      ///< a branch round so little that the compiler runs both sides under a mask
  bool follows_stores = false;  ///< it may read what an earlier store wrote, so it cannot start sooner
  std::vector<size_t> inputs = {};
};

struct Code {
  /// `relaxed` is for -cl-fast-relaxed-math.
  Code(const llvm::Function& kernel, const Gpu& gpu, bool relaxed);

  /// A loop's steps come before those that follow it, so lanes meet again if the earliest always runs first.
  std::vector<Step> steps;
  std::unordered_map<const llvm::BasicBlock*, size_t> starts;
  double registers = 0;
};

}  // namespace simulator
