#include "code.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "compile/c_text.hpp"

namespace clbench::layer {
namespace {

constexpr off_t kMostBytes = 16 << 20;
constexpr size_t kMostFiles = 256;

class SourceReader {
 public:
  SourceReader(const std::string& source, std::string options) : folders_(take_folders(options)) {
    folders_.emplace_back(".");
    add(source, folders_.front());
  }

  Sources release() { return std::move(sources_); }

 private:
  void add(std::string text, const std::string& beside) {
    const size_t from = sources_.texts.size();
    sources_.texts.emplace_back(text);
    if (text.find("include") == std::string::npos) return;
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    std::ranges::replace(text, '\r', '\n');
    for (const SourceLine& line : lines_of(text)) {
      const std::string name = line.included();
      const auto holds_it = [&](const std::string& folder) { return add_file(from, folder, name); };
      if (!name.empty() && !holds_it(name.starts_with('/') ? "" : beside))
        std::ignore = std::ranges::any_of(folders_, holds_it);
    }
  }

  // False if there is no such file.
  bool add_file(size_t from, const std::string& folder, const std::string& name) {
    const std::string path = folder + '/' + name;
    struct stat facts {};
    if (stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode) || access(path.c_str(), R_OK) != 0)
      return false;
    const auto [seen, is_new] = seen_.try_emplace({facts.st_dev, facts.st_ino}, sources_.texts.size());
    sources_.past_limit |= facts.st_size > kMostBytes || seen_.size() > kMostFiles;
    if (sources_.past_limit) return true;
    sources_.includes.push_back({from, name, seen->second});
    if (!is_new) return true;
    std::string text;
    if (const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC); file >= 0) {
      text.resize(facts.st_size);
      text.resize(std::max<ssize_t>(read(file, text.data(), text.size()), 0));
      close(file);
    }
    add(std::move(text), path.substr(0, path.rfind('/')));
    return true;
  }

  std::vector<std::string> folders_;
  std::map<std::pair<dev_t, ino_t>, size_t> seen_;
  Sources sources_;
};

}  // namespace

Sources read_sources(const std::string& source, const std::string& options) {
  return SourceReader(source, options).release();
}

uint64_t hash_sources(const Sources& sources) {
  uint64_t hash = kEmptyHash;
  for (const std::string& text : sources.texts) hash = hash_bytes(text, hash);
  return sources.past_limit ? 0 : hash;
}

}  // namespace clbench::layer
