#include "memory/guarded_storage.hpp"

#include <algorithm>
#include <bit>
#include <mutex>
#include <numeric>

#include "clbench/parallel.hpp"
#include "support/errors.hpp"

namespace clbench {
namespace {

constexpr size_t kGuardBytes = 65536;
// Finite, and far from any likely result, as a half, a float or a double.
constexpr std::byte kRubbish{0x5B};
// Below this, reading an array back costs no more than launching a kernel on it.
constexpr size_t kSmallBytes = size_t{256} << 10U;

bool is_oclgrind(const Device& device) { return device.platform == "Oclgrind"; }

// A signalling NaN. Arithmetic on it changes its bits, so a stray `x = 0 * x` shows; and no two arrays
// share one, so a copy from one guard zone to another shows too.
uint64_t poison_for(size_t width, unsigned serial) {
  const uint64_t own = serial % 64 + 1;
  if (width == 1) return (0xA0 + own) * 0x0101'0101'0101'0101;
  if (width == 2) return (0x7D00 + own) * 0x0001'0001'0001'0001;
  if (width == 4) return (0x7FA0'DE00 + own) * 0x0000'0001'0000'0001;
  return 0x7FF4'DEAD'DEAD'DE00 + own;
}

}  // namespace

GuardedStorage::GuardedStorage(ArrayTools& tools, Spec spec, unsigned serial)
    : Storage(std::move(spec)),
      serial(serial),
      tools_(tools),
      bytes_(elements(std::max<size_t>(this->spec.count, 1), this->spec.element_size)),
      // Oclgrind reports every stray access itself, and guard zones would hide stray reads from it.
      guard_(this->spec.place == Place::device && !this->spec.image && !is_oclgrind(tools.device)
                 ? kGuardBytes
                 : 0),
      period_(std::gcd(this->spec.element_size / this->spec.lanes, sizeof poison_)),
      poison_(poison_for(period_, serial)) {
  if (this->spec.image) image_.emplace(tools.device, tools.queue.handle, this->spec);
}

const cl::Buffer& GuardedStorage::memory() {
  if (spec.place != Place::device) throw std::logic_error(spec.name + " is not on the device");
  allocate();
  accessed_ = true;
  return payload_;
}

const cl::Memory& GuardedStorage::image() {
  if (!image_) throw std::logic_error(spec.name + " is no image");
  allocate();
  accessed_ = true;
  return image_->handle();
}

void GuardedStorage::from_image() {
  if (image_) image_->copy_to(payload_);
}

void GuardedStorage::to_image() {
  if (image_) image_->copy_from(payload_);
}

void* GuardedStorage::host() {
  if (spec.place == Place::device) throw std::logic_error(spec.name + " is not on the host");
  allocate();
  accessed_ = true;
  return host_.get();
}

bool GuardedStorage::is_poison(const void* data) const {
  const auto* pattern = reinterpret_cast<const std::byte*>(&poison_);
  return std::equal(
      pattern, pattern + period_, static_cast<const std::byte*>(data),
      [&](std::byte poison, std::byte byte) { return byte == poison || (spoilt_ && byte == kRubbish); });
}

// Bytes that start with the pattern, and equal themselves one pattern further on, repeat it.
bool GuardedStorage::all_poison(std::span<const std::byte> bytes) const {
  return bytes.empty() || (std::memcmp(bytes.data(), &poison_, period_) == 0 &&
                           std::memcmp(bytes.data(), bytes.data() + period_, bytes.size() - period_) == 0);
}

void GuardedStorage::allocate() {
  if (allocated_) return;
  if (spec.place == Place::pinned) {
    host_ = pinned_memory(queue_, bytes_);
  } else if (spec.place == Place::pageable) {
    host_.reset(new std::byte[bytes_](), std::default_delete<std::byte[]>());
  } else {
    place_in(cl::Buffer(tools_.context, CL_MEM_READ_WRITE, allocation()));
    if (spec.role == Role::inout) pristine_ = cl::Buffer(tools_.context, CL_MEM_READ_WRITE, bytes_);
    if (image_) image_->allocate();
    if (guard_ != 0) {
      poison(0, guard_);
      poison(guard_ + bytes_, guard_);
    }
  }
  allocated_ = true;
  fill();
}

void GuardedStorage::place_in(const cl::Buffer& whole) {
  payload_ = whole_ = whole;
  const cl_buffer_region region{guard_, bytes_};
  if (guard_ != 0)
    payload_ = whole_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

void GuardedStorage::note_fixture_made(bool has_run) {
  known_to_fixture_ = allocated_;
  if (!allocated_ || spec.role != Role::output) return;
  if (has_run) {
    fill();
    return;
  }
  from_image();
  on_host(Access::read,
          [&](std::span<std::byte> bytes, size_t) { prepared_by_fixture_ |= !all_poison(bytes); });
  if (prepared_by_fixture_) initial_ = digest();
}

void GuardedStorage::renew() {
  if (spec.place != Place::device || known_to_fixture_) return;
  try {
    if (image_) return image_->allocate();
    const cl::Buffer fresh(tools_.context, CL_MEM_READ_WRITE, allocation());
    queue_.enqueueCopyBuffer(whole_, fresh, 0, 0, allocation());
    queue_.finish();
    place_in(fresh);
  } catch (const cl::Error& error) {  // with no room for a second copy, the first will do
    if (!is_out_of_memory(error)) throw;
  }
}

void GuardedStorage::fill() {
  if (spec.role == Role::output) {
    poison(guard_, bytes_);
  } else {
    visit_elements(Access::write, spec.generate);
  }
  if (spec.role == Role::inout) queue_.enqueueCopyBuffer(payload_, pristine_, 0, 0, bytes_);
  to_image();
  if (spec.role != Role::output) initial_ = digest();
  queue_.finish();
}

void GuardedStorage::restore() {
  if (spec.role != Role::inout) return;
  queue_.enqueueCopyBuffer(pristine_, payload_, 0, 0, bytes_);
  to_image();
}

void GuardedStorage::begin_reference() {
  if (spec.role == Role::input) return;
  reference_.assign(spec.count * spec.element_size, kRubbish);
  if (spec.role == Role::output && !prepared_by_fixture_) return swap_with_reference();
  scan([&](void* data, size_t first, size_t count) {
    std::copy_n(static_cast<std::byte*>(data), count * spec.element_size,
                reference_.data() + first * spec.element_size);
  });
}

void GuardedStorage::end_reference() {
  if (spec.role == Role::input) return;
  swap_with_reference();
  spoilt_ = true;
}

void GuardedStorage::swap_with_reference() {
  from_image();
  on_host(Access::update, [&](std::span<std::byte> bytes, size_t offset) {
    std::swap_ranges(bytes.begin(), bytes.end(), reference_.data() + offset);
  });
  to_image();
}

const void* GuardedStorage::reference() const {
  if (reference_.empty() && spec.count != 0) {
    throw std::logic_error(fmt::format(
        "{} has no reference: {}", spec.name,
        spec.role == Role::input ? "it is an input" : "the fixture's enqueue_reference enqueues nothing"));
  }
  return reference_.data();
}

// clEnqueueFillBuffer would do this, but NVIDIA's faults the device on a buffer of 8 GB.
void GuardedStorage::poison(size_t offset, size_t bytes) {
  const std::span<std::byte> area = host_ != nullptr ? std::span(host_.get(), bytes) : tools_.staging();
  const size_t piece = host_ != nullptr ? bytes : std::min({bytes, kSmallBytes, std::bit_floor(area.size())});
  std::memcpy(area.data(), &poison_, period_);
  for (size_t done = period_; done < piece; done *= 2) {
    std::memcpy(&area[done], area.data(), std::min(done, piece - done));
  }
  if (host_ != nullptr) return;
  queue_.enqueueWriteBuffer(whole_, CL_TRUE, offset, piece, area.data());
  for (size_t done = piece; done < bytes; done *= 2)
    queue_.enqueueCopyBuffer(whole_, whole_, offset, offset + done, std::min(done, bytes - done));
}

// What no run has written keeps its poison, so a right run leaves the same bits as before.
void GuardedStorage::spoil() {
  if (spec.role != Role::output || prepared_by_fixture_) return;
  spoilt_ = true;
  const size_t done = bytes_for_kernels();
  from_image();
  if (done != 0) tools_.spoil(payload_, done, poison_, kRubbish);
  const auto spoil_piece = [&](std::span<std::byte> bytes, size_t) { spoil_bytes(bytes, poison_, kRubbish); };
  on_host(Access::update, spoil_piece, done);
  to_image();
}

Digest GuardedStorage::digest() {
  from_image();
  const size_t done = bytes_for_kernels();
  Digest sum = done == 0 ? Digest() : tools_.digest(payload_, done);
  const auto add = [&](std::span<std::byte> bytes, size_t offset) { sum += Digest::of(bytes, offset); };
  on_host(Access::read, add, done);
  return sum;
}

Digest GuardedStorage::initial_digest() {
  if (initial_ || spec.role == Role::output) return initial_.value_or(Digest());
  constexpr size_t kBlock = 4096;
  std::mutex adding;
  Digest total;
  parallel_for(ceil_div(spec.count, kBlock), 16, [&](size_t first, size_t last) {
    std::vector<std::byte> block(kBlock * spec.element_size);
    Digest sum;
    for (size_t start = first * kBlock; start < last * kBlock; start += kBlock) {
      const size_t length = std::min(kBlock, spec.count - start);
      spec.generate(block.data(), start, length);
      sum += Digest::of(std::span(block).first(length * spec.element_size), start * spec.element_size);
    }
    const std::lock_guard lock(adding);
    total += sum;
  });
  return initial_.emplace(total);
}

// Oclgrind runs kernels far slower than the host reads.
size_t GuardedStorage::bytes_for_kernels() {
  if (spec.place != Place::device || is_oclgrind(tools_.device)) return 0;
  if (bytes_ < kSmallBytes || !tools_.kernels_work()) return 0;
  return bytes_ - bytes_ % ArrayTools::kUnit;
}

// Hands over the bytes from `from` on. Going through a small staging area keeps the host's memory flat,
// however large the array. Each piece is a whole number of elements and of 64-bit words.
void GuardedStorage::on_host(Access access, const Piece& work, size_t from) {
  const size_t end = spec.count * spec.element_size;
  if (host_ != nullptr) return work({host_.get(), end}, 0);
  const std::span<std::byte> staging = tools_.staging();
  const size_t piece = staging.size() - staging.size() % std::lcm(sizeof(uint64_t), spec.element_size);
  if (piece == 0) throw std::runtime_error(fmt::format("an element of {} is too large", spec.name));
  for (size_t offset = from; offset < end; offset += piece) {
    const auto bytes = staging.first(std::min(piece, end - offset));
    if (access != Access::write)
      queue_.enqueueReadBuffer(payload_, CL_TRUE, offset, bytes.size(), bytes.data());
    work(bytes, offset);
    if (access != Access::read)
      queue_.enqueueWriteBuffer(payload_, CL_TRUE, offset, bytes.size(), bytes.data());
  }
}

void GuardedStorage::visit_elements(Access access, const Visitor& visit) {
  on_host(access, [&](std::span<std::byte> bytes, size_t offset) {
    parallel_for(bytes.size() / spec.element_size, 65536, [&](size_t first, size_t last) {
      visit(bytes.data() + first * spec.element_size, offset / spec.element_size + first, last - first);
    });
  });
}

void GuardedStorage::scan(const Visitor& visit) {
  allocate();
  accessed_ = true;
  from_image();
  visit_elements(Access::read, visit);
}

void GuardedStorage::verify() {
  if (guard_ != 0) {
    verify_guard(false);
    verify_guard(true);
  }
  if (spec.role == Role::input && digest() != initial_) report_overwritten_input();
}

void GuardedStorage::report_overwritten_input() {
  scan([&](void* data, size_t first, size_t count) {
    std::vector<std::byte> wanted(spec.element_size);
    for (size_t i = 0; i < count; ++i) {
      spec.generate(wanted.data(), first + i, 1);
      if (std::equal(wanted.begin(), wanted.end(), static_cast<std::byte*>(data) + i * wanted.size()))
        continue;
      throw WrongResult(fmt::format("the input {}[{}] was overwritten", spec.name, first + i));
    }
  });
  throw WrongResult(fmt::format("the input {} has changed", spec.name));
}

void GuardedStorage::verify_guard(bool after) {
  std::vector<std::byte> zone(guard_);
  queue_.enqueueReadBuffer(whole_, CL_TRUE, after ? guard_ + bytes_ : 0, guard_, zone.data());
  if (all_poison(zone)) return;
  for (size_t at = 0; at < guard_; at += period_) {
    if (all_poison({&zone[at], period_})) continue;
    const auto index = after ? fmt::format("{}", (bytes_ + at) / spec.element_size)
                             : fmt::format("-{}", ceil_div(guard_ - at, spec.element_size));
    throw WrongResult(fmt::format("out-of-bounds write to {}[{}], in the guard zone {} its {} element{}",
                                  spec.name, index, after ? "after" : "before", spec.count,
                                  spec.count == 1 ? "" : "s"));
  }
}

}  // namespace clbench
