#pragma once

#include <map>
#include <set>
#include <string>

#include "compile/unit.hpp"

namespace clbench {

/// The kernel files: the embedded ones, with those of --kernel-dir in their place or beside them.
class Sources {
 public:
  /// Throws UsageError where the folder can be of no use.
  explicit Sources(std::string kernel_dir, CaseSources cases = {});

  /// A file with all that it includes, and with those of `params` that belong to these.
  [[nodiscard]] Unit unit(const std::string& file, const std::string& options, const Params& params) const;

  /// Their sources, by name.
  [[nodiscard]] const std::map<std::string, std::string>& files() const { return files_; }

  [[nodiscard]] const CaseSources& cases() const { return cases_; }
  /// Stays the same when comments or spacing change. Empty for a file that does not exist.
  [[nodiscard]] std::string source_hash(const std::string& file) const;

  /// For each file, a hash of its source and of the headers on disk that it includes under these options.
  [[nodiscard]] std::map<std::string, std::string> hashes(const std::string& options) const;

  /// After the last benchmark: points out the kernels of --kernel-dir that none asked for, and throws
  /// UsageError where the folder had no effect at all.
  void require_used() const;

 private:
  [[nodiscard]] const std::string* find(const std::string& file) const;
  void read_folder();
  void read_cases();
  void read_with_headers(const std::filesystem::path& folder, const std::string& file,
                         std::set<std::string>& read);
  [[noreturn]] void refuse_folder() const;

  std::string kernel_dir_;
  CaseSources cases_;
  std::map<std::string, std::string> files_;
  std::set<std::string> from_folder_;
  mutable std::set<std::string> unused_;  // of those
};

}  // namespace clbench
