#include "tally.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace clbench::layer {
namespace {

constexpr size_t kMostNames = 4096;
constexpr size_t kMostShapes = 64;  // of one name
constexpr Shape kMixed = {.bytes = UINT64_MAX};
// Times that agree in this many leading bits share a bin, which is therefore at most 1/256 wide.
constexpr int kBinBits = 9;

}  // namespace

Tally::Row& Tally::count(std::string_view name, const Shape& shape, std::string_view options,
                         const std::string& device) {
  Names& names = devices_[device];
  auto named = names.find(name);
  if (named == names.end())
    named = names.try_emplace(names.size() < kMostNames ? std::string(name) : "other-kernels").first;
  Shapes& shapes = named->second;
  auto row = shapes.find(shape);
  if (row == shapes.end() || named->first != name) {
    const bool mixed = shapes.size() >= kMostShapes || named->first != name;
    bool is_new = false;
    std::tie(row, is_new) = shapes.try_emplace(mixed ? kMixed : shape);
    if (is_new) {
      const RowRecord record = mixed ? RowRecord{.mixed = 1}
                                     : RowRecord{.code = shape.code,
                                                 .bytes = shape.bytes,
                                                 .global_size = shape.global_size,
                                                 .local_size = shape.local_size};
      const std::string text = named->first + '\0' + std::string(mixed ? "" : options) + '\0' + device;
      row->second.record = journal_.append(record, text);
      if (row->second.record != nullptr) row->second.number = rows_++;
    }
  }
  journal_.count_command();
  if (row->second.record != nullptr) ++row->second.record->launches;
  return row->second;
}

void Tally::add_time(Row& row, uint64_t nanoseconds) {
  if (row.record == nullptr) return;
  const int dropped = std::max(static_cast<int>(std::bit_width(nanoseconds)) - kBinBits, 0);
  const uint64_t slack = (uint64_t{1} << dropped) - 1;
  const uint64_t least = nanoseconds & ~slack;
  BinRecord*& bin = row.bins[least];
  if (bin == nullptr) bin = journal_.append(BinRecord{row.number, least, least + slack});
  if (bin == nullptr) return;
  bin->total_ns += nanoseconds;
  ++bin->count;
}

}  // namespace clbench::layer
