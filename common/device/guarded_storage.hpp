#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "clbench/buffer.hpp"
#include "device/pinned.hpp"

namespace clbench {

class Session;

/// The memory behind a Buffer, with what the harness does to it around a run.
class GuardedStorage final : public Storage {
 public:
  /// Each array of a case has its own `serial`, and from that its own poison.
  GuardedStorage(Session& session, Spec spec, unsigned serial);

  const cl::Buffer& memory() override;
  void* host() override;
  void scan(const Visitor& visit) override;
  [[nodiscard]] bool is_poison(const void* data) const override;

  /// The size of its allocation, guard zones included.
  [[nodiscard]] size_t allocation() const { return bytes_ + 2 * guard_; }

  void allocate();
  /// Writes the initial contents: the generated values, or the poison for an output.
  void fill();
  /// Enqueues what undoes a run on an inout array.
  void restore();
  /// Throws WrongResult where a guard zone, or an input, has been written.
  void verify();

 private:
  void poison(size_t offset, size_t bytes);
  void verify_guard(bool after);
  void in_parallel(std::byte* data, size_t first, size_t count, const Visitor& visit) const;
  void in_pieces(const std::function<void(std::byte* staging, size_t first, size_t count)>& work);

  Session& session_;
  size_t bytes_;
  size_t guard_;
  std::vector<std::byte> poison_;
  bool allocated_ = false;

  cl::Buffer whole_;
  cl::Buffer payload_;
  cl::Buffer pristine_;

  std::optional<Pinned> pinned_;
  std::vector<std::byte> pageable_;
  std::byte* host_ = nullptr;
};

}  // namespace clbench
