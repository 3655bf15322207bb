#include "explain.hpp"

#include <fmt/format.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace simulator {
namespace {

// Waste is worth naming from this factor on.
constexpr double kWasteful = 1.45;
// Limits add up in part, so waste under another limit counts too, from this share of that limit's time.
constexpr double kFelt = 1.0 / 3;

// The steps of one source line that make the same kind of access, or none.
struct Site {
  std::string place;
  Access access;
  Counts counts = {};
};

std::vector<Site> sites_of(const Sample& sample, const Code& code, bool by_access) {
  std::map<std::tuple<std::string, Access::Kind, unsigned>, Site> sites;
  for (size_t at = 0; at < code.steps.size(); ++at) {
    const Step& step = code.steps[at];
    const llvm::DILocation* where = step.instruction->getDebugLoc().get();
    const std::string place =
        where == nullptr || where->getLine() == 0
            ? "the kernel"
            : fmt::format("{}:{}", std::filesystem::path(where->getFilename().str()).filename().string(),
                          where->getLine());
    const Access access = by_access ? step.access : Access();
    add(sites.try_emplace({place, access.kind, access.space}, Site{place, access}).first->second.counts,
        sample.counts[at], 1);
  }
  std::vector<Site> all;
  for (const auto& [key, site] : sites) all.push_back(site);
  return all;
}

Site heaviest(const std::vector<Site>& sites, Count count) {
  return std::ranges::max(sites, {}, [&](const Site& site) { return site.counts[count]; });
}

// Whether it takes clearly more sectors, or more passes through the unit's banks, than its bytes need.
bool is_wasteful(const Site& site) {
  const Counts& counts = site.counts;
  if (site.access.kind == Access::none || site.access.image) return false;
  return site.access.space == oclgrind::AddrSpaceGlobal ? counts[kSectors] > kWasteful * counts[kLeastSectors]
                                                        : counts[kPipe] > kWasteful * counts[kLeastPipe];
}

std::string describe_access(const Site& site) {
  const Counts& counts = site.counts;
  const char* verb = std::array{"uses", "reads", "writes", "updates"}.at(site.access.kind);
  const double ways = counts[kPipe] / std::max(counts[kLeastPipe], 1e-9);
  const std::string opening = fmt::format("{} {}", site.place, verb);
  if (site.access.kind == Access::none) return site.place + " waits at a barrier";
  if (site.access.image) return opening + " an image";
  switch (site.access.space) {
    case oclgrind::AddrSpacePrivate:
      return opening + " a private array that is in memory, since an index into it is not a constant";
    case oclgrind::AddrSpaceConstant:
      return opening + " constant memory" +
             (is_wasteful(site) ? " at addresses that differ within a warp" : "");
    case oclgrind::AddrSpaceLocal:
      if (site.access.kind == Access::atomic) return opening + " local memory with atomics";
      return opening + " local memory" +
             (is_wasteful(site) ? fmt::format(" with {:.0f}-way bank conflicts", ways) : "");
    default:
      if (!is_wasteful(site)) return opening + " global memory";
      return fmt::format("{} global memory, and each request touches {:.0f} sectors, where {:.0f} would do",
                         opening, counts[kSectors] / counts[kRequests],
                         counts[kLeastSectors] / counts[kRequests]);
  }
}

std::string describe_arithmetic(const std::vector<Site>& lines, Count count) {
  Counts all{};
  for (const Site& line : lines) add(all, line.counts, 1);
  const Site line = heaviest(lines, count);
  const double lanes = line.counts[kActive] / line.counts[kWarps];
  return fmt::format(
      "{} has {:.0f}% of them{}", line.place, 100 * line.counts[count] / all[count],
      lanes * kWasteful > kLanes ? "" : fmt::format(", with {:.0f} of a warp's 32 lanes active", lanes));
}

std::string describe_latency(const std::vector<Site>& accesses, const Occupancy& occupancy, const Gpu& gpu) {
  if (occupancy.groups < gpu.units)
    return fmt::format("{} work-group{} for {} units", occupancy.groups, occupancy.groups == 1 ? "" : "s",
                       gpu.units);
  const double turns = std::ceil(occupancy.groups / gpu.units);
  const double warps = std::floor(std::min(turns, occupancy.resident)) * occupancy.warps;
  std::string text = fmt::format("{} warps on a unit", warps);
  if (turns < occupancy.resident)
    text += fmt::format(", since there are only {} work-groups", occupancy.groups);
  if (turns >= occupancy.resident && !occupancy.limit.empty()) text += ", since " + occupancy.limit;
  const Site slowest = heaviest(accesses, kWait);
  return slowest.counts[kWait] == 0 ? text : text + "; they wait most where " + describe_access(slowest);
}

std::string describe_limit(Limit limit, const Estimate& estimate, const Sample& sample,
                           const Occupancy& occupancy, const Code& code, const Gpu& gpu) {
  const std::vector<Site> lines = sites_of(sample, code, false);
  std::vector<Site> accesses = sites_of(sample, code, true);
  switch (limit) {
    case Limit::instructions:
      return "instructions: " + describe_arithmetic(lines, kIssue);
    case Limit::integers:
      return "integer operations: " + describe_arithmetic(lines, kInteger);
    case Limit::doubles:
      return "double-precision operations: " + describe_arithmetic(lines, kDouble);
    case Limit::special:
      return "conversions and special functions: " + describe_arithmetic(lines, kSpecial);
    case Limit::pipe:
      if (occupancy.spilled > 0)
        return fmt::format("spills: a work-item needs about {} registers", code.registers);
      return "loads and stores: " + describe_access(heaviest(accesses, kPipe));
    case Limit::texture:
      return "the texture units: " + describe_access(heaviest(accesses, kTexture));
    case Limit::l2:
      return "the L2 cache: " + describe_access(heaviest(accesses, kL2Bytes));
    case Limit::memory: {
      const Site site = heaviest(accesses, kSectors);
      return fmt::format("memory bandwidth: {:.0f} MB move{}", estimate.memory_bytes / 1e6,
                         is_wasteful(site) ? "; " + describe_access(site) : "");
    }
    case Limit::atomics:
      std::erase_if(accesses, [](const Site& site) { return site.access.kind != Access::atomic; });
      return fmt::format("atomics: at {}, all work-groups update the same few addresses",
                         heaviest(accesses, kSectors).place);
    case Limit::dispatch:
      return fmt::format("starting work-groups: there are {}, and each does little", occupancy.groups);
    default:
      return "latency: " + describe_latency(accesses, occupancy, gpu);
  }
}

}  // namespace

std::string explain(const Estimate& estimate, const Sample& sample, const Occupancy& occupancy,
                    const Code& code, const Gpu& gpu) {
  const auto [limit, cycles] =
      *std::ranges::max_element(estimate.cycles, {}, [](const auto& entry) { return entry.second; });
  if (cycles < gpu.launch) return "the launch: the kernel's own work takes less";
  const std::string text = describe_limit(limit, estimate, sample, occupancy, code, gpu);
  const Site busiest = heaviest(sites_of(sample, code, true), kPipe);
  const std::string access = describe_access(busiest);
  const bool is_felt = is_wasteful(busiest) && estimate.cycles.at(Limit::pipe) > kFelt * cycles;
  return is_felt && !text.ends_with(access) ? text + "; also, " + access : text;
}

}  // namespace simulator
