#include "compile/embedded.hpp"

#include "clbench/embed.hpp"
#include "support/host_code.hpp"

// Generated beside the harness's own kernels. Calling it makes the linker take them from the library.
void clbench_harness_kernels();

namespace clbench {
namespace {

Embedded& growing() {
  static Embedded instance;
  return instance;
}

}  // namespace

const Embedded& embedded() {
  clbench_harness_kernels();
  return growing();
}

EmbeddedFiles::EmbeddedFiles(std::span<const char> archive) {
  host_code::leave_out(archive);
  for (const char* at = archive.data(); *at != '\0';) {
    const std::string name = at;
    const std::string size = at + name.size() + 1;
    const std::string_view source(at + name.size() + size.size() + 2, std::stoul(size));
    growing().kernels[name] = source;
    at = source.data() + source.size();
  }
}

EmbeddedCommit::EmbeddedCommit(const char* commit) {
  growing().commit = commit;
  host_code::leave_out(std::string_view(commit));
}

}  // namespace clbench
