#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "clbench/buffer.hpp"
#include "memory/array_tools.hpp"
#include "memory/image_memory.hpp"

namespace clbench {

/// The memory behind a Buffer or an Image, with what the harness does to it around a run. An image is filled
/// and read by way of a buffer of the same bytes.
class GuardedStorage final : public Storage {
 public:
  /// Each array of a case has its own `serial`, and from that its own poison.
  GuardedStorage(ArrayTools& tools, Spec spec, unsigned serial);

  const cl::Buffer& memory() override;
  const cl::Memory& image() override;
  void* host() override;
  void scan(const Visitor& visit) override;
  [[nodiscard]] bool is_poison(const void* data) const override;
  [[nodiscard]] const void* reference() const override;

  /// The size of its allocation, guard zones included.
  [[nodiscard]] size_t allocation() const { return bytes_ + 2 * guard_; }

  void allocate();
  /// Called once the fixture is made. What trial runs left in an output is poisoned again. With no trial,
  /// anything there is the fixture's own data, which must stay.
  void note_fixture_made(bool has_run);
  /// Enqueues what undoes a run on an inout array.
  void restore();
  /// Replaces all that runs have written to an output with finite rubbish, unlike the poison, so that only a
  /// run that really does its work puts the results back.
  void spoil();
  /// Around the run of a fixture's reference: the second keeps what it left, and undoes it. An output starts
  /// that run with other values than the poison, so what neither run writes cannot pass for the same.
  void begin_reference();
  void end_reference();
  /// Moves the contents to newly allocated memory, unless the fixture may hold on to the old.
  void renew();

  /// A hash of the present contents.
  Digest digest();
  /// The same of the contents before the first run. It allocates nothing.
  Digest initial_digest();
  /// Throws WrongResult where a guard zone, or an input, has been written.
  void verify();

  /// Whether anything has read it, or asked for its address, since the last call.
  bool take_accessed() { return std::exchange(accessed_, false); }

  const unsigned serial;

 private:
  enum class Access { read, write, update };
  using Piece = std::function<void(std::span<std::byte> bytes, size_t offset)>;

  [[nodiscard]] bool all_poison(std::span<const std::byte> bytes) const;
  void fill();
  void from_image();
  void to_image();
  void swap_with_reference();
  void place_in(const cl::Buffer& whole);
  void poison(size_t offset, size_t bytes);
  [[noreturn]] void report_overwritten_input();
  [[nodiscard]] size_t bytes_for_kernels();
  void on_host(Access access, const Piece& work, size_t from = 0);
  void visit_elements(Access access, const Visitor& visit);
  void verify_guard(bool after);

  ArrayTools& tools_;
  const cl::CommandQueue& queue_ = tools_.queue.handle;
  size_t bytes_;
  size_t guard_;
  size_t period_;    // the bytes after which the poison repeats
  uint64_t poison_;  // as many periods as fill a word
  bool allocated_ = false;
  bool accessed_ = false;
  bool known_to_fixture_ = false;
  bool prepared_by_fixture_ = false;
  bool spoilt_ = false;
  std::optional<Digest> initial_;
  std::vector<std::byte> reference_;

  cl::Buffer whole_;
  cl::Buffer payload_;
  cl::Buffer pristine_;
  std::optional<ImageMemory> image_;
  std::shared_ptr<std::byte> host_;  // null for an array on the device
};

}  // namespace clbench
