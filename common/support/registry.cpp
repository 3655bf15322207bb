#include "support/registry.hpp"

#include "clbench/embed.hpp"

// Generated beside the harness's own kernels. Calling it makes the linker take them from the library.
void clbench_harness_kernels();

namespace clbench {

Registry& registry() {
  clbench_harness_kernels();
  static Registry instance;
  return instance;
}

Family::Family(void (*add_cases)(Plan&)) { registry().families.push_back(add_cases); }

Flag::Flag(const char* name, const char* value_name, const char* help, Apply apply)
    : name(name), value_name(value_name), help(help), apply(apply) {
  registry().flags.push_back(*this);
}

Version::Version(const char* library, const std::string& version) { registry().versions[library] = version; }

EmbeddedFiles::EmbeddedFiles(std::span<const char> archive) {
  registry().embedded_bytes.push_back(archive);
  for (const char* at = archive.data(); *at != '\0';) {
    const std::string name = at;
    const std::string size = at + name.size() + 1;
    const std::string_view source(at + name.size() + size.size() + 2, std::stoul(size));
    registry().kernels[name] = source;
    at = source.data() + source.size();
  }
}

EmbeddedCommit::EmbeddedCommit(const char* commit) {
  registry().commit = commit;
  registry().embedded_bytes.emplace_back(std::string_view(commit));
}

}  // namespace clbench
