#include "requests.hpp"

namespace simulator {
namespace {

constexpr size_t kBanks = 32;
constexpr double kLocalLatency = 26;
// A written sector takes this many times as long in the second cache as one that is read: if it is
// written whole, and if in part.
constexpr double kWriteCost = 1.25;
constexpr double kPartialWriteCost = 2.5;
// And each line of a request costs as much as so many bytes besides: for a load, and for a store.
constexpr double kLineCost = 20;
constexpr double kWriteLineCost = 52;
// The first cache looks up this many lines in a cycle.
constexpr double kTagsInCycle = 4;
// For a warp's pixels, and for each address in a table of constants.
constexpr double kTextureCycles = 7;
constexpr double kConstantCycles = 2;
// Atomics on one slice of addresses take turns, and each turn lasts so many cycles.
constexpr double kAtomicCycles = 1.44;
constexpr size_t kSliceBytes = 512;

// The distinct pieces of `size` bytes that the lanes touch, in order.
std::vector<size_t> pieces(std::span<const LaneAddress> lanes, size_t bytes, size_t size) {
  std::vector<size_t> found;
  for (const auto& [lane, address] : lanes) {
    for (size_t piece = address / size; piece <= (address + bytes - 1) / size; ++piece)
      found.push_back(piece);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

// A bank gives one word in a cycle, to any number of lanes.
double bank_cycles(const std::vector<size_t>& words) {
  std::array<double, kBanks> banks{};
  for (const size_t word : words) ++banks[word % kBanks];
  return std::ranges::max(banks);
}

double most_on_one_word(std::span<const LaneAddress> lanes) {
  std::map<size_t, double> hits;
  double most = 0;
  for (const auto& [lane, address] : lanes) most = std::max(most, ++hits[address]);
  return most;
}

}  // namespace

Unit::Reply Unit::request(const Step& step, std::span<const LaneAddress> lanes, size_t bytes,
                          Counts& counts) {
  const Access& access = step.access;
  ++counts[kRequests];
  std::vector<size_t> words = pieces(lanes, bytes, 4);
  // The way back to the registers carries 4 bytes for each lane in a cycle, or 8 from local memory.
  const double least =
      std::max(std::ceil(static_cast<double>(words.size()) / static_cast<double>(kBanks)),
               static_cast<double>(bytes) / (access.space == oclgrind::AddrSpaceLocal ? 8 : 4));
  double cycles = std::max(least, bank_cycles(words));
  Reply reply{kLocalLatency};
  if (access.space == oclgrind::AddrSpaceGlobal) {
    reply = global_request(step, lanes, bytes, counts);
    cycles = std::max(cycles, static_cast<double>(pieces(lanes, bytes, kLineBytes).size()) / kTagsInCycle);
    if (access.image) counts[kTexture] += kTextureCycles;
  } else if (access.space == oclgrind::AddrSpaceConstant) {  // one address at a time
    const auto addresses = static_cast<double>(pieces(lanes, 1, 1).size());
    cycles = addresses == 1 ? least / 2 : kConstantCycles * addresses;
  } else if (access.space == oclgrind::AddrSpacePrivate) {
    // The lanes' copies of a word lie side by side in a line of global memory.
    cycles = static_cast<double>(words.size());
    std::vector<LaneAddress> spread;
    for (const auto& [lane, address] : lanes) spread.push_back({lane, address / 4 * kLineBytes + lane * 4});
    const size_t rows = (bytes + 3) / 4;
    const auto sectors = static_cast<double>(pieces(spread, 4, kSectorBytes).size() * rows);
    if (access.kind == Access::store) counts[kL2Bytes] += kPartialWriteCost * kSectorBytes * sectors;
    reply.latency = gpu_.l1_latency;
  } else if (access.kind == Access::atomic && !access.counts && words.size() > 1) {
    // Lanes on one word take turns, unless all are on it or they only count.
    words.clear();
    for (const auto& [lane, address] : lanes) words.push_back(address / 4);
    cycles = bank_cycles(words);
  }
  counts[kPipe] += cycles;
  counts[kLeastPipe] += least;
  reply.latency += 2 * (cycles - 1);
  return reply;
}

Unit::Reply Unit::global_request(const Step& step, std::span<const LaneAddress> lanes, size_t bytes,
                                 Counts& counts) {
  const Access::Kind kind = step.access.kind;
  const std::vector<size_t> sectors = pieces(lanes, bytes, kSectorBytes);
  counts[kSectors] += static_cast<double>(sectors.size());
  const double filled = static_cast<double>(pieces(lanes, 1, 1).size() * bytes) / kSectorBytes;
  counts[kLeastSectors] += std::ceil(filled);
  double weight = 1;
  if (kind != Access::load) {
    const auto touched = static_cast<double>(sectors.size());
    const double partial = std::clamp(2 * (touched - filled), 0.0, touched);  // taken to be at most half full
    counts[kWritten] += touched;
    counts[kPartial] += partial;
    weight = kWriteCost + (kPartialWriteCost - kWriteCost) * partial / touched;
  }
  Reply reply{gpu_.l1_latency};
  size_t last_line = SIZE_MAX;
  for (const size_t sector : sectors) {
    const size_t line = sector * kSectorBytes / kLineBytes;
    const size_t burst = sector * kSectorBytes / kBurstBytes;
    if (kind != Access::store) footprint.read.insert(burst);
    if (kind != Access::load) footprint.written.insert(burst);
    const double missed = kind == Access::load && !step.access.uncached ? load_sector(sector) : 1;
    counts[kL2Bytes] += missed * weight * kSectorBytes;
    if (missed > 0 && std::exchange(last_line, line) != line)
      counts[kL2Bytes] += missed * (kind == Access::load ? kLineCost : kWriteLineCost);
    if (kind == Access::store) load_sector(sector);  // the cache keeps what passes through it
    if (kind == Access::atomic) {
      std::vector<LaneAddress> own;
      for (const LaneAddress& lane : lanes) {
        if (lane.address / kSectorBytes == sector) own.push_back(lane);
      }
      // The compiler joins the lanes where all have one address.
      footprint.contended[sector * kSectorBytes / kSliceBytes] +=
          kAtomicCycles *
          (own.size() == lanes.size() && pieces(own, 1, 1).size() == 1 ? 1 : most_on_one_word(own));
    }
    reply.missed = std::max(reply.missed, missed);
  }
  return reply;
}

// Returns the chance of a miss, which grows with the lines that were filled since this one was last used.
double Unit::load_sector(size_t sector) {
  constexpr size_t kSectorsInLine = kLineBytes / kSectorBytes;
  Line& line = cached_[sector / kSectorsInLine];
  const unsigned bit = 1U << (sector % kSectorsInLine);
  const double evicted =
      line.sectors == 0 ? 1 : std::clamp((filled_ - line.used_at) / cache_lines_ - 0.5, 0.0, 1.0);
  const double missed = (line.sectors & bit) == 0 ? 1 : evicted;
  filled_ += evicted;
  line = {filled_, evicted == 1 ? bit : line.sectors | bit};
  return missed;
}

}  // namespace simulator
