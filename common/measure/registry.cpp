#include "measure/registry.hpp"

namespace clbench {

Registry& registry() {
  static Registry instance;
  return instance;
}

Family::Family(void (*add_cases)(Plan&)) { registry().families.push_back(add_cases); }

Flag::Flag(const char* name, const char* value_name, const char* help, Apply apply) {
  registry().flags.push_back({name, value_name, help, apply});
}

Version::Version(const char* library, const std::string& version) { registry().versions[library] = version; }

}  // namespace clbench
