#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace clbench {

/// The value at `fraction` of the way through the sorted values, interpolated.
inline double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   position - static_cast<double>(below));
}

inline double median(const std::vector<double>& values) { return quantile(values, 0.5); }

/// Its standard error, from the interquartile range as if the values were normal.
inline double error_of_median(const std::vector<double>& values) {
  return 0.93 * (quantile(values, 0.75) - quantile(values, 0.25)) / std::sqrt(values.size());
}

}  // namespace clbench
