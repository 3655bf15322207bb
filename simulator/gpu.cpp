#include "gpu.hpp"

#include <cmath>
#include <fstream>
#include <map>
#include <set>

#include <fmt/ranges.h>

namespace simulator {
namespace {

namespace fs = std::filesystem;
using Curve = std::map<double, double>;  // by the bytes that were read

// The size at which a curve of latency passes the middle between two levels.
double knee(const Curve& curve, double low, double high) {
  auto before = curve.begin();
  for (auto after = std::next(before); after != curve.end(); before = after++) {
    if (after->second > (low + high) / 2) return std::sqrt(before->first * after->first);
  }
  return before->first;
}

Gpu read_gpu(const nlohmann::json& result) {
  const nlohmann::json& context = result.at("context");
  if (context.value("device_type", "") != "gpu" || context.contains("simulated"))
    throw std::runtime_error("it was not measured on a GPU");
  Gpu gpu{.name = context.at("device")};
  Curve latency;
  Curve bandwidth;
  std::map<std::string, double> peaks;
  for (const auto& row : result.at("benchmarks")) {
    if (row.value("family", "") != "Peak" || !row.contains("quantiles_ns")) continue;
    const std::string variant = row.at("variant");
    if (variant == "latency") latency[row.at("axes").at("bytes")] = row.at("latency_ns");
    if (variant == "read") bandwidth[row.at("axes").at("bytes")] = row.at("GB/s");
    if (variant == "launch") peaks[variant] = row.at("quantiles_ns").at(2);
    if (row.contains("defines_ceiling")) peaks[variant] = row.at(row.at("headline").get<std::string>());
    gpu.cycles_per_ns = std::max(gpu.cycles_per_ns, row.value("clock_mhz", 0.0) / 1000);
  }
  for (const char* needed : {"copy", "fp32", "int32", "launch"}) {
    if (!peaks.contains(needed)) throw std::runtime_error(fmt::format("it has no row of Peak/{}", needed));
  }
  if (latency.size() < 3 || bandwidth.size() < 3)
    throw std::runtime_error("it lacks the curves of Peak/read and Peak/latency");
  if (gpu.cycles_per_ns == 0) throw std::runtime_error("its rows have no clock_mhz");

  const double clock = gpu.cycles_per_ns;
  // A unit's 64 lanes for integers do 128 operations in a cycle, and units come in pairs.
  gpu.units = 2 * std::round(peaks["int32"] / 1e9 / clock / 128 / 2);
  gpu.launch = peaks["launch"] * clock;
  gpu.fp64_share = peaks["fp64"] / peaks["fp32"];
  gpu.memory_rate = peaks["copy"] / clock;
  const double near = latency.begin()->second;
  const double far = latency.rbegin()->second;
  const auto [in_l2, middle] = *latency.lower_bound(std::min(latency.rbegin()->first, 1048576.0));
  gpu.l1_latency = near * clock;
  gpu.l2_latency = middle * clock;
  gpu.memory_latency = far * clock;
  gpu.l1_bytes = 2 * knee(latency, near, middle);  // the curve bends early, since the sets fill unevenly
  gpu.l2_bytes = knee(latency, middle, far);
  // The largest size that fits gets the least help from the first level.
  gpu.l2_rate =
      std::prev(bandwidth.upper_bound(std::max(gpu.l2_bytes, bandwidth.begin()->first)))->second / clock;
  return gpu;
}

Gpu read_gpu_file(const fs::path& file) {
  try {
    return read_gpu(nlohmann::json::parse(std::ifstream(file)));
  } catch (const nlohmann::json::exception&) {
    throw std::runtime_error("it is not a result file of clbench");
  }
}

}  // namespace

Gpu find_gpu(const std::string& wanted, const std::vector<fs::path>& shelves) {
  if (fs::is_regular_file(wanted)) {
    try {
      return read_gpu_file(wanted);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(
          fmt::format("{} does not describe a GPU: {}. On that GPU, run clbench --benchmark_filter=Peak "
                      "--benchmark_out=FILE",
                      wanted, error.what()));
    }
  }
  std::string part = wanted;
  for (char& letter : part) letter = letter == ' ' ? '-' : static_cast<char>(std::tolower(letter));
  std::map<std::string, std::set<fs::path>> files;  // by the device's folder
  if (const auto shelf = std::ranges::find_if(shelves, [](auto path) { return fs::exists(path); });
      shelf != shelves.end()) {
    for (const fs::path& path : fs::recursive_directory_iterator(*shelf)) {
      if (path.extension() == ".json") files[*path.lexically_relative(*shelf).begin()].insert(path);
    }
  }
  const auto first_usable = [](const std::set<fs::path>& paths) -> std::optional<Gpu> {
    for (const fs::path& path : paths) {
      try {
        return read_gpu_file(path);
      } catch (const std::runtime_error&) {  // a vendor's rows, or a part of the suite
      }
    }
    return {};
  };
  std::vector<Gpu> matches;
  for (const auto& [folder, paths] : files) {
    if (folder.find(part) == std::string::npos) continue;
    if (const auto gpu = first_usable(paths)) matches.push_back(*gpu);
  }
  if (matches.size() == 1) return matches.front();
  std::vector<std::string> known;
  for (const auto& [folder, paths] : files) {
    if (first_usable(paths)) known.push_back(folder);
  }
  throw std::runtime_error(fmt::format("'{}' is no file, and names {} of the recorded GPUs: {}", wanted,
                                       matches.empty() ? "none" : "several", fmt::join(known, ", ")));
}

}  // namespace simulator
