// Compiled programs on disk. Each NAME.bin is the driver's own format (PTX text on NVIDIA), and
// NAME.bin.id beside it holds its checksum and device, because drivers crash on a binary that is not theirs.
#include <algorithm>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "compile/compiled.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::string owner_of(const Device& device) {
  return fmt::format("{}, driver {}", device.name, device.driver);
}

std::filesystem::path binary_path(const std::filesystem::path& folder, const Unit& unit) {
  std::string stem = std::filesystem::path(unit.files.front().name).replace_extension();
  std::ranges::replace(stem, '/', '-');
  return folder / fmt::format("{}-{}.bin", stem, hash_text(unit.options + "\n" + unit.text()));
}

std::string read_binary(const std::filesystem::path& path, const Device& device) {
  const auto refusal = [&](const std::string& why) {
    return UsageError(fmt::format("--load-binaries: {} {}", path.string(), why));
  };
  const std::string id_path = path.string() + ".id";
  if (!std::filesystem::exists(id_path)) throw refusal("has no .id file: --dump-binaries did not save it");
  std::string contents = read_file(path);
  const std::string id = read_text(id_path);
  const std::string checksum = hash_text(contents) + "\n";
  if (!id.starts_with(checksum)) throw refusal("is corrupt: its checksum differs");
  if (const std::string owner = trim(id.substr(checksum.size())); owner != owner_of(device)) {
    throw refusal(fmt::format("was compiled for {}, not for {}", owner, owner_of(device)));
  }
  return contents;
}

}  // namespace

void prepare_binaries(const BuildSettings& settings, const Device& device) {
  std::error_code error;
  if (const std::string& folder = settings.dump_binaries; !folder.empty()) {
    std::filesystem::create_directories(folder, error);
    if (error)
      throw UsageError(fmt::format("--dump-binaries: cannot create {}: {}", folder, error.message()));
    require_writable(folder + "/program.bin");
  }
  if (settings.load_binaries.empty()) return;
  size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(settings.load_binaries, error)) {
    if (entry.path().extension() == ".bin" && !read_binary(entry.path(), device).empty()) ++count;
  }
  if (count != 0) return;
  throw UsageError(fmt::format("--load-binaries: {}: {}", settings.load_binaries,
                               error ? error.message() : "it holds no binaries"));
}

void save_binary(const std::string& folder, const Unit& unit, const cl::Program& program,
                 const Device& device) {
  const std::string contents = binary_of(program);
  const std::string path = binary_path(folder, unit);
  write_file(path, contents);
  write_file(path + ".id", fmt::format("{}\n{}\n", hash_text(contents), owner_of(device)));
}

cl::Program load_binary(const std::string& folder, const Unit& unit, const cl::Context& context,
                        const Device& device) {
  const std::string& file = unit.files.front().name;
  const auto path = binary_path(folder, unit);
  if (!unit.is_whole()) {
    note(fmt::format(
        "--load-binaries: a macro or an option names a header of {}, so an edit to it is not seen", file));
  }
  if (!std::filesystem::exists(path)) {
    throw UsageError(
        fmt::format("--load-binaries: {} has no binary of {} with this source and these "
                    "options; save one with --dump-binaries and the same flags",
                    folder, file));
  }
  const std::string contents = read_binary(path, device);
  try {
    cl::Program program(context, {device.handle}, {{contents.begin(), contents.end()}});
    program.build({device.handle}, unit.options.c_str());
    return program;
  } catch (const cl::Error& error) {
    throw UsageError(fmt::format("--load-binaries: {}: {}", file, message_of(error)));
  }
}

}  // namespace clbench
