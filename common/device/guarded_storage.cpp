#include "device/guarded_storage.hpp"

#include <algorithm>
#include <numeric>

#include "clbench/parallel.hpp"
#include "device/session.hpp"

namespace clbench {
namespace {

constexpr size_t kGuardBytes = 65536;

// A signalling NaN. Arithmetic on it changes its bits, so a stray `x = 0 * x` shows; and no two arrays
// share one, so a copy from one guard zone to another shows too.
std::vector<std::byte> poison_for(size_t element_size, unsigned serial) {
  const size_t width = std::gcd(element_size, sizeof(uint64_t));
  uint64_t bits = 0xA0;
  if (width == 2) bits = 0x7D00;
  if (width == 4) bits = 0x7FA0'DE00;
  if (width == 8) bits = 0x7FF4'DEAD'DEAD'DE00;
  bits += serial % 64 + 1;
  std::vector<std::byte> pattern(width);
  std::memcpy(pattern.data(), &bits, width);
  return pattern;
}

}  // namespace

GuardedStorage::GuardedStorage(Session& session, Spec spec, unsigned serial)
    : Storage(std::move(spec)),
      session_(session),
      bytes_(elements(std::max<size_t>(this->spec.count, 1), this->spec.element_size)),
      // Oclgrind reports every stray access itself, and guard zones would hide stray reads from it.
      guard_(this->spec.place == Place::device && session.device.platform != "Oclgrind" ? kGuardBytes : 0),
      poison_(poison_for(this->spec.element_size, serial)) {}

const cl::Buffer& GuardedStorage::memory() {
  if (spec.place != Place::device) throw std::logic_error(spec.name + " is not on the device");
  allocate();
  return payload_;
}

void* GuardedStorage::host() {
  if (spec.place == Place::device) throw std::logic_error(spec.name + " is not on the host");
  allocate();
  return host_;
}

bool GuardedStorage::is_poison(const void* data) const {
  return std::memcmp(data, poison_.data(), poison_.size()) == 0;
}

void GuardedStorage::allocate() {
  if (allocated_) return;
  if (spec.place == Place::pinned) {
    host_ = pinned_.emplace(session_.queue.handle, bytes_).data();
  } else if (spec.place == Place::pageable) {
    pageable_.resize(bytes_);
    host_ = pageable_.data();
  } else {
    payload_ = whole_ = cl::Buffer(session_.context, CL_MEM_READ_WRITE, allocation());
    if (spec.role == Role::inout) pristine_ = cl::Buffer(session_.context, CL_MEM_READ_WRITE, bytes_);
    if (guard_ != 0) {
      const cl_buffer_region region{guard_, bytes_};
      payload_ = whole_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
      poison(0, guard_);
      poison(guard_ + bytes_, guard_);
    }
  }
  allocated_ = true;
  fill();
}

void GuardedStorage::fill() {
  const cl::CommandQueue& queue = session_.queue.handle;
  if (spec.role == Role::output) {
    poison(guard_, bytes_);
  } else if (host_ != nullptr) {
    in_parallel(host_, 0, spec.count, spec.generate);
  } else {
    in_pieces([&](std::byte* staging, size_t first, size_t count) {
      in_parallel(staging, first, count, spec.generate);
      queue.enqueueWriteBuffer(spec.role == Role::inout ? pristine_ : payload_, CL_TRUE,
                               first * spec.element_size, count * spec.element_size, staging);
    });
    restore();
  }
  queue.finish();
}

void GuardedStorage::restore() {
  if (spec.role == Role::inout) session_.queue.handle.enqueueCopyBuffer(pristine_, payload_, 0, 0, bytes_);
}

// clEnqueueFillBuffer would do this, but NVIDIA's faults the device on a buffer of 8 GB.
void GuardedStorage::poison(size_t offset, size_t bytes) {
  const std::span<std::byte> area = host_ != nullptr ? std::span(host_, bytes) : session_.staging();
  const size_t piece = std::min(bytes, area.size() / poison_.size() * poison_.size());
  std::ranges::copy(poison_, area.begin());
  for (size_t done = poison_.size(); done < piece; done *= 2) {
    std::memcpy(&area[done], area.data(), std::min(done, piece - done));
  }
  for (size_t done = 0; host_ == nullptr && done < bytes; done += piece) {
    session_.queue.handle.enqueueWriteBuffer(whole_, CL_TRUE, offset + done, std::min(piece, bytes - done),
                                             area.data());
  }
}

void GuardedStorage::scan(const Visitor& visit) {
  allocate();
  if (host_ != nullptr) {
    in_parallel(host_, 0, spec.count, visit);
    return;
  }
  in_pieces([&](std::byte* staging, size_t first, size_t count) {
    session_.queue.handle.enqueueReadBuffer(payload_, CL_TRUE, first * spec.element_size,
                                            count * spec.element_size, staging);
    in_parallel(staging, first, count, visit);
  });
}

void GuardedStorage::verify() {
  if (guard_ != 0) {
    verify_guard(false);
    verify_guard(true);
  }
  if (spec.role != Role::input) return;
  scan([&](void* data, size_t first, size_t count) {
    constexpr size_t kBlock = 4096;
    std::vector<std::byte> wanted(kBlock * spec.element_size);
    for (size_t done = 0; done < count; done += kBlock) {
      const size_t length = std::min(kBlock, count - done);
      const std::byte* actual = static_cast<std::byte*>(data) + done * spec.element_size;
      spec.generate(wanted.data(), first + done, length);
      if (std::memcmp(actual, wanted.data(), length * spec.element_size) == 0) continue;
      const auto at = std::mismatch(wanted.begin(), wanted.end(), actual).first - wanted.begin();
      throw WrongResult(fmt::format("the input {}[{}] was overwritten", spec.name,
                                    first + done + static_cast<size_t>(at) / spec.element_size));
    }
  });
}

void GuardedStorage::verify_guard(bool after) {
  std::vector<std::byte> zone(guard_);
  session_.queue.handle.enqueueReadBuffer(whole_, CL_TRUE, after ? guard_ + bytes_ : 0, guard_, zone.data());
  for (size_t at = 0; at < guard_; at += poison_.size()) {
    if (is_poison(&zone[at])) continue;
    const auto index = after ? fmt::format("{}", (bytes_ + at) / spec.element_size)
                             : fmt::format("-{}", ceil_div(guard_ - at, spec.element_size));
    throw WrongResult(fmt::format("out-of-bounds write to {}[{}], in the guard zone {} its {} elements",
                                  spec.name, index, after ? "after" : "before", spec.count));
  }
}

void GuardedStorage::in_parallel(std::byte* data, size_t first, size_t count, const Visitor& visit) const {
  parallel_for(count, 65536, [&](size_t from, size_t to) {
    visit(data + from * spec.element_size, first + from, to - from);
  });
}

// Going through a small staging area keeps the host's memory flat, however large the array.
void GuardedStorage::in_pieces(const std::function<void(std::byte*, size_t, size_t)>& work) {
  const std::span<std::byte> staging = session_.staging();
  const size_t piece = staging.size() / spec.element_size;
  for (size_t first = 0; first < spec.count; first += piece) {
    work(staging.data(), first, std::min(piece, spec.count - first));
  }
}

}  // namespace clbench
