#include "device/compiled.hpp"

#include <filesystem>
#include <optional>
#include <regex>
#include <set>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "support/folders.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> include_folders(const std::string& options) {
  std::vector<fs::path> folders = {"."};
  const std::regex flag(R"re((?:^|\s)-I\s*(?:"([^"]*)"|(\S+)))re");
  for (std::sregex_iterator match(options.begin(), options.end(), flag), end; match != end; ++match) {
    folders.emplace_back(match->str(1) + match->str(2));
  }
  return folders;
}

// The source, and every file on disk that one of its #include lines could mean. Nothing if a macro names one.
std::optional<std::string> with_headers(const std::string& source, const std::vector<fs::path>& folders,
                                        std::set<fs::path>& seen) {
  const std::string plain = without_layout(source);
  std::string all = plain.find("__LINE__") == std::string::npos ? plain : source;
  for (const std::string& line : split(plain, '\n')) {
    static const std::regex directive(R"(^(?:#|%:) ?include ?(?:["<]([^">]+))?)");
    std::smatch match;
    if (!std::regex_search(line, match, directive, std::regex_constants::match_continuous)) continue;
    if (!match[1].matched) return std::nullopt;
    for (const fs::path& folder : folders) {
      std::error_code absent;
      const fs::path path = folder / match.str(1);
      if (!fs::is_regular_file(path, absent) || !seen.insert(fs::canonical(path, absent)).second) continue;
      auto beside = folders;
      beside.push_back(path.parent_path());
      const auto header = with_headers(read_file(path), beside, seen);
      if (!header) return std::nullopt;
      all += *header;
    }
  }
  return all;
}

std::string ptx_of(const cl::Program& program) {
  const auto binary = program.getInfo<CL_PROGRAM_BINARIES>().front();
  return without_layout({binary.begin(), binary.end()});
}

}  // namespace

std::string without_layout(const std::string& source) {
  const auto splice = [](std::string text) {
    for (size_t at = 0; (at = text.find("\\\n", at)) != std::string::npos;) text.erase(at, 2);
    return text + '\n';
  };
  const std::string text = splice(source);
  std::string plain;
  std::string line;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = at + 1;
    bool blank = text[at] == ' ' || text[at] == '\t' || text[at] == '\r';
    if (text.compare(at, 2, "//") == 0) {
      blank = true, end = text.find('\n', at);
    } else if (text.compare(at, 2, "/*") == 0) {
      blank = true, end = std::min(text.find("*/", at + 2), text.size() - 3) + 2;
    } else if (text[at] == '"' || text[at] == '\'') {
      while (text[end] != text[at] && text[end] != '\n')
        end += text[end] == '\\' && text[end + 1] != '\n' ? 2 : 1;
      if (text[end] != '\n') ++end;
    }
    if (text[at] == '\n') {
      line = trim(line);
      if (!line.empty() && !line.starts_with("#line ")) plain += line + '\n';
      line.clear();
    } else if (!blank || !line.ends_with(' ')) {
      line += blank ? " " : text.substr(at, end - at);
    }
  }
  return plain;
}

std::string usage_option(const Device& device) { return device.nvidia_sm != 0 ? " -cl-nv-verbose" : ""; }

// NVIDIA's binary is PTX, which the same code always gives. Others, such as PoCL's, hold the names of
// temporary files and take a further compilation to get, so there the source stands in.
std::string code_hash(const cl::Program& program, const Device& device, const std::string& source,
                      const std::string& options) {
  std::optional<std::string> code;
  if (device.nvidia_sm != 0) {
    code = ptx_of(program);
  } else {
    std::set<fs::path> seen;
    code = with_headers(source, include_folders(options), seen);
  }
  if (!code || code->empty() || options.find("-include") != std::string::npos) return "";
  return hash_text(fmt::format("{}\n{}\n{}", device.driver, options, *code));
}

std::string usage_report(const cl::Program& program, const Device& device, const std::string& options) {
  if (usage_option(device).empty()) return "";
  std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle);
  // Macros that lead to the same PTX share an answer in the driver's cache, and so must share a log.
  const std::string flags = std::regex_replace(" " + options, std::regex(R"(\s+-[DI]\s*\S+)"), "");
  const fs::path kept = cache_folder() / "clbench" /
                        (hash_text(device.name + device.driver + flags + ptx_of(program)) + ".log");
  try {
    if (log.find(" registers") == std::string::npos) return read_file(kept);
    std::error_code read_only;
    fs::create_directories(kept.parent_path(), read_only);
    write_file(kept, log);
  } catch (const UsageError&) {  // the row then lacks two figures
  }
  return log;
}

void read_usage(const std::string& report, const std::string& name, Kernel::Code& code) {
  const size_t start = report.find("entry function '" + name + "'");
  if (start == std::string::npos) return;
  const std::string part = report.substr(start, report.find("entry function", start + 1) - start);
  std::smatch match;
  if (std::regex_search(part, match, std::regex(R"(Used (\d+) registers)"))) {
    code.registers = std::stoul(match[1]);
  }
  if (std::regex_search(part, match, std::regex(R"((\d+) bytes spill stores)"))) {
    code.spill_bytes = std::stoul(match[1]);
  }
}

}  // namespace clbench
