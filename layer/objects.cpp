#include "objects.hpp"

#include <iterator>
#include <utility>

namespace clbench::layer {

void Programs::set(cl_program handle, Program program) {
  programs_[handle] = std::make_shared<const Program>(std::move(program));
}

std::shared_ptr<const Program> Programs::get(cl_program handle) const {
  const auto found = programs_.find(handle);
  return found == programs_.end() ? std::make_shared<const Program>() : found->second;
}

void Programs::set_kernel(cl_kernel handle, std::string name, cl_program program) {
  kernels_[handle] = {std::move(name), get(program)};
}

const Kernel* Programs::kernel(cl_kernel handle) const {
  const auto found = kernels_.find(handle);
  return found == kernels_.end() ? nullptr : &found->second;
}

void Memory::add_object(cl_mem handle, uint64_t bytes, cl_mem parent) {
  const Object object{parent == nullptr ? bytes : 0, parent};
  if (!objects_.try_emplace(handle, object).second) return;  // an extension's function called the core's
  held_bytes_ += object.bytes;
  retain(parent);
}

void Memory::retain(cl_mem handle) {
  if (const auto found = objects_.find(handle); found != objects_.end()) ++found->second.references;
}

void Memory::release(cl_mem handle) {
  const auto found = objects_.find(handle);
  if (found == objects_.end() || --found->second.references > 0) return;
  const Object object = found->second;
  objects_.erase(found);
  held_bytes_ -= object.bytes;
  release(object.parent);
}

void Memory::add_region(const void* start, uint64_t bytes) {
  if (regions_.try_emplace(reinterpret_cast<uintptr_t>(start), bytes).second) held_bytes_ += bytes;
}

void Memory::free_region(const void* start) {
  if (const auto region = regions_.extract(reinterpret_cast<uintptr_t>(start)))
    held_bytes_ -= region.mapped();
}

bool Memory::is_in_region(const void* address) const {
  const auto place = reinterpret_cast<uintptr_t>(address);
  const auto after = regions_.upper_bound(place);
  return after != regions_.begin() && place - std::prev(after)->first < std::prev(after)->second;
}

}  // namespace clbench::layer
