#include "driver.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <tuple>
#include <vector>

namespace clbench::layer {
namespace {

std::atomic<const cl_icd_dispatch*> below = nullptr;

// The library that holds `function`. It now stays loaded, since the layer still calls it at exit.
void* pin(const void* function) {
  Dl_info place{};
  if (dladdr(function, &place) == 0) return nullptr;
  return dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void publish(std::unique_ptr<cl_icd_dispatch> table) {
  const cl_icd_dispatch* none = nullptr;
  if (below.compare_exchange_strong(none, table.get())) std::ignore = table.release();
}

// RTLD_NEXT would miss a loader that came with a plug-in or a Python module. Drivers are loaded after it.
void* find_loader() {
  std::vector<std::string> libraries;
  const auto add = [](dl_phdr_info* library, size_t, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &libraries);
  for (const std::string& path : libraries) {
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    const void* function = system_dlsym()(library, "clGetPlatformIDs");
    dlclose(library);
    if (void* loader = function == nullptr ? nullptr : pin(function)) return loader;
  }
  return nullptr;
}

}  // namespace

Lookup system_dlsym() {
  // This may run before any constructor, so it takes no lock.
  static std::atomic<void*> found = nullptr;
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5"}) {
    if (found == nullptr) found = dlvsym(RTLD_NEXT, "dlsym", version);
  }
  return reinterpret_cast<Lookup>(found.load());
}

void set_driver(const cl_icd_dispatch& table, size_t entries) {
  auto copy = std::make_unique<cl_icd_dispatch>();
  std::memcpy(copy.get(), &table, std::min(sizeof table, entries * sizeof(void*)));
  pin(reinterpret_cast<const void*>(copy->clFinish));
  publish(std::move(copy));
}

const cl_icd_dispatch* find_driver() {
  if (const cl_icd_dispatch* table = below) return table;
  if (void* loader = find_loader()) {
    auto table = std::make_unique<cl_icd_dispatch>();
#define CLBENCH_FIND(name) \
  table->name = reinterpret_cast<decltype(table->name)>(system_dlsym()(loader, #name));
    CLBENCH_HOOKS(CLBENCH_FIND)
    CLBENCH_CALLS(CLBENCH_FIND)
    publish(std::move(table));
  }
  return below;
}

}  // namespace clbench::layer
