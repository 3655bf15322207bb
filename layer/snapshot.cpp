#include "snapshot.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "devices.hpp"

namespace clbench::layer {
namespace {

std::string field(const std::string& key, const std::string& value) { return ",\"" + key + "\":" + value; }
std::string field(const std::string& key, uint64_t value) { return field(key, std::to_string(value)); }

template <class Items, class Describe>
std::string json_list(const Items& items, Describe describe) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ",") + describe(item);
  return "[" + text + "]";
}

std::string json_sizes(const size_t* sizes, size_t count) {
  return json_list(std::span(sizes, sizes == nullptr ? 0 : count),
                   [](size_t size) { return std::to_string(size); });
}

void require(cl_int status) {
  if (status != CL_SUCCESS)
    throw Refusal("the driver gave error " + std::to_string(status) + " while it was saved");
}

template <class T>
T memory_info(cl_mem memory, cl_mem_info which) {
  return info<T>(driver().clGetMemObjectInfo, memory, which);
}

bool is_buffer(cl_mem memory) {
  return memory_info<cl_mem_object_type>(memory, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER;
}

// In pixels. The layers of an array are its last side.
std::vector<size_t> sides_of(cl_mem image) {
  std::vector<size_t> sides;
  for (const cl_image_info which : {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE}) {
    if (const auto side = info<size_t>(driver().clGetImageInfo, image, which)) sides.push_back(side);
  }
  return sides;
}

size_t bytes_of(cl_mem memory) {
  if (is_buffer(memory)) return memory_info<size_t>(memory, CL_MEM_SIZE);
  auto bytes = info<size_t>(driver().clGetImageInfo, memory, CL_IMAGE_ELEMENT_SIZE);
  for (const size_t side : sides_of(memory)) bytes *= side;
  return bytes;
}

// It goes by way of a buffer of our own, since the application may have forbidden the host to read its own.
std::string read_memory(cl_command_queue queue, cl_mem memory) {
  std::string bytes(bytes_of(memory), '\0');
  cl_int status = CL_SUCCESS;
  const std::unique_ptr<_cl_mem, cl_int (*)(cl_mem)> copy(
      driver().clCreateBuffer(memory_info<cl_context>(memory, CL_MEM_CONTEXT), CL_MEM_ALLOC_HOST_PTR,
                              bytes.size(), nullptr, &status),
      driver().clReleaseMemObject);
  require(status);
  if (is_buffer(memory)) {
    require(driver().clEnqueueCopyBuffer(queue, memory, copy.get(), 0, 0, bytes.size(), 0, nullptr, nullptr));
  } else {
    const std::array<size_t, 3> origin{};
    std::vector<size_t> region = sides_of(memory);
    region.resize(3, 1);
    require(driver().clEnqueueCopyImageToBuffer(queue, memory, copy.get(), origin.data(), region.data(), 0, 0,
                                                nullptr, nullptr));
  }
  require(driver().clFinish(queue));
  require(driver().clEnqueueReadBuffer(queue, copy.get(), CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr,
                                       nullptr));
  return bytes;
}

void require_no_pointers(std::string_view bytes) {
  const Locked process;
  if (!process->memory.has_regions()) return;
  for (const void* word = nullptr; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    if (process->memory.is_in_region(word))
      throw Refusal("an argument holds pointers to shared virtual memory");
  }
}

std::string binary_of(cl_program program, cl_device_id device) {
  const auto query = driver().clGetProgramInfo;
  const size_t count = info<cl_uint>(query, program, CL_PROGRAM_NUM_DEVICES);
  std::vector<cl_device_id> devices(count);
  std::vector<size_t> sizes(count);
  require(query(program, CL_PROGRAM_DEVICES, count * sizeof(cl_device_id), devices.data(), nullptr));
  require(query(program, CL_PROGRAM_BINARY_SIZES, count * sizeof(size_t), sizes.data(), nullptr));
  std::vector<std::string> binaries(count);
  std::vector<char*> places(count);
  for (size_t i = 0; i < count; ++i) places[i] = binaries[i].assign(sizes[i], '\0').data();
  require(query(program, CL_PROGRAM_BINARIES, count * sizeof(char*), places.data(), nullptr));
  const size_t place = std::ranges::find(devices, device) - devices.begin();
  if (place == count || sizes[place] == 0)
    throw Refusal("the driver gives neither its source nor its binary");
  return binaries[place];
}

}  // namespace

Snapshot::Snapshot(const Launch& launch, Kernel kernel, cl_device_id device, uint64_t number)
    : launch_(launch),
      kernel_(std::move(kernel)),
      device_(device),
      arguments_(arguments_of(launch.kernel)),
      fields_("\"kernel\":" + json_text(kernel_.name) + field("number", number) +
              field("device", json_text(describe_device(device))) + field("code", kernel_.program->code) +
              field("options", json_text(kernel_.program->options)) +
              field("global", json_sizes(launch.global_size, launch.dimensions)) +
              field("local", json_sizes(launch.local_size, launch.dimensions)) +
              field("offset", json_sizes(launch.offset, launch.dimensions))) {}

void Snapshot::save_before() {
  if (arguments_.reaches_further) throw Refusal("it follows pointers into shared virtual memory");
  if (arguments_.by_index.size() !=
      info<cl_uint>(driver().clGetKernelInfo, launch_.kernel, CL_KERNEL_NUM_ARGS))
    throw Refusal("an argument was set through an unknown extension");
  uint64_t bytes = 0;
  for (const auto& [index, argument] : arguments_.by_index) {
    const std::string which = "argument " + std::to_string(index + 1);
    if (argument.is_address) throw Refusal(which + " is a pointer to shared virtual memory (SVM or USM)");
    require_no_pointers(argument.bytes);
    if (argument.memory == nullptr) continue;
    if (!Locked()->memory.has_object(argument.memory))
      throw Refusal(which + " was released before the launch");
    if (memory_.try_emplace(argument.memory).second) bytes += bytes_of(argument.memory);
  }
  if (bytes > Process::instance().settings.capture_limit)
    throw Refusal("its arrays are past the size limit; --limit=" + std::to_string(((bytes - 1) >> 20) + 1) +
                  "M would take them");
  if (launch_.wait_count > 0) require(driver().clWaitForEvents(launch_.wait_count, launch_.waits));
  require(driver().clFinish(launch_.queue));
  for (auto& [memory, contents] : memory_) contents.before = save_memory(memory);
}

bool Snapshot::save_after() {
  require(driver().clFinish(launch_.queue));
  for (auto& [memory, contents] : memory_) contents.after = save_memory(memory);
  save_program();
  fields_ += field("arguments", json_list(arguments_.by_index, [&](const auto& each) {
                     return describe_argument(each.first, each.second);
                   }));
  return std::ranges::any_of(memory_,
                             [](const auto& each) { return each.second.before != each.second.after; });
}

void Snapshot::refuse(const std::string& reason) {
  memory_.clear();
  program_.clear();
  fields_ += field("refusal", json_text(reason));
}

SavedFile Snapshot::save_memory(cl_mem memory) const {
  const std::string bytes = read_memory(launch_.queue, memory);
  require_no_pointers(bytes);
  return save_bytes(bytes);
}

void Snapshot::save_program() {
  auto* const program = info<cl_program>(driver().clGetKernelInfo, launch_.kernel, CL_KERNEL_PROGRAM);
  const Sources& sources = kernel_.program->sources;
  std::string suffix = ".cl";
  size_t size = 0;
  if (!sources.texts.empty() && !sources.past_limit) {
    for (const std::string& text : sources.texts) program_.push_back(save_bytes(text));
    fields_ += field("includes", json_list(sources.includes, [](const Sources::Include& each) {
                       return "[" + std::to_string(each.from) + "," + json_text(each.name) + "," +
                              std::to_string(each.to) + "]";
                     }));
  } else if (driver().clGetProgramInfo(program, CL_PROGRAM_IL, 0, nullptr, &size) == CL_SUCCESS && size > 1) {
    std::string code(size, '\0');
    require(driver().clGetProgramInfo(program, CL_PROGRAM_IL, size, code.data(), nullptr));
    program_.push_back(save_bytes(code));
    suffix = ".spv";
  } else {
    program_.push_back(save_bytes(binary_of(program, device_)));
    suffix = ".bin";
  }
  fields_ += field("suffix", json_text(suffix)) +
             field("program", json_list(program_, [](const SavedFile& file) { return json_text(*file); }));
}

std::string Snapshot::describe_argument(cl_uint index, const Argument& argument) const {
  const auto query = driver().clGetKernelArgInfo;
  cl_kernel kernel = launch_.kernel;
  std::string text =
      "{\"name\":" + json_text(text_info(query, kernel, index, CL_KERNEL_ARG_NAME)) +
      field("type", json_text(text_info(query, kernel, index, CL_KERNEL_ARG_TYPE_NAME))) +
      field("space", info<cl_uint>(query, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER)) +
      field("access", info<cl_uint>(query, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER)) +
      field("qualifiers", info<cl_bitfield>(query, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER)) +
      field("size", argument.size) + field("value", json_text(argument.bytes));
  if (const auto& sampler = argument.sampler) {
    const std::array<size_t, 3> modes{sampler->addressing, sampler->filter, sampler->normalized};
    text += field("sampler", json_sizes(modes.data(), modes.size()));
  }
  if (argument.memory == nullptr) return text + "}";

  cl_mem root = argument.memory;
  size_t origin = 0;
  while (auto* parent = memory_info<cl_mem>(root, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    origin += memory_info<size_t>(root, CL_MEM_OFFSET);
    root = parent;
  }
  const Contents& contents = memory_.at(argument.memory);
  text += field("before", json_text(*contents.before)) + field("after", json_text(*contents.after)) +
          field("root", reinterpret_cast<uintptr_t>(root)) + field("origin", origin) +
          field("kind", memory_info<cl_mem_object_type>(argument.memory, CL_MEM_TYPE));
  if (is_buffer(argument.memory)) return text + "}";
  const auto format = info<cl_image_format>(driver().clGetImageInfo, argument.memory, CL_IMAGE_FORMAT);
  const std::vector<size_t> sides = sides_of(argument.memory);
  return text + field("sides", json_sizes(sides.data(), sides.size())) +
         field("order", format.image_channel_order) + field("channels", format.image_channel_data_type) + "}";
}

}  // namespace clbench::layer
