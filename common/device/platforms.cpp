// Finds the OpenCL platforms, with those that a container leaves installed but out of reach.
#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/format.h>

#include "clbench/files.hpp"
#include "device/devices.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

constexpr const char* kNvidiaDriver = "libnvidia-opencl.so.1";

bool can_write_in(fs::path folder) {
  std::error_code error;
  folder = fs::absolute(folder, error);
  while (!fs::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
  return fs::is_directory(folder, error) && access(folder.c_str(), W_OK | X_OK) == 0;
}

// PoCL offers no device unless it can write its cache, which a container's user often cannot. This points it
// at a folder of the user's own among the temporary files, and returns what to say if PoCL is installed.
std::string provide_pocl_cache() {
  const char* chosen = std::getenv("POCL_CACHE_DIR");
  const fs::path usual = chosen != nullptr ? chosen : cache_folder() / "pocl";
  if (can_write_in(usual)) return "";

  std::error_code error;
  const fs::path spare = fs::temp_directory_path(error) / fmt::format("clbench-pocl-{}", geteuid());
  mkdir(spare.c_str(), S_IRWXU);
  // PoCL runs the code that it finds there, so nobody else may have made the folder.
  struct stat status {};
  const bool own = !error && lstat(spare.c_str(), &status) == 0 && status.st_uid == geteuid() &&
                   status.st_mode == (S_IFDIR | S_IRWXU);
  if (own) setenv("POCL_CACHE_DIR", spare.c_str(), 1);
  return fmt::format("{} cannot be written, so PoCL's cache {}", usual.string(),
                     own ? "is " + spare.string() : "needs another folder: set POCL_CACHE_DIR");
}

bool loader_is_configured() {
  return std::ranges::any_of(std::array{"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"},
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

std::vector<std::string> registered_drivers() {
  std::vector<std::string> libraries;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator("/etc/OpenCL/vendors", absent)) {
    if (entry.path().extension() == ".icd" && entry.is_regular_file()) {
      libraries.push_back(trim(read_file(entry.path())));
    }
  }
  std::ranges::sort(libraries);
  return libraries;
}

// Containers often have NVIDIA's driver with no .icd file to register it. This points the loader at a new
// folder that has it beside the registered ones, and returns that. A user's own setting is left alone.
fs::path offer_nvidia_driver() try {
  if (loader_is_configured()) return {};
  std::vector<std::string> libraries = registered_drivers();
  const auto is_nvidia = [](const std::string& name) { return name.find("nvidia-opencl") < name.size(); };
  if (std::ranges::any_of(libraries, is_nvidia) || dlopen(kNvidiaDriver, RTLD_LAZY) == nullptr) return {};

  std::string folder = fs::temp_directory_path() / "clbench-icd-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot create " + folder);
  libraries.insert(libraries.begin(), kNvidiaDriver);
  for (size_t i = 0; i < libraries.size(); ++i) {
    write_file(fmt::format("{}/{}.icd", folder, i), libraries[i] + "\n");
  }
  setenv("OCL_ICD_VENDORS", (folder + "/").c_str(), 1);  // some loaders need the slash
  note(
      fmt::format("using NVIDIA's OpenCL driver ({}), which is installed but not registered", kNvidiaDriver));
  return folder;
} catch (const std::exception& error) {
  note(std::string("cannot look for an unregistered NVIDIA driver: ") + error.what());
  return {};
}

}  // namespace

std::vector<cl::Platform> find_platforms() {
  const std::string pocl_remark = provide_pocl_cache();
  const fs::path vendors = offer_nvidia_driver();
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);  // the loader reads its settings only now
  if (std::error_code ignored; !vendors.empty()) {
    unsetenv("OCL_ICD_VENDORS");
    fs::remove_all(vendors, ignored);
  }
  std::vector<cl::Platform> platforms;
  if (status != CL_PLATFORM_NOT_FOUND_KHR) cl::Platform::get(&platforms);
  const auto is_pocl = [](const cl::Platform& platform) {
    return platform.getInfo<CL_PLATFORM_NAME>().starts_with("Portable Computing");
  };
  if (!pocl_remark.empty() && std::ranges::any_of(platforms, is_pocl)) note(pocl_remark);
  return platforms;
}

}  // namespace clbench
