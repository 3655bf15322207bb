#include "capture_files.hpp"

#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdio>

#include "capture.hpp"

namespace clbench::layer {
namespace {

constexpr uint64_t kLimitsInAll = 8;
constexpr uint64_t kSpareBytes = 64 << 20;

std::string path_of(const std::string& name) {
  return Process::instance().settings.capture_folder + "/" + name;
}

// The application must not find the disk full because of us, nor die of SIGXFSZ.
bool has_room(uint64_t bytes) {
  struct statvfs disk {};
  rlimit file{};
  return statvfs(path_of("").c_str(), &disk) == 0 &&
         disk.f_bavail * disk.f_frsize > 2 * bytes + kSpareBytes && getrlimit(RLIMIT_FSIZE, &file) == 0 &&
         bytes <= file.rlim_cur;
}

bool write_file(const std::string& name, std::string_view bytes) {
  std::FILE* file = has_room(bytes.size()) ? std::fopen(path_of(name).c_str(), "wbe") : nullptr;
  if (file == nullptr) return false;
  const bool is_whole = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) == 0 && is_whole) return true;
  unlink(path_of(name).c_str());
  return false;
}

}  // namespace

SavedFile save_bytes(std::string_view bytes) {
  // By size and hash. It needs the lock.
  static auto* const files = new std::map<std::pair<size_t, size_t>, std::weak_ptr<const std::string>>;
  static std::atomic<uint64_t> held_bytes = 0;
  const std::pair key(bytes.size(), std::hash<std::string_view>()(bytes));
  if (const Locked lock; SavedFile known = (*files)[key].lock()) return known;

  if ((held_bytes + bytes.size()) / kLimitsInAll > Process::instance().settings.capture_limit)
    throw Refusal("the launches before it took all the room; name it with --kernel, or raise --limit");
  const std::string name = unique_name();
  if (!write_file(name, bytes)) throw Refusal("the disk has too little room for it");
  held_bytes += bytes.size();
  const auto remove = [size = bytes.size(), owner = getpid()](const std::string* own) {
    if (getpid() == owner) unlink(path_of(*own).c_str());
    held_bytes -= size;
    delete own;
  };
  SavedFile file(new std::string(name), remove);
  const Locked lock;
  (*files)[key] = file;
  return file;
}

std::string unique_name() {
  static std::atomic<uint64_t> count = 0;
  return std::to_string(now_ns()) + "-" + std::to_string(getpid()) + "-" + std::to_string(++count);
}

bool write_record(const std::string& name, std::string_view text) {
  const std::string draft = name + ".part";
  return write_file(draft, text) && std::rename(path_of(draft).c_str(), path_of(name).c_str()) == 0;
}

std::string json_text(std::string_view bytes) {
  std::string text = "\"";
  for (const unsigned char byte : bytes)
    text += {'\\', 'u', '0', '0', "0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  return text + '"';
}

}  // namespace clbench::layer
