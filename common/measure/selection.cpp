#include "measure/selection.hpp"

#include <regex.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "support/registry.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Google Benchmark's filter: an extended regular expression, negated by a leading minus. The POSIX
// matcher takes a list of a thousand names, on which std::regex overflows.
class Filter {
 public:
  explicit Filter(const std::string& text) : negated_(text.starts_with('-')) {
    const std::string pattern = text.empty() || text == "all" ? "." : text.substr(negated_ ? 1 : 0);
    if (const int error = regcomp(&regex_, pattern.c_str(), REG_EXTENDED | REG_NOSUB)) {
      std::array<char, 128> cause{};
      regerror(error, &regex_, cause.data(), cause.size());
      throw UsageError(
          fmt::format("--benchmark_filter: '{}' is not a regular expression: {}", text, cause.data()));
    }
  }
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;
  ~Filter() { regfree(&regex_); }

  [[nodiscard]] bool matches(const std::string& name) const {
    return (regexec(&regex_, name.c_str(), 0, nullptr, 0) == 0) != negated_;
  }

 private:
  bool negated_;
  regex_t regex_{};
};

std::vector<Selected> candidates(const Plan::Request& request, std::vector<Selected> all) {
  std::ranges::move(family_cases(request), std::back_inserter(all));
  std::map<std::string, bool> is_case;  // Google Benchmark lets ordinary ones share a name
  for (const Selected& one : all) {
    const auto [earlier, is_new] = is_case.try_emplace(one.name, one.item.has_value());
    if (!is_new && (earlier->second || one.item)) {
      throw UsageError("two benchmarks are named " + one.short_name());
    }
  }
  return all;
}

std::set<std::string> families_for(const Plan::Request& request, const Filter& filter) {
  std::set<std::string> families;
  for (const Selected& one : family_cases(request)) {
    if (one.item && filter.matches(one.name)) families.insert(one.item->family);
  }
  return families;
}

// A family drops the shapes whose number of sides it has no use for. That must not pass in silence.
void note_unfit_sizes(const Plan::Request& request, const Filter& filter) {
  Plan::Request trial = request;
  trial.full = true;
  std::set<std::string> wanted = families_for(trial, filter);
  trial.sizes.clear();
  wanted.merge(families_for(trial, filter));

  std::map<size_t, std::vector<std::string>> by_rank;
  for (const Shape& shape : request.sizes)
    by_rank[shape.size()].push_back(fmt::to_string(fmt::join(shape, "x")));
  for (const auto& [rank, shapes] : by_rank) {
    trial.sizes = {*std::ranges::find(request.sizes, rank, &Shape::size)};
    std::set<std::string> unfit = wanted;
    for (const std::string& family : families_for(trial, Filter(""))) unfit.erase(family);
    if (unfit.empty()) continue;
    note(fmt::format("--size: {} fits no benchmark of {}", fmt::join(shapes, ","), fmt::join(unfit, ", ")));
  }
}

}  // namespace

std::vector<Shape> Plan::shapes(size_t rank, const Shapes& lists) const {
  std::vector<Shape> chosen;
  const auto take = [&](const std::vector<Shape>& list) {
    for (const Shape& given : list) {
      const Shape shape = given.size() == 1 ? Shape(rank, given[0]) : given;
      if (shape.size() == rank && std::ranges::find(chosen, shape) == chosen.end()) chosen.push_back(shape);
    }
  };
  if (!request.sizes.empty()) {
    take(request.sizes);
  } else if (request.check) {
    take(lists.check.empty() ? lists.core : lists.check);
  } else {
    take(lists.core);
    if (request.full || on_gpu()) take(lists.gpu);
    if (request.full) take(lists.full);
  }
  return chosen;
}

bool Plan::is_gpu_extra(const Shape& shape, const Shapes& lists) const {
  if (request.full || request.check) return false;
  const std::vector<Shape> asked_for = shapes(shape.size(), {.core = lists.core});
  return std::ranges::find(asked_for, shape) == asked_for.end();
}

const Selected* first_ordinary(const std::vector<Selected>& selected) {
  const auto found = std::ranges::find_if(selected, [](const Selected& one) { return !one.item; });
  return found == selected.end() ? nullptr : &*found;
}

std::vector<Case> all_cases(const Plan::Request& request) {
  Plan plan(request);
  for (const auto add_cases : registry().families) add_cases(plan);
  for (const auto& add_cases : registry().case_files) add_cases(plan);
  for (Case& item : plan.cases) {
    if (item.family.empty()) item.rename(item.name);  // not made by `add`
    if (!item.defines_ceiling.empty()) item.role = Case::Role::ceiling;
  }
  return {plan.cases.begin(), plan.cases.end()};
}

std::vector<Selected> family_cases(const Plan::Request& request) {
  const bool by_default = !request.full && request.sizes.empty();
  std::vector<Selected> all;
  for (Case& item : all_cases(request)) {
    if (item.file.empty() != registry().case_files.empty()) continue;
    const bool may_be_too_long = by_default && item.file.empty();
    all.push_back({item.name + kNameSuffix, std::move(item), false, may_be_too_long});
  }
  return all;
}

std::vector<Selected> select_benchmarks(const Plan::Request& request, const std::string& filter,
                                        const std::vector<Selected>& by_macro) {
  const Filter pattern(filter);
  std::set<std::string> families;
  for (const bool full : {request.full, true}) {
    Plan::Request tried = request;
    tried.full = full;
    std::vector<Selected> chosen = candidates(tried, by_macro);
    for (const Selected& one : chosen) families.insert(one.name.substr(0, one.name.find('/')));
    std::erase_if(chosen, [&](const Selected& one) { return !pattern.matches(one.name); });
    if (chosen.empty()) continue;
    if (!request.sizes.empty()) note_unfit_sizes(request, pattern);
    return chosen;
  }
  throw UsageError(
      fmt::format("no benchmark matches '{}'. The families{} are {}; {}--benchmark_list_tests "
                  "lists the names",
                  filter, request.sizes.empty() ? "" : " that fit --size", fmt::join(families, ", "),
                  request.check ? "--check " : "--full "));
}

}  // namespace clbench
