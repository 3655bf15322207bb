#include "tally.hpp"

#include <algorithm>
#include <bit>

namespace clbench::layer {
namespace {

constexpr size_t kMostNames = 4096;
constexpr size_t kMostShapes = 64;  // of one name
constexpr size_t kMostIntervals = 4096;
constexpr Shape kMixed = {.bytes = UINT64_MAX};
// Times that agree in this many leading bits share a bin, which is therefore at most 1/256 wide.
constexpr int kBinBits = 9;

}  // namespace

Tally::Row& Tally::row(std::string_view name, const Shape& shape, std::string_view options,
                       const std::string& device) {
  Names& names = devices_[&device];
  auto named = names.find(name);
  if (named == names.end())
    named = names.try_emplace(names.size() < kMostNames ? std::string(name) : "other-kernels").first;
  Shapes& shapes = named->second;
  if (const auto found = shapes.find(shape); found != shapes.end()) return found->second;

  const bool mixed = shapes.size() >= kMostShapes || named->first != name;
  const auto [row, is_new] = shapes.try_emplace(mixed ? kMixed : shape);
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
  return row->second;
}

void Tally::add_time(Row& row, uint64_t nanoseconds, uint64_t launches) {
  if (row.record == nullptr || launches == 0) return;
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

// Queues are collected one after another, so an interval may belong before those that are already here.
void Tally::add_interval(uint64_t start_ns, uint64_t end_ns) {
  ProcessRecord& figures = journal_.process();
  figures.last_ns = std::max(figures.last_ns, end_ns);
  if (busy_.empty() || busy_.back().second <= start_ns) {
    busy_.emplace_back(start_ns, end_ns);
  } else {
    const auto first =
        std::ranges::partition_point(busy_, [&](auto& each) { return each.second <= start_ns; });
    std::pair merged(start_ns, end_ns);
    auto last = first;
    for (; last != busy_.end() && last->first < end_ns; ++last) {
      figures.overlap_ns += std::min(last->second, end_ns) - std::max(last->first, start_ns);
      merged = {std::min(merged.first, last->first), std::max(merged.second, last->second)};
    }
    busy_.insert(busy_.erase(first, last), merged);
  }
  if (busy_.size() > kMostIntervals) busy_.pop_front();
}

void Tally::count_call(std::string_view function, int32_t status) {
  CallRecord*& record = calls_[{std::string(function), status}];
  if (record == nullptr) record = journal_.append(CallRecord{status}, function);
  if (record != nullptr) ++record->count;
}

}  // namespace clbench::layer
