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

// NVIDIA's driver takes 8 µs or more to stamp a launch. That matters to a kernel this short, launched this
// often. The launches that are timed after that are drawn at random, so that no rhythm in them misleads.
constexpr uint64_t kShortNs = 100'000;
constexpr uint64_t kAlwaysTimed = 256;
constexpr uint64_t kOneIn = 16;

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

Tally::Row* Tally::may_pass_over(std::string_view name, const Shape& shape, const std::string& device) {
  Names& names = devices_[device];
  const auto named = names.find(name);
  if (named == names.end()) return nullptr;
  auto found = named->second.find(shape);
  if (found == named->second.end()) found = named->second.find(kMixed);
  if (found == named->second.end()) return nullptr;
  Row& row = found->second;
  const bool is_short = row.binned >= kAlwaysTimed && row.binned_ns < kShortNs * row.binned;
  return is_short && draws_() % kOneIn != 0 ? &row : nullptr;
}

void Tally::pass_over(Row& row) {
  journal_.count_command();
  ++row.record->launches;
  ++row.record->passed_over;
  ++row.record->owed;
}

void Tally::add_time(Row& row, uint64_t nanoseconds, uint64_t launches) {
  if (row.record == nullptr) return;
  const int dropped = std::max(static_cast<int>(std::bit_width(nanoseconds)) - kBinBits, 0);
  const uint64_t slack = (uint64_t{1} << dropped) - 1;
  const uint64_t least = nanoseconds & ~slack;
  BinRecord*& bin = row.bins[least];
  if (bin == nullptr) bin = journal_.append(BinRecord{row.number, least, least + slack});
  if (bin == nullptr) return;
  bin->total_ns += nanoseconds * launches;
  bin->count += launches;
  row.binned_ns += nanoseconds * launches;
  row.binned += launches;
}

}  // namespace clbench::layer
