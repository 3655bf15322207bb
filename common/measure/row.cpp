#include "measure/row.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace clbench {

std::vector<Rate> rates_of(const Work& work) {
  std::vector<Rate> rates;
  for (const Rate& rate : kRates) {
    if (work.*rate.amount > 0 && work.headline.value_or(rate.kind) == rate.kind) rates.push_back(rate);
  }
  if (work.item_name != nullptr && !rates.empty() && rates.back().kind == Work::Rate::items) {
    std::rotate(rates.begin(), rates.end() - 1, rates.end());
  }
  return rates;
}

bool is_flushed(const Work& work) {
  return work.flush.value_or(work.bytes > 0 &&
                             work.headline.value_or(Work::Rate::bytes) == Work::Rate::bytes);
}

Row Row::of(const Case& item, Outcome outcome) {
  return {.run_name = item.name + kNameSuffix, .outcome = std::move(outcome), .item = item};
}

void Row::add_rates() {
  for (const Rate& rate : rates_of(workload->work))
    figures[rate.key] = workload->work.*rate.amount * rate.per_nanosecond / real_ns;
}

double Row::in_unit(double nanoseconds) const {
  static const std::map<std::string, double> lengths = {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  return position.relative ? nanoseconds : nanoseconds / lengths.at(time_unit);
}

}  // namespace clbench
