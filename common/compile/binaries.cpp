#include "compile/binaries.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "support/text.hpp"

namespace clbench {

Binaries::Binaries(std::filesystem::path folder, const Device& device)
    : folder_(std::move(folder)), device_(fmt::format("{}, driver {}", device.name, device.driver)) {}

void Binaries::prepare_to_save() const {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) {
    throw UsageError(fmt::format("--dump-binaries: cannot create {}: {}", folder_.string(), error.message()));
  }
  require_writable(folder_ / "program.bin");
}

void Binaries::prepare_to_load() const {
  std::error_code error;
  size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, error)) {
    if (entry.path().extension() == ".bin" && !read_checked(entry.path()).empty()) ++count;
  }
  if (count == 0) {
    throw UsageError(fmt::format("--load-binaries: {}: {}", folder_.string(),
                                 error ? error.message() : "it holds no binaries"));
  }
}

void Binaries::save(const std::string& file, const std::string& recipe, const Bytes& binary) const {
  const auto path = path_of(file, recipe);
  const std::string contents(binary.begin(), binary.end());
  write_file(path, contents);
  write_file(path.string() + ".id", fmt::format("{}\n{}\n", hash_text(contents), device_));
}

Binaries::Bytes Binaries::load(const std::string& file, const std::string& recipe) const {
  const auto path = path_of(file, recipe);
  if (!std::filesystem::exists(path)) {
    throw UsageError(
        fmt::format("--load-binaries: {} has no binary of {} with this source and these "
                    "options; save one with --dump-binaries and the same flags",
                    folder_.string(), file));
  }
  const std::string contents = read_checked(path);
  return {contents.begin(), contents.end()};
}

std::filesystem::path Binaries::path_of(std::string file, const std::string& recipe) const {
  std::ranges::replace(file, '/', '-');
  return folder_ / fmt::format("{}-{}.bin", file.substr(0, file.rfind('.')), hash_text(recipe));
}

std::string Binaries::read_checked(const std::filesystem::path& path) const {
  const auto refusal = [&](const std::string& why) {
    return UsageError(fmt::format("--load-binaries: {} {}", path.string(), why));
  };
  const std::string id_path = path.string() + ".id";
  if (!std::filesystem::exists(id_path)) throw refusal("has no .id file: --dump-binaries did not save it");
  std::string contents = read_file(path);
  const std::string id = read_text(id_path);
  const std::string checksum = hash_text(contents) + "\n";
  if (!id.starts_with(checksum)) throw refusal("is corrupt: its checksum differs");
  if (const std::string owner = trim(id.substr(checksum.size())); owner != device_) {
    throw refusal(fmt::format("was compiled for {}, not for {}", owner, device_));
  }
  return contents;
}

}  // namespace clbench
