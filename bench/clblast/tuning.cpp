#include "clblast/tuning.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <set>
#include <sstream>

#include <clbench/files.hpp>
#include <nlohmann/json.hpp>

#include "clblast/calls.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;
using clblast::Precision;

struct Tuned {
  double cost = 0;
  KernelParameters values;
  std::string device;
};

std::map<Precision, std::map<std::string, Tuned>> tuned_kernels;

// The kernel that a tuner's "best_kernel" stands for; empty for one that GEMM does not use.
std::string kernel_tuned_by(const std::string& best_kernel) {
  static const std::map<std::string, std::string> kernels = {{"Xgemm", "Xgemm"},
                                                             {"XgemmDirectTN", "XgemmDirect"},
                                                             {"CopyMatrixFast", "Copy"},
                                                             {"CopyPadMatrix", "Pad"},
                                                             {"TransposeMatrixFast", "Transpose"},
                                                             {"TransposePadMatrix", "Padtranspose"},
                                                             {"XgemmDirect", "XgemmDirect"},
                                                             {"GemmRoutine", "GemmRoutine"}};
  if (best_kernel.ends_with("kernel_selection")) return "GemmRoutine";
  const auto found = kernels.find(best_kernel);
  return found == kernels.end() ? "" : found->second;
}

template <class T>
T number_in(const std::string& text, const std::string& what) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw std::runtime_error(fmt::format("{} is '{}', which is not a valid number", what, text));
  }
  return value;
}

// The tuners write every value as a string; other tools that rewrite their files may not.
std::string field(const nlohmann::json& output, const char* key, const char* fallback = nullptr) {
  if (output.contains(key))
    return output[key].is_string() ? output[key].get<std::string>() : output[key].dump();
  if (fallback == nullptr)
    throw std::runtime_error(fmt::format("it has no \"{}\": is it a CLBlast tuner's output?", key));
  return fallback;
}

void read_tuner_output(const fs::path& path, const clbench::Device* device) {
  const auto output = nlohmann::json::parse(clbench::read_json_text(path));
  // Some of the tuners only measure, and name no winner.
  if (output.contains("kernel_family") && !output.contains("best_kernel")) return;
  const std::string kernel = kernel_tuned_by(field(output, "best_kernel"));
  if (kernel.empty()) return;
  const std::string bits = field(output, "precision");
  if (bits != "32" && bits != "64") return;
  const Precision precision = bits == "32" ? Precision::kSingle : Precision::kDouble;

  // The tuners of one kernel may have run at different sizes.
  Tuned tuned{
      number_in<double>(field(output, "best_time", "0"), "best_time"), {}, field(output, "device", "")};
  for (const char* side : {"arg_m", "arg_n", "arg_k"})
    tuned.cost /= number_in<double>(field(output, side, "1"), side);
  std::istringstream words(field(output, "best_parameters"));
  for (std::string word; words >> word;) {
    const size_t equals = std::min(word.find('='), word.size());
    const std::string name = word.substr(0, equals);
    tuned.values[name] = number_in<size_t>(word.substr(std::min(equals + 1, word.size())), name);
  }
  tuned.values.erase("PRECISION");

  if (device != nullptr) {
    for (const auto& [name, value] : parameters_in_force(*device, kernel, precision)) {
      if (!tuned.values.contains(name)) throw std::runtime_error("best_parameters lacks " + name);
      // CLBlast divides by these.
      const bool is_size = name.ends_with("WG") || name.ends_with("WGD") || name.find("DIM") < name.size() ||
                           name.find("WPT") < name.size() || name.find("VW") < name.size() || name == "KREG";
      if (is_size && tuned.values[name] == 0) throw std::runtime_error(name + " cannot be 0");
    }
  }
  const auto [entry, is_new] = tuned_kernels[precision].try_emplace(kernel, tuned);
  if (!is_new && tuned.cost < entry->second.cost) entry->second = tuned;
}

// Returns the parameters as text, for the result file.
std::string load_tuning(const std::string& path, const clbench::Device* device) {
  if (path.empty()) return "";
  std::set<fs::path> files;
  std::error_code not_a_folder;
  for (const auto& entry : fs::directory_iterator(path, not_a_folder)) {
    if (entry.path().extension() == ".json") files.insert(entry.path());
  }
  if (not_a_folder) files.insert(path);
  for (const fs::path& file : files) {
    try {
      read_tuner_output(file, device);
    } catch (const clbench::UsageError& error) {
      throw clbench::UsageError(fmt::format("--clblast-params: {}", error.what()));
    } catch (const std::exception& error) {
      std::string cause = error.what();
      if (cause.starts_with("[json")) cause.erase(0, cause.find(' ') + 1);
      throw clbench::UsageError(fmt::format("--clblast-params: {}: {}", file.string(), cause));
    }
  }
  if (tuned_kernels.empty()) {
    throw clbench::UsageError(
        fmt::format("--clblast-params: {} holds no tuning of a GEMM kernel with -precision 32 or 64", path));
  }
  ClblastParameters chosen;
  std::string other_device;
  for (const auto& [precision, kernels] : tuned_kernels) {
    for (const auto& [kernel, tuned] : kernels) {
      chosen[precision == Precision::kSingle ? "float " + kernel : kernel] = tuned.values;
      if (device != nullptr && !tuned.device.empty() && tuned.device != device->name)
        other_device = tuned.device;
    }
  }
  if (!other_device.empty())
    fmt::print(stderr, "clbench: --clblast-params: these were tuned on {}\n", other_device);
  return describe_parameters(chosen);
}

const clbench::Flag kParamsFlag("clblast-params", "PATH",
                                "CLBlast tuner output (file or folder) for clblast_tuned", load_tuning);

}  // namespace

bool has_clblast_tuning(Precision precision) { return tuned_kernels.contains(precision); }

ClblastTuning::ClblastTuning(const clbench::Device& device, Precision precision)
    : device_(device.handle()), precision_(precision) {
  if (!has_clblast_tuning(precision)) {
    throw clbench::Unsupported(
        fmt::format("needs --clblast-params, tuned with -precision {}", static_cast<int>(precision)));
  }
  for (const auto& [kernel, tuned] : tuned_kernels.at(precision)) {
    defaults_[kernel] = parameters_in_force(device, kernel, precision);
    require_success(clblast::OverrideParameters(device_, kernel, precision_, tuned.values),
                    "OverrideParameters");
  }
}

ClblastTuning::~ClblastTuning() {
  for (const auto& [kernel, values] : defaults_)
    clblast::OverrideParameters(device_, kernel, precision_, values);
}

}  // namespace bench
