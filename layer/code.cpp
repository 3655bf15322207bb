#include "code.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

namespace clbench::layer {
namespace {

constexpr off_t kMostBytes = 16 << 20;
constexpr size_t kMostFiles = 256;

void skip_blanks(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
}

// Removes `word` and any blanks before it.
bool take(std::string_view& text, std::string_view word) {
  skip_blanks(text);
  if (!text.starts_with(word)) return false;
  text.remove_prefix(word.size());
  return true;
}

std::string take_until(std::string_view& text, std::string_view ends) {
  const std::string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return std::string(taken);
}

// Each is ready to stand before a file's name.
std::vector<std::string> include_folders(std::string_view options) {
  std::vector<std::string> folders;
  while (!options.empty()) {
    const bool is_folder = take(options, "-I");
    const std::string word = take_until(options, take(options, "\"") ? "\"" : " \t\n");
    if (is_folder) folders.push_back(word + "/");
  }
  folders.emplace_back();
  return folders;
}

class SourceReader {
 public:
  SourceReader(const std::string& source, const std::string& options) : folders_(include_folders(options)) {
    add(source, folders_.front());
  }

  Sources release() { return std::move(sources_); }

 private:
  void add(std::string_view text, const std::string& beside) {
    const size_t from = sources_.texts.size();
    sources_.texts.emplace_back(text);
    take(text, "\xEF\xBB\xBF");
    while (!text.empty()) {
      if (take(text, "#") && take(text, "include") && (take(text, "\"") || take(text, "<"))) {
        const std::string name(text.substr(0, text.find_first_of("\">\n")));
        const auto holds_it = [&](const std::string& folder) { return add_file(from, folder, name); };
        if (!holds_it(name.starts_with('/') ? "" : beside))
          std::ignore = std::ranges::any_of(folders_, holds_it);
      }
      take_until(text, "\r\n");
    }
  }

  // False if there is no such file.
  bool add_file(size_t from, const std::string& folder, const std::string& name) {
    const std::string path = folder + name;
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
    add(text, path.substr(0, path.rfind('/') + 1));
    return true;
  }

  std::vector<std::string> folders_;
  std::map<std::pair<dev_t, ino_t>, size_t> seen_;
  Sources sources_;
};

}  // namespace

uint64_t hash_bytes(std::string_view bytes, uint64_t hash) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;  // FNV-1a
  return hash;
}

Sources read_sources(const std::string& source, const std::string& options) {
  return SourceReader(source, options).release();
}

uint64_t hash_sources(const Sources& sources) {
  uint64_t hash = kEmptyHash;
  for (const std::string& text : sources.texts) hash = hash_bytes(text, hash);
  return sources.past_limit ? 0 : hash;
}

}  // namespace clbench::layer
