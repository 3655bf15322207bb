#include "device/nvidia_driver.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "clbench/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr const char* kDriverLibrary = "libnvidia-opencl.so.1";

bool loader_is_configured() {
  return std::ranges::any_of(std::array{"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"},
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

std::vector<std::string> registered_drivers() {
  std::vector<std::string> libraries;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator("/etc/OpenCL/vendors", absent)) {
    if (entry.path().extension() == ".icd" && entry.is_regular_file()) {
      libraries.push_back(trim(read_file(entry.path())));
    }
  }
  std::ranges::sort(libraries);
  return libraries;
}

}  // namespace

NvidiaDriver::NvidiaDriver() {
  try {
    offer();
  } catch (const std::exception& error) {
    note(std::string("cannot look for an unregistered NVIDIA driver: ") + error.what());
  }
}

void NvidiaDriver::offer() {
  if (loader_is_configured()) return;
  std::vector<std::string> libraries = registered_drivers();
  const auto is_nvidia = [](const std::string& name) { return name.find("nvidia-opencl") < name.size(); };
  if (std::ranges::any_of(libraries, is_nvidia) || dlopen(kDriverLibrary, RTLD_LAZY) == nullptr) return;

  std::string folder = (std::filesystem::temp_directory_path() / "clbench-icd-XXXXXX").string();
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot create " + folder);
  vendors_ = folder;
  libraries.insert(libraries.begin(), kDriverLibrary);
  for (size_t i = 0; i < libraries.size(); ++i) {
    write_file(vendors_ / fmt::format("{}.icd", i), libraries[i] + "\n");
  }
  setenv("OCL_ICD_VENDORS", (folder + "/").c_str(), 1);  // some loaders need the slash
  note(fmt::format("using NVIDIA's OpenCL driver ({}), which is installed but not registered",
                   kDriverLibrary));
}

NvidiaDriver::~NvidiaDriver() {
  if (vendors_.empty()) return;
  unsetenv("OCL_ICD_VENDORS");
  std::error_code ignored;
  std::filesystem::remove_all(vendors_, ignored);
}

}  // namespace clbench
