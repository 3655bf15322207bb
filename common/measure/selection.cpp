#include "measure/selection.hpp"

#include <regex.h>

#include <algorithm>
#include <array>
#include <set>

#include <fmt/ranges.h>

#include "measure/registry.hpp"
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
    return (regexec(&regex_, (name + kNameSuffix).c_str(), 0, nullptr, 0) == 0) != negated_;
  }

 private:
  bool negated_;
  regex_t regex_{};
};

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

std::vector<Case> all_cases(const Plan::Request& request) {
  Plan plan(request);
  for (const auto add_cases : registry().families) add_cases(plan);
  std::set<std::string> seen;
  for (const Case& item : plan.cases) {
    if (!seen.insert(item.name).second) throw UsageError("two benchmarks are named " + item.name);
  }
  return {plan.cases.begin(), plan.cases.end()};
}

std::vector<Case> select_cases(Plan::Request request, const std::string& filter) {
  const Filter pattern(filter);
  std::set<std::string> families;
  for (const bool full : {request.full, true}) {
    request.full = full;
    std::vector<Case> cases = all_cases(request);
    for (const Case& item : cases) families.insert(item.name.substr(0, item.name.find('/')));
    std::erase_if(cases, [&](const Case& item) { return !pattern.matches(item.name); });
    if (!cases.empty()) return cases;
  }
  throw UsageError(
      fmt::format("no benchmark matches '{}'. The families{} are {}; {}--benchmark_list_tests "
                  "lists the names",
                  filter, request.sizes.empty() ? "" : " that fit --size", fmt::join(families, ", "),
                  request.check ? "--check " : "--full "));
}

}  // namespace clbench
