#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "clbench/run.hpp"
#include "cli/options.hpp"
#include "device/binaries.hpp"
#include "device/sources.hpp"

namespace clbench {

struct Program {
  cl::Program handle;
  Kernel::Tiles tiles;
  std::set<std::string> files;
  int64_t build_ns = 0;
  std::exception_ptr failure;  ///< kept, so that a broken file is compiled once too
};

/// Compiles each program once.
class Programs {
 public:
  /// Throws UsageError for build options or binaries that cannot work.
  Programs(const Device& device, const Queue& queue, const Sources& sources, const Options& options);

  const Program& get(const std::string& file, const std::string& defines);

  /// A kernel of the harness itself, which the user's build options do not reach.
  Kernel internal(const std::string& file, const std::string& name);

 private:
  const Program& cached(const std::string& file, const std::string& options);
  [[nodiscard]] Program build(const std::string& file, const std::string& options) const;
  [[nodiscard]] cl::Program compile(const std::string& file, const std::string& text,
                                    const std::string& options) const;
  [[nodiscard]] Kernel::Tiles read_tiles(const cl::Program& program,
                                         const std::set<std::string>& names) const;

  const Device& device_;
  const Queue& queue_;
  const Sources& sources_;
  cl::Context context_;
  std::string user_options_;
  std::optional<Binaries> dump_;
  std::optional<Binaries> load_;
  std::map<std::pair<std::string, std::string>, Program> cache_;
};

}  // namespace clbench
