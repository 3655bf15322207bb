#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "clbench/run.hpp"
#include "compile/binaries.hpp"
#include "compile/build_settings.hpp"
#include "compile/sources.hpp"

namespace clbench {

/// Its first line names the file, and the rest is the build log.
struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Program {
  cl::Program handle;
  cl::Program launched;  ///< the same, unless its PTX was patched
  Kernel::Tiles tiles;
  std::set<std::string> files;
  Params params;
  std::string options;  ///< the fixture's and the user's
  std::string hash;
  std::string usage;
  std::shared_ptr<detail::Declarations> declarations;
  int64_t build_ns = 0;
  std::exception_ptr failure;  ///< kept, so that a broken file is compiled once too

  [[nodiscard]] Kernel kernel(const std::string& name, const Device& device) const;
};

/// Compiles each program once.
class Programs {
 public:
  /// Throws UsageError for options, parameters or binaries that cannot work.
  Programs(const Device& device, const Queue& queue, const Sources& sources, const BuildSettings& settings);

  /// The user's options and parameters reach it only if it is `tuned`.
  const Program& get(const std::string& file, const std::string& defines, bool tuned);

  /// The parameters of the programs that are asked for from now on. At first, those of --param.
  void use(const Params& params) { settings_.params = params; }

  /// A kernel of the harness itself, which the user's build options do not reach.
  Kernel internal(const std::string& file, const std::string& name);

  /// True where the driver is known to have just compiled a kernel that every run needs.
  bool driver_cache_is_empty();

  /// The user's values that have reached a program since the last call, as a message would name them.
  std::set<std::string> take_reached() { return std::exchange(reached_, {}); }

  /// The parameters that have reached no program.
  [[nodiscard]] const Params& unused_params() const { return unused_params_; }

 private:
  [[nodiscard]] Program build(const std::string& file, const std::string& options, const Params& params);
  /// Tries again, with `text` changed, where a TILE_ macro is no number or a .cl file cannot be included
  /// twice.
  [[nodiscard]] cl::Program compile_mending(const std::string& file, const Params& params,
                                            const std::string& options, std::string& text) const;
  /// A saved binary goes by `recipe`.
  [[nodiscard]] cl::Program compile(const std::string& file, const std::string& text,
                                    const std::string& options, const std::string& recipe) const;
  [[nodiscard]] Kernel::Tiles read_tiles(const cl::Program& program,
                                         const std::set<std::string>& names) const;

  const Device& device_;
  const Queue& queue_;
  const Sources& sources_;
  cl::Context context_;
  BuildSettings settings_;
  Params unused_params_;
  std::set<std::string> reached_;
  std::optional<Binaries> dump_;
  std::optional<Binaries> load_;
  std::map<std::tuple<std::string, std::string, bool, Params>, Program> cache_;
};

}  // namespace clbench
