#pragma once

#include <map>
#include <set>
#include <string>

namespace clbench {

/// The kernel files: the embedded ones, with those of --kernel-dir in their place.
class Sources {
 public:
  struct Unit {
    std::string text;
    std::set<std::string> files;
  };

  /// Throws UsageError where the folder replaces nothing.
  explicit Sources(const std::string& kernel_dir);

  /// A file with each `#include "family/file.cl"` replaced by that file, once.
  [[nodiscard]] Unit expand(const std::string& file) const;

  [[nodiscard]] const std::map<std::string, std::string>& files() const { return files_; }

 private:
  void append(const std::string& file, Unit& unit) const;

  std::map<std::string, std::string> files_;
};

}  // namespace clbench
