#include "compile/sources.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "support/pattern.hpp"
#include "support/registry.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// The .cl files under a folder, and others that share their last name with an embedded file.
std::set<std::string> kernel_files_in(const std::string& folder) {
  namespace fs = std::filesystem;
  std::set<fs::path> last_names;
  for (const auto& [file, source] : registry().kernels) last_names.insert(fs::path(file).filename());
  std::error_code error;
  std::set<std::string> found;
  for (const auto& entry :
       fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied, error)) {
    const fs::path& path = entry.path();
    std::error_code dangling;  // as an editor's lock file is
    if ((path.extension() == ".cl" || last_names.contains(path.filename())) &&
        entry.is_regular_file(dangling)) {
      found.insert(path.lexically_relative(folder).string());
    }
  }
  if (error) throw UsageError(fmt::format("--kernel-dir: cannot read {}: {}", folder, error.message()));
  return found;
}

// Whether it is a copy of an embedded file, seen from a folder too high or too low.
bool is_misplaced(const std::string& file, const std::string& source) {
  return std::ranges::any_of(registry().kernels, [&](const auto& other) {
    return (file.ends_with("/" + other.first) || other.first.ends_with("/" + file)) &&
           other.second.starts_with(source.substr(0, source.find('\n')));
  });
}

void note_unused(const std::string& file) {
  note(fmt::format("--kernel-dir: {} replaces no kernel and is not used", file));
}

}  // namespace

Sources::Sources(std::string kernel_dir, CaseSources cases)
    : kernel_dir_(std::move(kernel_dir)), cases_(std::move(cases)) {
  for (const auto& [file, source] : registry().kernels) files_[file] = decode(std::string(source));
  read_cases();
  if (!kernel_dir_.empty()) read_folder();
}

void Sources::read_cases() {
  std::set<std::string> read;
  for (const std::string& file : cases_.kernels) {
    if (is_compiled(file)) {  // a stand-in that changes as the file does
      files_[file] = hash_text(read_file(cases_.folder / file));
    } else {
      read_with_headers(cases_.folder, file, read);
    }
  }
  for (const std::string& file : read) {
    if (registry().kernels.contains(file) && Pattern("^(harness|peak|common)/").first_in(file))
      throw UsageError(
          fmt::format("--cases: {} has the name of a kernel file of the harness; rename it", file));
  }
}

const std::string* Sources::find(const std::string& file) const {
  return files_.contains(file) ? &files_.at(file) : nullptr;
}

void Sources::read_folder() {
  const std::set<std::string> found = kernel_files_in(kernel_dir_);
  for (const auto& [file, source] : registry().kernels) read_with_headers(kernel_dir_, file, from_folder_);
  const std::set<std::string> used = from_folder_;

  // Whether a fixture asks for a new kernel is known only later.
  for (const std::string& file : found) {
    if (files_.contains(file) || !file.ends_with(".cl")) continue;
    const std::string source = read_text(std::filesystem::path(kernel_dir_) / file, kMostTextBytes);
    if (used.empty() && is_misplaced(file, source)) refuse_folder();
    if (!without_layout(source).empty()) read_with_headers(kernel_dir_, file, from_folder_);
  }
  if (from_folder_.empty()) refuse_folder();
  std::ranges::set_difference(from_folder_, used, std::inserter(unused_, unused_.end()));
  for (const std::string& file : found) {
    if (!files_.contains(file)) note_unused(file);
  }
}

void Sources::read_with_headers(const std::filesystem::path& folder, const std::string& file,
                                std::set<std::string>& read) {
  scan_includes(file, "", [&](const std::string& name) {
    const auto path = folder / name;
    std::error_code absent;
    const bool is_there = is_regular_file(path, absent) || is_symlink(path, absent);
    if (is_there && read.insert(name).second) files_[name] = read_text(path, kMostTextBytes);
    return find(name);
  });
}

void Sources::refuse_folder() const {
  throw UsageError(
      fmt::format("--kernel-dir: no file in {} replaces a kernel or is asked for; their names are like {}",
                  kernel_dir_, registry().kernels.rbegin()->first));
}

void Sources::require_used() const {
  if (!unused_.empty() && unused_ == from_folder_) refuse_folder();
  for (const std::string& file : unused_) note_unused(file);
}

Unit Sources::unit(const std::string& file, const std::string& options, const Params& params) const {
  if (!files_.contains(file)) {
    throw std::runtime_error(fmt::format("no kernel file {} is embedded{}", file,
                                         kernel_dir_.empty() ? "" : ", or in " + kernel_dir_));
  }
  Unit unit{scan_includes(file, options, std::bind_front(&Sources::find, this)), options};
  for (const std::string& used : unit.kernel_files()) {
    unused_.erase(used);
    if (params.contains(used)) unit.params[used] = params.at(used);
  }
  return unit;
}

std::string Sources::source_hash(const std::string& file) const {
  return files_.contains(file) ? hash_text(without_layout(files_.at(file))) : "";
}

std::map<std::string, std::string> Sources::hashes(const std::string& options) const {
  std::map<std::string, std::string> all;
  for (const auto& [file, source] : files_) {
    std::string text = source;
    for (const SourceFile& header : scan_includes(file, options, std::bind_front(&Sources::find, this))) {
      if (header.on_disk) text += read_text(header.name);
    }
    all[file] = hash_text(text);
  }
  return all;
}

}  // namespace clbench
