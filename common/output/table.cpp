#include "output/table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t kTableWidth = 120;
constexpr size_t kFiguresWidth = 47;
constexpr size_t kCounterWidth = 10;
constexpr const char* kRed = "31";
constexpr const char* kYellow = "33";
constexpr const char* kDim = "2";
constexpr const char* kBold = "1";

std::string columns(const std::string& time, const std::string& rate, const std::string& peak,
                    const std::string& noise, const std::string& runs) {
  // A long unit takes the room that the cells after it can spare.
  std::string text;
  size_t edge = 0;
  for (const auto& [cell, width] : {std::pair(time, 10), {rate, 14}, {peak, 7}, {noise, 6}, {runs, 5}}) {
    edge += 1 + width;
    if (!cell.empty()) text += fmt::format(" {:>{}}", cell, edge - std::min(edge, columns_of(text) + 1));
  }
  return text.erase(text.find_last_not_of(' ') + 1);
}

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

std::string short_name(const Row& row) {
  std::string name = row.name();
  constexpr std::string_view kSuffix = kNameSuffix;
  if (row.item) name.erase(name.rfind(kSuffix), kSuffix.size());
  return printable(name);
}

std::string percent(double value) { return fmt::format("{:.{}f}%", value, value < 999.95 ? 1 : 0); }

// Divides by 1000 until the value is under `limit`, and returns the prefix that makes up for it.
std::string scale_down(double& value, double limit) {
  constexpr std::array kPrefixes = {"", "k", "M", "G", "T", "P"};
  size_t power = 0;
  for (; std::abs(value) >= limit && power + 1 < kPrefixes.size(); ++power) value /= 1000;
  return kPrefixes.at(power);
}

std::string rate_text(const std::string& key, double value, const std::string& item_name = "") {
  std::string unit = key;
  if (key == "items_per_second")
    unit = scale_down(value, 1000) + (item_name.empty() ? "item" : printable(item_name)) + "/s";
  if (key == "bytes_per_second") unit = scale_down(value, 1000) + "B/s";
  return fmt::format("{} {:<6}", format_number(value), unit);
}

std::string rate_of(const Row& row) {
  const char* const items = "items_per_second";
  if (row.workload && !row.workload->item_name.empty() && row.figures.contains(items)) {
    return rate_text(items, row.figures.at(items), row.workload->item_name);
  }
  for (const char* key : {"GFLOPS", "GB/s", "bytes_per_second", "items_per_second"}) {
    if (row.figures.contains(key)) return rate_text(key, row.figures.at(key));
  }
  return "";
}

std::string count_text(double count) {
  const std::string prefix = scale_down(count, count < 1e5 ? 1e5 : 1e4);
  return fmt::format("{:.0f}{}", count, prefix);
}

constexpr std::string_view kPercent = "_percent";

std::string counter_title(const std::string& name) {
  return printable(name.ends_with(kPercent) ? name.substr(0, name.size() - kPercent.size()) : name);
}

std::string counter_value(const Row& row, const std::string& name) {
  auto [value, unit] = row.counters.at(name);
  if (row.position.relative) return percent(100 * value);
  if (name.ends_with(kPercent)) return percent(value);
  const std::string prefix = scale_down(value, 1e4);
  return fmt::format("{:.4g}{}{}", value, prefix, unit);
}

std::string counter_column(const std::string& name, const std::string& text) {
  return fmt::format(" {:>{}}", text, std::max(kCounterWidth, columns_of(counter_title(name))));
}

}  // namespace

std::string wrap(const std::string& text, size_t indent) {
  std::string wrapped;
  for (const std::string& paragraph : split(text, '\n')) {
    for (std::string line = printable(paragraph); !line.empty();) {
      const size_t room = fitting(line, kTableWidth - indent).size();
      size_t cut = room == line.size() ? room : line.rfind(' ', room);
      if (cut == std::string::npos || cut == 0) cut = std::max<size_t>(room, 1);
      wrapped += std::string(indent, ' ') + line.substr(0, cut) + "\n";
      line = trim(line.substr(cut));
    }
  }
  return wrapped;
}

Table::Table(const Style& style)
    : style_(style), name_width_(std::clamp<size_t>(style.longest_name, 9, kTableWidth - kFiguresWidth)) {}

std::string Table::header(const Context& context) const {
  const auto line = [](std::string_view title, const std::string& value) {
    std::string text = wrap(value, 10);
    return text.empty() ? text : text.replace(0, title.size(), title);
  };
  std::string text;
  if (const Session* session = context.session) {
    const Device& device = session->device;
    std::vector<std::string> ceilings;
    for (const auto& [name, ceiling] : context.ceilings) {
      ceilings.push_back(name + " " + trim(rate_text(ceiling.rate.key, ceiling.value, ceiling.item_name)));
    }
    text = line("Device", fmt::format("{} ({}, driver {})", device.board, device.platform, device.driver)) +
           line("Ceilings", fmt::to_string(fmt::join(ceilings, ", "))) +
           line("Settings", fmt::format("{} cache, {}", session->timing.cold ? "cold" : "warm",
                                        session->timing.verify ? "verified" : "NOT verified")) +
           line("Options", session->programs.settings.options) +
           line("Params", to_string(session->programs.settings.params));
  }
  text += line("Label", context.keys.value("label", ""));
  for (const auto& [key, value] : context.user) text += line("Context", key + ": " + value);
  const std::string titles =
      fmt::format("{:<{}}", "Benchmark", name_width_) + columns("Time", "Rate", "Peak", "Noise", "Runs");
  return text + (text.empty() ? "" : "\n") + paint(kBold, titles) + "\n" + std::string(titles.size(), '-') +
         "\n";
}

std::string Table::row(const Row& row) {
  std::string name = short_name(row);
  name = columns_of(name) > name_width_ ? wrap(name, 0) + std::string(name_width_, ' ')
                                        : fmt::format("{:<{}}", name, name_width_);
  // A short remark shares the line; a long one goes below it.
  const auto with = [&](const std::string& text, size_t used, const char* code) {
    if (text.empty()) return std::string("\n");
    const bool fits =
        name_width_ + used + 2 + columns_of(text) <= kTableWidth && text.find('\n') > text.size();
    return fits ? paint(code, wrap(text, 2)) : "\n" + paint(code, wrap(text, 4));
  };
  if (row.outcome.status == Outcome::Status::failed) {
    return name + paint(kRed, "  FAILED") + with(row.outcome.message, 8, kRed);
  }
  if (row.outcome.status == Outcome::Status::skipped) {
    return name + paint(kDim, "  skipped") + with(row.outcome.message, 9, kDim);
  }
  std::string cells = figures(row);
  if (style_.tabular && !row.counters.empty()) {
    cells.resize(std::max(cells.size(), kFiguresWidth), ' ');
    for (const auto& [key, counter] : row.counters) cells += counter_column(key, counter_value(row, key));
  }
  std::string text = counter_titles(row) + name + cells + with(remark(row), cells.size(), kDim);
  if (!row.bound.empty() && !row.is_aggregate()) text += wrap("bound by " + row.bound, 4);
  if (!row.warnings.empty() && (!row.is_aggregate() || row.position.aggregate == "median")) {
    text += paint(kYellow, wrap(fmt::format("warning: {}", fmt::join(row.warnings, "; ")), 4));
  }
  return text;
}

std::string Table::figures(const Row& row) const {
  if (row.position.relative || row.position.rms) return fmt::format(" {:>9.2f}%", 100 * row.real_ns);
  if (!row.position.big_o.empty()) {
    return fmt::format(" {:>10} × {}", time(row, row.real_ns), row.position.big_o);
  }
  const auto share = [&](const char* key) {
    return row.figures.contains(key) ? percent(row.figures.at(key)) : "";
  };
  return columns(time(row, row.real_ns), rate_of(row), share("peak_percent"),
                 row.is_aggregate() ? "" : share("noise_percent"),
                 row.is_aggregate() ? "" : count_text(static_cast<double>(row.iterations)));
}

std::string Table::time(const Row& row, double nanoseconds) const {
  if (row.time_unit == "ns" && !style_.fixed_unit) return format_time(nanoseconds);
  return format_number(row.in_unit(nanoseconds)) + " " + row.time_unit;
}

std::string Table::remark(const Row& row) const {
  std::vector<std::string> parts;
  if (row.clock == "simulated") parts.push_back(row.clock);
  if (!row.label.empty() && !row.is_aggregate()) parts.push_back(row.label);
  if (!row.item && !row.is_aggregate()) parts.push_back("CPU " + time(row, row.cpu_ns));
  if (row.throttle && !row.throttle->empty() && !row.is_aggregate()) {
    const auto clock = row.figures.find("clock_mhz");
    parts.push_back(
        fmt::format("throttled ({}){}", *row.throttle,
                    clock == row.figures.end() ? "" : fmt::format(" at {:.0f} MHz", clock->second)));
  }
  for (const auto& [key, value] : row.figures) {
    if (key.ends_with("/W") && !row.position.relative) parts.push_back(format_number(value) + " " + key);
  }
  if (!row.remark.empty() && !row.is_aggregate()) parts.push_back(row.remark);
  for (const auto& [name, counter] : row.counters) {
    if (!style_.tabular) parts.push_back(counter_title(name) + " " + counter_value(row, name));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

// A line of titles, wherever a row's counters are not those of the line above.
std::string Table::counter_titles(const Row& row) {
  if (!style_.tabular || row.counters.empty()) return "";
  std::string titles(name_width_ + kFiguresWidth, ' ');
  for (const auto& [name, counter] : row.counters) titles += counter_column(name, counter_title(name));
  return std::exchange(counter_titles_, titles) == titles ? "" : paint(kBold, titles) + "\n";
}

std::string Table::paint(const char* code, const std::string& text) const {
  return style_.color ? fmt::format("\033[{}m{}\033[0m", code, text) : text;
}

}  // namespace clbench
