#include "output/table.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/format.h>

#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t kTableWidth = 120;
constexpr size_t kFiguresWidth = 47;
constexpr const char* kRed = "31";
constexpr const char* kYellow = "33";
constexpr const char* kDim = "2";
constexpr const char* kBold = "1";

std::string columns(const std::string& time, const std::string& rate, const std::string& peak,
                    const std::string& noise, const std::string& runs) {
  std::string text = fmt::format(" {:>10} {:>14} {:>7} {:>6} {:>5}", time, rate, peak, noise, runs);
  return text.erase(text.find_last_not_of(' ') + 1);
}

std::string short_name(const Json& row) {
  std::string name = row.value("name", "");
  constexpr std::string_view kSuffix = kNameSuffix;
  if (const size_t at = name.rfind(kSuffix); at != std::string::npos) name.erase(at, kSuffix.size());
  return name;
}

std::string percent_in(const Json& row, const char* key) {
  if (!row.contains(key)) return "";
  const double percent = row[key];
  return fmt::format("{:.{}f}%", percent, percent < 999.95 ? 1 : 0);
}

std::string remark(const Json& row) {
  if (row.value("run_type", "") == "aggregate") return "";
  if (!row.contains("overlap_percent")) return row.value("label", "");
  return fmt::format("overlap {}, idle {}", percent_in(row, "overlap_percent"),
                     percent_in(row, "idle_percent"));
}

}  // namespace

std::string wrap(const std::string& text, size_t indent) {
  const size_t room = kTableWidth - indent;
  std::istringstream lines(text);
  std::string wrapped;
  for (std::string line; std::getline(lines, line);) {
    std::ranges::replace_if(
        line, [](unsigned char letter) { return letter < ' '; }, ' ');
    while (!line.empty()) {
      size_t cut = line.size() <= room ? line.size() : line.rfind(' ', room);
      if (cut == std::string::npos || cut == 0) cut = room;
      wrapped += std::string(indent, ' ') + line.substr(0, cut) + "\n";
      line = trim(line.substr(cut));
    }
  }
  return wrapped;
}

Table::Table(size_t longest_name, std::string time_unit, bool color)
    : name_width_(std::clamp<size_t>(longest_name, 9, kTableWidth - kFiguresWidth)),
      time_unit_(std::move(time_unit)),
      color_(color) {}

std::string Table::header(const Json& context) const {
  const auto text = [&](const char* key) { return context.value(key, ""); };
  const auto line = [](const char* title, const std::string& value) {
    return value.empty() ? "" : wrap(value, 10).replace(0, std::string_view(title).size(), title);
  };
  std::string ceilings;
  for (const auto& [key, value] : context.items()) {
    if (!key.starts_with("ceiling.")) continue;
    const std::string name = key.substr(key.find('.') + 1);
    ceilings += fmt::format("{}{} {} {}", ceilings.empty() ? "" : ", ", name,
                            format_number(Json::parse(value.get<std::string>()).get<double>()),
                            name.starts_with("fp") ? "GFLOPS" : "GB/s");
  }
  const std::string titles =
      fmt::format("{:<{}}", "Benchmark", name_width_) + columns("Time", "Rate", "Peak", "Noise", "Runs");
  return line("Device", fmt::format("{} ({}, driver {})", text("device"), text("platform"), text("driver"))) +
         line("Ceilings", ceilings) +
         line("Settings", fmt::format("{} cache, {}", text("cache"),
                                      text("verified") == "true" ? "verified" : "NOT verified")) +
         line("Options", text("build_options")) + line("Label", text("label")) + "\n" + paint(kBold, titles) +
         "\n" + std::string(titles.size(), '-') + "\n";
}

std::string Table::row(const Json& row) const {
  std::string name = short_name(row);
  name = name.size() > name_width_ ? wrap(name, 0) + std::string(name_width_, ' ')
                                   : fmt::format("{:<{}}", name, name_width_);
  // A short remark shares the line; a long one goes below it.
  const auto with = [&](const std::string& text, size_t used, const char* code) {
    if (text.empty()) return std::string("\n");
    const bool fits = name_width_ + used + 2 + text.size() <= kTableWidth && text.find('\n') > text.size();
    return fits ? paint(code, wrap(text, 2)) : "\n" + paint(code, wrap(text, 4));
  };
  if (row.contains("error_occurred")) {
    return name + paint(kRed, "  FAILED") + with(row.value("error_message", ""), 8, kRed);
  }
  if (row.contains("skipped")) {
    return name + paint(kDim, "  skipped") + with(row.value("skip_message", ""), 9, kDim);
  }
  const std::string cells = figures(row);
  std::string text = name + cells + with(remark(row), cells.size(), kDim);
  const bool repeats_warning = row.value("aggregate_name", "median") != "median";
  if (row.contains("warning") && !repeats_warning)
    text += paint(kYellow, wrap("warning: " + row.value("warning", ""), 4));
  return text;
}

std::string Table::figures(const Json& row) const {
  static const std::map<std::string, double> nanoseconds = {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const double time = row.value("real_time", 0.0);
  if (row.value("aggregate_unit", "") == "percentage") {
    return fmt::format(" {:>9.2f}%", 100 * time);
  }
  std::string rate;
  for (const char* unit : {"GB/s", "GFLOPS"}) {
    if (row.contains(unit)) rate = fmt::format("{} {:<6}", format_number(row[unit].get<double>()), unit);
  }
  const bool aggregate = row.value("run_type", "") == "aggregate";
  return columns(time_unit_.empty() ? format_time(time * nanoseconds.at(row.value("time_unit", "ns")))
                                    : format_number(time) + " " + time_unit_,
                 rate, percent_in(row, "peak_percent"), aggregate ? "" : percent_in(row, "noise_percent"),
                 aggregate ? "" : std::to_string(row.value("iterations", 0)));
}

std::string Table::paint(const char* code, const std::string& text) const {
  return color_ ? fmt::format("\033[{}m{}\033[0m", code, text) : text;
}

}  // namespace clbench
