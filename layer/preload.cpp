// The second way in, for a loader without layers. Under LD_PRELOAD the dynamic linker binds a program's
// calls to our functions. A program that opens the loader at run time gets them from this dlsym().
#include <dlfcn.h>

#include <cstring>

#include "driver.hpp"

namespace clbench::layer {
namespace {

// Swaps in our function only for the one that it forwards to. The loader's own look-ups in a driver pass.
void* look_up(void* handle, const char* symbol) noexcept {
  const cl_icd_dispatch* loader = find_driver();
  void* found = system_dlsym()(handle, symbol);  // last, since it sets dlerror()
  const auto choose = [&](auto ours, auto theirs) -> void* {
    if (theirs != nullptr)
      return found == reinterpret_cast<void*>(theirs) ? reinterpret_cast<void*>(ours) : found;
    // Ours has nothing to forward to, so the search goes on past it. Volatile keeps that call from being a
    // jump.
    void* volatile other = found == reinterpret_cast<void*>(ours) ? system_dlsym()(RTLD_NEXT, symbol) : found;
    return other;
  };
#define CLBENCH_SWAP(name) \
  if (std::strcmp(symbol, #name) == 0) return choose(name, loader == nullptr ? nullptr : loader->name);
  CLBENCH_HOOKS(CLBENCH_SWAP)
  return found;
}

bool is_hook(const char* symbol) {
#define CLBENCH_MATCH(name) || std::strcmp(symbol, #name) == 0
  return symbol[0] == 'c' && symbol[1] == 'l' && (false CLBENCH_HOOKS(CLBENCH_MATCH));  // NOLINT
}

}  // namespace
}  // namespace clbench::layer

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" void* dlsym(void* handle, const char* symbol) noexcept {
  using namespace clbench::layer;
  // RTLD_NEXT and RTLD_DEFAULT depend on who asks. A call in last place compiles to a jump, which leaves
  // the caller's return address for the C library to see.
  const Lookup lookup = handle != RTLD_NEXT && is_hook(symbol) ? look_up : system_dlsym();
  return lookup(handle, symbol);
}
