#include "compile/binaries.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "compile/compiled.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clbench {

Binaries::Binaries(std::filesystem::path folder, const Device& device)
    : folder_(std::move(folder)),
      device_(device.handle),
      owner_(fmt::format("{}, driver {}", device.name, device.driver)) {}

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

void Binaries::save(const Unit& unit, const cl::Program& program) const {
  const std::string contents = binary_of(program);
  write_file(path_of(unit), contents);
  write_file(path_of(unit).string() + ".id", fmt::format("{}\n{}\n", hash_text(contents), owner_));
}

cl::Program Binaries::load(const Unit& unit, const cl::Context& context) const {
  const std::string& file = unit.files.front().name;
  const auto path = path_of(unit);
  if (!unit.is_whole()) {
    note(fmt::format(
        "--load-binaries: a macro or an option names a header of {}, so an edit to it is not seen", file));
  }
  if (!std::filesystem::exists(path)) {
    throw UsageError(
        fmt::format("--load-binaries: {} has no binary of {} with this source and these "
                    "options; save one with --dump-binaries and the same flags",
                    folder_.string(), file));
  }
  const std::string contents = read_checked(path);
  try {
    cl::Program program(context, {device_}, {{contents.begin(), contents.end()}});
    program.build({device_}, unit.options.c_str());
    return program;
  } catch (const cl::Error& error) {
    throw UsageError(fmt::format("--load-binaries: {}: {}", file, describe(error)));
  }
}

std::filesystem::path Binaries::path_of(const Unit& unit) const {
  std::string stem = std::filesystem::path(unit.files.front().name).replace_extension();
  std::ranges::replace(stem, '/', '-');
  return folder_ / fmt::format("{}-{}.bin", stem, hash_text(unit.options + "\n" + unit.text()));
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
  if (const std::string owner = trim(id.substr(checksum.size())); owner != owner_) {
    throw refusal(fmt::format("was compiled for {}, not for {}", owner, owner_));
  }
  return contents;
}

}  // namespace clbench
