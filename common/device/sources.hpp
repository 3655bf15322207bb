#pragma once

#include <map>
#include <set>
#include <string>

#include "device/build_settings.hpp"

namespace clbench {

/// The kernel files: the embedded ones, with those of --kernel-dir in their place.
class Sources {
 public:
  struct Unit {
    std::string text;
    std::set<std::string> files;
    Params params;  ///< those that belong to these files
  };

  /// Throws UsageError where the folder replaces nothing.
  explicit Sources(const std::string& kernel_dir);

  /// A file with each `#include "family/file.cl"` replaced by that file, once. Each of `params` is defined
  /// ahead of its own file, so it beats a -D option and yields to an including file.
  [[nodiscard]] Unit expand(const std::string& file, const Params& params = {}) const;

  [[nodiscard]] const std::map<std::string, std::string>& files() const { return files_; }

 private:
  void append(const std::string& file, const Params& params, Unit& unit) const;

  std::map<std::string, std::string> files_;
};

}  // namespace clbench
