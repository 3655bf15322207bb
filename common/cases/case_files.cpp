#include "cases/case_files.hpp"

#include <algorithm>
#include <climits>

#include "cases/launch.hpp"
#include "clbench/family.hpp"
#include "support/pattern.hpp"
#include "support/registry.hpp"

namespace clbench::cases {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCaseEnding = ".case.toml";

std::set<fs::path> case_files_at(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  std::set<fs::path> found;
  for (fs::recursive_directory_iterator at(path, error), end; !error && at != end; at.increment(error)) {
    const std::string name = at->path().filename();
    if (name.starts_with('.')) at.disable_recursion_pending();
    if (!name.starts_with('.') && name.ends_with(kCaseEnding)) found.insert(at->path());
  }
  if (error) throw UsageError(fmt::format("--cases: cannot read {}: {}", path.string(), error.message()));
  if (found.empty())
    throw UsageError(fmt::format("--cases: no file in {} ends in {}", path.string(), kCaseEnding));
  return found;
}

std::vector<std::string> axes_of(const Entry& root) {
  if (!root["sizes"] && (root["axes"] || root["check_sizes"])) root["sizes"].refuse("this key is missing");
  std::vector<std::string> axes;
  for (const Entry& axis : root["axes"].list()) axes.push_back(axis.text());
  if (axes.empty() && root["sizes"]) axes.emplace_back("n");
  return axes;
}

std::vector<Shape> shapes_in(const Entry& sizes, size_t rank) {
  std::vector<Shape> shapes;
  for (const Entry& size : sizes.list()) {
    Shape& shape = shapes.emplace_back();
    for (const Entry& side : size.list()) shape.push_back(side.count({}));
    if (shape.size() != 1 && shape.size() != rank)
      size.refuse(fmt::format("a shape has one number, or one for each of the {} axes", rank));
  }
  if (sizes && shapes.empty()) sizes.refuse("this list is empty");
  return shapes;
}

std::string ceiling_for(const Entry& root, const Launch& launch) {
  const bool has_doubles = std::ranges::any_of(
      launch.arrays, [](const Array& one) { return one.type.scalar.name == std::string("double"); });
  std::string ceiling = launch.work.bytes > 0 ? "copy" : "";
  if (ceiling.empty() && launch.work.flops > 0) ceiling = has_doubles ? "fp64" : "fp32";
  return root["ceiling"].text_or(ceiling);
}

// It reads all of the launch, so that a mistake shows before anything runs.
void add_cases(const std::shared_ptr<const CaseFile>& file, Plan& plan) {
  const Entry& root = file->root;
  const std::vector<std::string> axes = axes_of(root);
  const Shapes lists{.core = shapes_in(root["sizes"], axes.size()),
                     .check = shapes_in(root["check_sizes"], axes.size())};
  const std::string name =
      root["name"].text_or("Case/" + Pattern(R"((\.case)?\.toml$)").replace(file->name, ""));
  if (Pattern(R"(^$|^/|[\x00-\x1f])").first_in(name))
    root["name"].refuse("a name is one line, such as Family/variant");

  for (const Shape& shape : axes.empty() ? std::vector<Shape>(1) : plan.shapes(axes.size(), lists)) {
    Case& item = plan.cases.emplace_back().rename(name);
    Variables sides;
    for (size_t i = 0; i < axes.size(); ++i)
      item.axis(axes[i], sides[axes[i]] = static_cast<long long>(shape[i]));
    if (root["reference"]) untuned_launch(*file, file->reference_keys(), sides);
    item.ceiling = ceiling_for(root, untuned_launch(*file, root, sides));
    item.file = file->name;
    item.make = [file, sides](Setup& setup) { return make_fixture(setup, *file, sides); };
  }
}

void add_kernel_file(const CaseFile& file, const Entry& keys, CaseSources& sources) {
  std::ignore = keys["kernel"].text();
  if (std::error_code absent; !fs::is_regular_file(sources.folder / file.kernel_file(keys), absent))
    keys["file"].refuse(fmt::format("there is no file {}", (file.folder / keys["file"].text()).string()));
  sources.kernels.insert(file.kernel_file(keys));
}

void add_sources(const CaseFile& file, CaseSources& sources) {
  const Entry& root = file.root;
  if (root["reference"]) add_kernel_file(file, file.reference_keys(), sources);
  add_kernel_file(file, root, sources);
  sources.tunables[file.name].insert(kLocalNames.begin(), kLocalNames.end());
  std::ignore = root["tune"]["local_x"];
  for (const Entry& tunable : root["tune"].items) {
    for (const Entry& value : tunable.list()) {
      const Number number = value.formula({});
      if (!number.is_whole || std::abs(number.value) > INT_MAX)
        value.refuse("only whole numbers within 32 bits can be tuned");
    }
    if (sources.tunables[file.name].contains(tunable.key)) continue;
    if (!Pattern(R"(^[A-Za-z_]\w{0,200}$)").first_in(tunable.key))
      tunable.refuse("this is no name of a macro");
    if (is_compiled(file.kernel_file(root))) tunable.refuse("a compiled program has no macros");
    sources.tunables[file.kernel_file(root)].insert(tunable.key);
  }
}

}  // namespace
}  // namespace clbench::cases

namespace clbench {

CaseSources add_case_files(const std::string& path) {
  using namespace cases;
  std::error_code absent;
  CaseSources sources{fs::is_directory(path, absent) ? fs::path(path) : fs::path(path).parent_path()};
  for (const fs::path& found : case_files_at(path)) {
    const auto file = std::make_shared<const CaseFile>(
        CaseFile{Entry::read(found), found.parent_path(), found.lexically_proximate(sources.folder)});
    if (const Entry format = file->root["format"]; format && format.count({}) != 1)
      format.refuse("this version of clbench reads only format 1; install a newer one");
    file->root.allow({"file", "kernel", "options", "global", "local", "offset", "arguments", "memory",
                      "reference", "axes", "sizes", "check_sizes", "work", "ceiling", "tune", "name", "label",
                      "private", "format"});
    add_sources(*file, sources);
    registry().case_files.emplace_back(std::bind_front(add_cases, file));
  }
  return sources;
}

}  // namespace clbench
