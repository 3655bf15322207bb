#pragma once

#include <map>
#include <string>
#include <vector>

#include "measure/row.hpp"

namespace clbench {

/// Google Benchmark's CSV layout. Its own writer aborts when rows differ in their counters.
class Csv {
 public:
  void add(const Row& row);
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::string> further_keys_;
  std::vector<std::map<std::string, std::string>> rows_;
};

}  // namespace clbench
