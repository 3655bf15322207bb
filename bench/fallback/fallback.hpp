// Takes the first configuration of a kernel file that the device can run. See kernels/common/choice.cl.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <clbench/clbench.hpp>

namespace bench {

/// Builds one fixture's kernels, and labels its row with every fallback that they took.
class Fallbacks {
 public:
  struct Entry {
    std::string file;
    std::string name;
  };

  explicit Fallbacks(clbench::Setup& setup) : setup_(setup) {}

  /// Where no configuration fits, throws the reason that the first did not. The user's parameters hold in
  /// all.
  clbench::Kernel kernel(const Entry& entry, const std::string& defines);
  /// The same for kernels that must all take one configuration.
  std::vector<clbench::Kernel> kernels(const std::vector<Entry>& entries, const std::string& defines);
  /// A further kernel, in the configuration that the last call of those two took.
  clbench::Kernel beside(const Entry& entry, const std::string& defines = "");

  /// Adds a fallback of the fixture's own to the label.
  void note(const std::string& text);
  /// Starts the label with the path that the fixture chose for its problem.
  void name_path(const std::string& text);
  /// The label that the row would have with this path.
  [[nodiscard]] std::string label_for(const std::string& path) const;

 private:
  clbench::Setup& setup_;
  size_t first_choice_ = 1;
  std::string path_;
  std::set<std::string> notes_;
};

}  // namespace bench
