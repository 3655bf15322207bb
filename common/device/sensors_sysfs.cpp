#include <glob.h>

#include <fstream>
#include <vector>

#include "device/sensors.hpp"
#include "support/clock.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> matching(const fs::path& folder, const char* pattern) {
  glob_t found{};
  glob((folder / pattern).c_str(), GLOB_BRACE, nullptr, &found);
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

// Of the first file that can be read.
std::optional<double> number_in(const std::vector<fs::path>& files, double scale) {
  for (const fs::path& file : files) {
    if (uint64_t value = 0; std::ifstream(file) >> value) return static_cast<double>(value) * scale;
  }
  return std::nullopt;
}

// The files of Linux's amdgpu, i915 and xe drivers. amdgpu has no file for its reasons to throttle.
class Sysfs {
 public:
  explicit Sysfs(const fs::path& folder)
      : hertz_(matching(folder, "hwmon/*/freq1_input")),
        megahertz_(matching(folder, "{drm/card*/gt_act_freq_mhz,tile0/gt0/freq0/act_freq}")),
        microwatts_(matching(folder, "hwmon/*/power1_{input,average}")),
        microjoules_(matching(folder, "hwmon/*/energy[12]_input")),
        reasons_(matching(folder, "{drm/card*/gt/gt0/throttle_,tile0/gt0/freq0/throttle/}reason_*")) {}

  [[nodiscard]] bool has_any() const {
    return !hertz_.empty() || !megahertz_.empty() || !microwatts_.empty();
  }

  Reading operator()() {
    Reading reading{hertz_.empty() ? number_in(megahertz_, 1) : number_in(hertz_, 1e-6),
                    microwatts_.empty() ? power_since_last() : number_in(microwatts_, 1e-6)};
    if (reading.clock_mhz == 0) reading.clock_mhz.reset();  // asleep
    if (!reasons_.empty()) reading.throttle.emplace();
    for (const fs::path& file : reasons_) {
      const std::string name = file.filename();
      const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
      if (has("status") || number_in({file}, 1) != 1) continue;
      reading.throttle->insert(has("_pl")                                  ? "power"
                               : has("therm") || has("hot") || has("ratl") ? "thermal"
                                                                           : "hardware");
    }
    return reading;
  }

 private:
  std::optional<double> power_since_last() {
    const auto before = std::exchange(joules_, number_in(microjoules_, 1e-6));
    const int64_t before_ns = std::exchange(read_ns_, now_ns());
    if (!before || !joules_ || *joules_ <= *before) return std::nullopt;
    return (*joules_ - *before) * 1e9 / static_cast<double>(read_ns_ - before_ns);
  }

  std::vector<fs::path> hertz_;
  std::vector<fs::path> megahertz_;
  std::vector<fs::path> microwatts_;
  std::vector<fs::path> microjoules_;
  std::vector<fs::path> reasons_;
  std::optional<double> joules_;
  int64_t read_ns_ = 0;
};

}  // namespace

Sensors sysfs_sensors(const fs::path& folder) {
  const Sysfs sensors(folder);
  return sensors.has_any() ? sensors : Sensors();
}

}  // namespace clbench
