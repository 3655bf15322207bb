#include "clbench/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_on_file(const char* verb, const fs::path& path, int error) {
  throw UsageError(fmt::format("cannot {} {}: {}", verb, path.string(), std::strerror(error)));
}

// These two return 0, or the errno of the failure.
int write_all(int descriptor, std::string_view data) {
  while (!data.empty()) {
    const ssize_t written = write(descriptor, data.data(), data.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) data.remove_prefix(static_cast<size_t>(written));
  }
  return 0;
}

int write_directly(const fs::path& path, std::string_view data, int mode) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | mode, 0666);
  if (descriptor < 0) return errno;
  const int error = write_all(descriptor, data);
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

// Renaming over a symbolic link would replace the link and not the file.
fs::path resolve_links(fs::path path) {
  std::error_code error;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, error); ++hops) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

fs::path draft_beside(const fs::path& path) {
  return path.parent_path() / fmt::format(".clbench-{}.tmp", getpid());
}

}  // namespace

std::string read_file(const fs::path& path, size_t most) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_on_file("read", path, errno);
  std::string contents;
  std::array<char, 65536> block{};
  ssize_t count = 0;
  while (contents.size() <= most && (count = read(descriptor, block.data(), block.size())) > 0) {
    contents.append(block.data(), static_cast<size_t>(count));
  }
  const int error = errno;
  close(descriptor);
  if (count < 0) fail_on_file("read", path, error);
  if (contents.size() <= most) return contents;
  throw UsageError(
      fmt::format("cannot read {}: it is larger than the limit of {}", path.string(), format_bytes(most)));
}

std::string read_text(const fs::path& path, size_t most) {
  try {
    return decode(read_file(path, most));
  } catch (const std::system_error& error) {
    fail_on_file("read", path, error.code().value());
  }
}

std::string read_json_text(const fs::path& path) {
  constexpr int kDeepest = 64;
  std::string text = read_text(path, kMostTextBytes);
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size() && depth <= kDeepest; ++at) {
    if (text[at] == '"') in_string = !in_string;
    if (!in_string && (text[at] == '[' || text[at] == '{')) ++depth;
    if (!in_string && (text[at] == ']' || text[at] == '}')) --depth;
    if (text[at] == '\\') ++at;
  }
  if (depth <= kDeepest) return text;
  throw UsageError(
      fmt::format("cannot read {}: it is nested past the limit of {} levels", path.string(), kDeepest));
}

bool is_stream(const fs::path& path) {
  std::error_code error;
  // /dev/stdout may lead to a regular file, which the shell holds open: it must not be replaced.
  const auto name = path.string();
  return fs::is_other(path, error) || name.starts_with("/dev/std") || name.starts_with("/dev/fd/");
}

void require_writable(const fs::path& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) fail_on_file("write", path, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail_on_file("write", path, errno);
  if (is_stream(path)) return;
  const fs::path draft = draft_beside(resolve_links(path));
  const int failure = write_directly(draft, "{}", O_TRUNC);
  fs::remove(draft, error);
  if (failure != 0) fail_on_file("write", path, failure);
}

void write_file(const fs::path& path, std::string_view contents) {
  if (is_stream(path)) {
    if (const int failure = write_directly(path, contents, O_APPEND)) fail_on_file("write", path, failure);
    return;
  }
  const fs::path target = resolve_links(path);
  const fs::path draft = draft_beside(target);
  int failure = write_directly(draft, contents, O_TRUNC);
  if (struct stat old{}; stat(target.c_str(), &old) == 0) chmod(draft.c_str(), old.st_mode);
  if (failure == 0 && rename(draft.c_str(), target.c_str()) != 0) failure = errno;
  if (failure != 0) {
    unlink(draft.c_str());
    fail_on_file("write", path, failure);
  }
}

void write_stdout(std::string_view text) {
  erase_progress();
  if (const int failure = write_all(STDOUT_FILENO, text)) fail_on_file("write", "standard output", failure);
}

fs::path cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/') return cache;
  const char* home = std::getenv("HOME");
  return fs::path(home == nullptr ? "/nonexistent" : home) / ".cache";
}

MemoryFile::MemoryFile() {
  constexpr int kFirstNumber = 100;  // the same in every process, so that a driver's cache can answer
  const int first = memfd_create("kernel", 0);
  descriptor_ = first < 0 ? first : fcntl(first, F_DUPFD, kFirstNumber);
  const int error = errno;
  close(first);
  if (descriptor_ < 0)
    throw std::system_error(error, std::generic_category(), "cannot hold a file in memory");
}

MemoryFile::~MemoryFile() { close(descriptor_); }

void MemoryFile::write(std::string_view text) const {
  if (write_all(descriptor_, text) != 0) throw std::bad_alloc();
}

}  // namespace clbench
