#include <numeric>

#include "measure/series.hpp"
#include "support/statistics.hpp"

namespace clbench {
namespace {

std::vector<size_t> sides_of(const cl::NDRange& range) {
  return {range.get(), range.get() + range.dimensions()};
}

size_t volume(const std::vector<size_t>& sides) {
  return sides.empty() ? 0 : std::reduce(sides.begin(), sides.end(), size_t{1}, std::multiplies());
}

}  // namespace

void CommandTimes::add(const Timeline& timeline) {
  for (const Span& span : timeline) {
    const auto local = sides_of(span.grid.local);
    const auto [place, is_new] =
        indexes_.try_emplace({span.name, span.code ? span.code->hash : "", local}, entries_.size());
    if (is_new) {
      CommandTime& command = entries_.emplace_back().command;
      command.name = span.name;
      command.local = local;
      if (span.code) command.code = *span.code;
    }
    Entry& entry = entries_[place->second];
    if (auto global = sides_of(span.grid.global); volume(global) > volume(entry.command.global)) {
      entry.command.global = std::move(global);
    }
    Tally& tally = entry.by_run[runs_];
    ++tally.count;
    tally.total_ns += static_cast<double>(span.end - span.start);
  }
  ++runs_;
}

std::vector<CommandTime> CommandTimes::medians(size_t skipped) const {
  std::vector<CommandTime> commands;
  for (const Entry& entry : entries_) {
    CommandTime command = entry.command;
    std::vector<double> means;
    size_t launches = 0;
    for (const auto& [run, tally] : entry.by_run) {
      if (run < skipped) continue;
      means.push_back(tally.total_ns / static_cast<double>(tally.count));
      launches += tally.count;
    }
    if (means.empty()) continue;
    const size_t runs = runs_ - skipped;
    command.count = std::max<size_t>((launches + runs / 2) / runs, 1);
    command.time_ns = median(means);
    commands.push_back(std::move(command));
  }
  return commands;
}

}  // namespace clbench
