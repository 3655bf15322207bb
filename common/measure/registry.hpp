// What the program's source files registered before main.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "clbench/family.hpp"

namespace clbench {

struct Registry {
  struct ExtraFlag {
    std::string name;
    std::string value_name;
    std::string help;
    Flag::Apply apply;
  };

  std::vector<void (*)(Plan&)> families;
  std::vector<std::function<void(Plan&)>> case_files;  ///< with any, the families serve only as ceilings
  std::vector<ExtraFlag> flags;
  std::map<std::string, std::string> versions;
};

Registry& registry();

}  // namespace clbench
