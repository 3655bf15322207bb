// What a Buffer does whatever its type.
#include <sys/mman.h>

#include <memory>

#include "clbench/buffer.hpp"
#include "clbench/parallel.hpp"

namespace clbench {

void Storage::mismatch(size_t index, size_t lane, const Match& match, const std::string& actual,
                       const std::string& wanted) const {
  std::vector<size_t> lengths = {match.columns};
  if (spec.image && match.columns == 0 && spec.image->height != 0) {
    lengths = {spec.image->width, spec.image->depth == 0 ? 0 : spec.image->height};
  }
  std::string where = spec.lanes == 1 ? "" : fmt::format(".s{:x}", lane);
  for (const size_t length : lengths) {
    if (length == 0) break;
    where.insert(0, fmt::format("[{}]", index % length));
    index /= length;
  }
  throw WrongResult(fmt::format("{}[{}]{} is {}, {}", spec.name, index, where, actual, wanted));
}

void detail::require_count(const std::string& name, size_t elements, size_t given) {
  if (elements == given) return;
  throw std::runtime_error(
      fmt::format("{} has {} elements, but {} values are given for it", name, elements, given));
}

void detail::map_pages([[maybe_unused]] void* data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_POPULATE_WRITE
  constexpr size_t kPiece = size_t{1} << 20U;  // a whole number of pages
  if (std::align(kPiece, kPiece, data, bytes) == nullptr) return;
  parallel_for(bytes / kPiece, 4, [=](size_t first, size_t last) {
    madvise(static_cast<std::byte*>(data) + first * kPiece, (last - first) * kPiece, MADV_POPULATE_WRITE);
  });
#endif
}

}  // namespace clbench
