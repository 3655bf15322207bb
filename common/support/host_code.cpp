#include "support/host_code.hpp"

#include <link.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <vector>

#include <fmt/ranges.h>

#include "clbench/host_code.hpp"
#include "support/registry.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

struct LoadedObject {
  std::string path;
  uintptr_t base;
  std::vector<ElfW(Phdr)> segments;
};

std::set<std::string> objects_left_out;

std::vector<LoadedObject> loaded_objects() {
  std::vector<LoadedObject> objects;
  const auto add = [](dl_phdr_info* info, size_t, void* list) {
    const std::string path = info->dlpi_name;
    if (path.starts_with("linux-")) return 0;  // Linux's own vDSO has no file
    static_cast<std::vector<LoadedObject>*>(list)->push_back(
        {path.empty() ? "/proc/self/exe" : path,
         info->dlpi_addr,
         {info->dlpi_phdr, info->dlpi_phdr + info->dlpi_phnum}});
    return 0;
  };
  dl_iterate_phdr(add, &objects);
  return objects;
}

// The bytes that the loader takes from the file. Symbols and debugging information are not among them.
std::string hash_of(const LoadedObject& object) {
  std::ifstream file(object.path, std::ios::binary);
  std::vector<size_t> hashes;
  for (const auto& segment : object.segments) {
    if (segment.p_type != PT_LOAD) continue;
    std::string bytes(segment.p_filesz, '\0');
    file.seekg(static_cast<std::streamoff>(segment.p_offset));
    // What cannot be read must never pass for the same.
    if (!file.read(bytes.data(), std::ssize(bytes))) return std::to_string(std::random_device()());
    const auto blank = [&, start = object.base + segment.p_vaddr](uintptr_t address, size_t size) {
      if (address >= start && address - start + size <= bytes.size()) {
        std::fill_n(bytes.data() + (address - start), size, '\0');
      }
    };
    // The file's header and its notes, which hold the linker's own hash, follow all that is left out.
    if (segment.p_offset == 0) blank(object.base + segment.p_vaddr, sizeof(ElfW(Ehdr)));
    for (const auto& other : object.segments) {
      if (other.p_type == PT_NOTE) blank(object.base + other.p_vaddr, other.p_filesz);
    }
    for (const auto span : registry().embedded_bytes)
      blank(reinterpret_cast<uintptr_t>(span.data()), span.size());
    hashes.push_back(std::hash<std::string>()(bytes));
  }
  return hash_text(fmt::format("{}", hashes));
}

}  // namespace

std::string library_hash(const void* function) {
  for (const LoadedObject& object : loaded_objects()) {
    for (const auto& segment : object.segments) {
      const uintptr_t within = reinterpret_cast<uintptr_t>(function) - object.base - segment.p_vaddr;
      if (segment.p_type == PT_LOAD && within < segment.p_memsz) return hash_of(object);
    }
  }
  throw std::runtime_error("library_hash: no loaded library holds that address");
}

namespace host_code {

std::string id() {
  std::multiset<std::string> hashes;
  for (const LoadedObject& object : loaded_objects()) {
    if (!objects_left_out.contains(object.path)) hashes.insert(hash_of(object));
  }
  return hash_text(fmt::format("{}", fmt::join(hashes, " ")));
}

DriverAtWork::DriverAtWork() {
  for (const LoadedObject& object : loaded_objects()) before_.insert(object.path);
}

DriverAtWork::~DriverAtWork() {
  for (const LoadedObject& object : loaded_objects()) {
    if (!before_.contains(object.path)) objects_left_out.insert(object.path);
  }
}

}  // namespace host_code
}  // namespace clbench
