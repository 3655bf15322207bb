// A case's name, and the parts that it is made of.
#include <algorithm>
#include <cmath>

#include "clbench/family.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

decltype(Case::Axis::value) axis_value(const std::string& text) {
  if (const auto whole = number_from<int64_t>(text)) return *whole;
  if (const auto real = number_from<double>(text); real && std::isfinite(*real)) return *real;
  return text;
}

bool has_axis(const Case& item, const std::string& name) {
  return std::ranges::find(item.axes, name, &Case::Axis::name) != item.axes.end();
}

}  // namespace

Case& Case::add_axis(Axis added) {
  if (has_axis(*this, added.name))
    throw UsageError(fmt::format("{} has two axes named {}", name, added.name));
  const std::string value = std::visit([](const auto& held) { return fmt::format("{}", held); }, added.value);
  name += "/" + (std::holds_alternative<std::string>(added.value) ? value : added.name + ":" + value);
  axes.push_back(std::move(added));
  return *this;
}

Case& Case::rename(std::string text) {
  name = std::move(text);
  const std::vector<std::string> parts = split(name, '/');
  family = parts.front();
  variant.clear();
  axes.clear();
  for (size_t i = 1; i < parts.size(); ++i) {
    const size_t colon = parts[i].find(':');
    Axis part{colon == std::string::npos ? "" : parts[i].substr(0, colon),
              axis_value(parts[i].substr(colon + 1))};  // npos + 1 is 0
    if (i == 1 && part.name.empty() && std::holds_alternative<std::string>(part.value)) {
      variant = parts[i];
      continue;
    }
    if (part.name.empty() || has_axis(*this, part.name)) part.name = fmt::format("arg{}", axes.size());
    axes.push_back(std::move(part));
  }
  return *this;
}

}  // namespace clbench
