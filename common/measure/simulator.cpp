#include "measure/simulator.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <deque>
#include <fstream>

#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

using nlohmann::json;

constexpr const char* kSimulatorName = "clbench-simulator";

std::string find_simulator() {
  if (const char* given = std::getenv("CLBENCH_SIMULATOR"); given != nullptr && *given != '\0') {
    if (access(given, X_OK) != 0)
      throw UsageError(fmt::format("CLBENCH_SIMULATOR is {}, which is no program", given));
    return given;
  }
  const char* path = std::getenv("PATH");
  const std::string own = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const std::string& folder : split(own + ":" + (path == nullptr ? "" : path), ':')) {
    if (std::string file = folder + "/" + kSimulatorName; access(file.c_str(), X_OK) == 0) return file;
  }
  throw UsageError(fmt::format(
      "--simulate needs {}, which is built where Oclgrind is installed (liboclgrind-dev in Debian 12 and "
      "Ubuntu 24.04). In clbench's folder, tools/run --simulate=DEVICE installs and builds it. Put it on "
      "the PATH, or name it in CLBENCH_SIMULATOR",
      kSimulatorName));
}

json ask_simulator(std::string program, const json& request) {
  const MemoryFile input;
  const MemoryFile output;
  input.write(request.dump(-1, ' ', false, json::error_handler_t::replace));
  posix_spawn_file_actions_t streams{};
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, input.path().c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, output.path().c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::array<char*, 2> words = {program.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &streams, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw NotSimulated(fmt::format("cannot start {}: {}", program, std::strerror(error)));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  json answer = json::parse(std::ifstream(output.path()), nullptr, false);
  if (WIFSIGNALED(status))
    throw NotSimulated(fmt::format("Oclgrind crashed ({})", strsignal(WTERMSIG(status))));
  if (!answer.is_object())
    throw NotSimulated(fmt::format("{} ended with no answer, and status {}", program, WEXITSTATUS(status)));
  if (answer.contains("error")) throw NotSimulated(answer["error"].get<std::string>());
  return answer;
}

// The arguments of a launch, with a copy of all the memory that they name.
class ArgumentCopies {
 public:
  explicit ArgumentCopies(const cl::CommandQueue& queue) : queue_(queue) {}

  json add(const detail::Argument& argument) {
    using Kind = detail::Argument::Kind;
    const Kind kind = argument.type.kind;
    if (kind == Kind::local) return {{"local", argument.size}};
    if (kind == Kind::sampler) return value(sampler_bits(*static_cast<const cl_sampler*>(argument.value)));
    if (kind == Kind::value)
      return {{"bytes", std::span(static_cast<const uint8_t*>(argument.value), argument.size)}};
    if (kind == Kind::opaque) throw NotSimulated("the harness cannot see into one of its arguments");
    cl_mem handle = argument.value == nullptr ? nullptr : *static_cast<const cl_mem*>(argument.value);
    if (handle == nullptr) return value(size_t{0});
    if (!known_.contains(handle))
      known_[handle] = kind == Kind::image ? copy_image(handle) : copy_buffer(handle);
    return known_[handle];
  }

  json memory = json::array();

 private:
  template <class T>
  static json value(T number) {
    return {{"bytes", std::bit_cast<std::array<uint8_t, sizeof number>>(number)}};
  }

  // As OpenCL C's CLK_ constants combine.
  static cl_uint sampler_bits(cl_sampler handle) {
    const cl::Sampler sampler(handle, true);
    return sampler.getInfo<CL_SAMPLER_NORMALIZED_COORDS>() |
           (sampler.getInfo<CL_SAMPLER_ADDRESSING_MODE>() - CL_ADDRESS_NONE) << 1U |
           (sampler.getInfo<CL_SAMPLER_FILTER_MODE>() == CL_FILTER_LINEAR ? 0x20U : 0x10U);
  }

  size_t keep(std::string_view contents) {
    files_.emplace_back().write(contents);
    memory.push_back({{"path", files_.back().path()}, {"bytes", contents.size()}});
    return memory.size() - 1;
  }

  json copy_buffer(cl_mem handle) {
    const cl::Buffer buffer(handle, true);
    const size_t bytes = buffer.getInfo<CL_MEM_SIZE>();
    void* window = queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, bytes);
    const size_t place = keep({static_cast<const char*>(window), bytes});
    queue_.enqueueUnmapMemObject(buffer, window);
    return {{"memory", place}};
  }

  json copy_image(cl_mem handle) {
    const cl::Image2D image(handle, true);  // any kind answers these
    const size_t width = image.getImageInfo<CL_IMAGE_WIDTH>();
    const size_t height = image.getImageInfo<CL_IMAGE_HEIGHT>();
    const size_t depth = image.getImageInfo<CL_IMAGE_DEPTH>();
    const size_t layers = image.getImageInfo<CL_IMAGE_ARRAY_SIZE>();
    const size_t row_bytes = width * image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
    const std::array<size_t, 3> sides = {width, std::max({height, height == 0 ? layers : 0, size_t{1}}),
                                         std::max({depth, height == 0 ? 0 : layers, size_t{1}})};
    std::string pixels(row_bytes * sides[1] * sides[2], '\0');
    queue_.enqueueReadImage(image, CL_TRUE, {0, 0, 0}, sides, 0, 0, pixels.data());
    const cl_image_format format = image.getImageInfo<CL_IMAGE_FORMAT>();
    return {{"memory", keep(pixels)},
            {"image",
             {format.image_channel_order, format.image_channel_data_type, image.getInfo<CL_MEM_TYPE>(), width,
              std::max<size_t>(height, 1), std::max<size_t>(depth, 1), layers, row_bytes}}};
  }

  const cl::CommandQueue& queue_;
  std::map<cl_mem, json> known_;
  std::deque<MemoryFile> files_;
};

std::array<size_t, 3> three_sides(const cl::NDRange& range, size_t otherwise) {
  std::array<size_t, 3> sides = {otherwise, otherwise, otherwise};
  std::copy_n(range.get(), range.dimensions(), sides.begin());
  return sides;
}

// Where the driver chooses, it is taken to choose the widest of up to 256 work-items that divides the range.
std::array<size_t, 3> group_of(const Grid& grid) {
  if (grid.local.dimensions() != 0) return three_sides(grid.local, 1);
  std::array<size_t, 3> sides = three_sides(grid.global, 1);
  size_t room = 256;
  for (size_t& side : sides) {
    const size_t whole = std::exchange(side, room);
    while (whole % side != 0) --side;
    room /= side;
  }
  return sides;
}

}  // namespace

Simulator::Simulator(const std::string& wanted, const Device& real)
    : program_(find_simulator()), device_(real) {
  json found;
  try {
    found = ask_simulator(program_, {{"find", wanted}});
  } catch (const NotSimulated& error) {
    throw UsageError(fmt::format("--simulate: {}", error.what()));
  }
  gpu_ = found.at("gpu").dump();
  device_.name = device_.board = device_.model = found["gpu"].at("name").get<std::string>() + " (simulated)";
  device_.platform = kSimulatorName;
  device_.driver = found.at("version").get<std::string>();
  device_.id = hash_text(gpu_);
  device_.type = "gpu";
  device_.simulated = true;
  device_.compute_units = found["gpu"].at("units").get<size_t>();
  // What NVIDIA's driver reports. `nvidia_sm` stays 0, so that kernels take the paths that need no PTX.
  device_.max_group = std::min<size_t>(real.max_group, 1024);
  device_.local_memory = std::min<size_t>(real.local_memory, 49152);
  device_.vector_bytes = sizeof(float);
  device_.nvidia_sm = 0;
  device_.fp16 = false;
}

double Simulator::clearing_ns(size_t bytes) const {
  return ask_simulator(program_, {{"gpu", json::parse(gpu_)}, {"clear", bytes}}).at("time_ns");
}

Simulator::Estimate Simulator::estimate(const Unit& unit, const Kernel& kernel, const Grid& grid,
                                        std::span<const detail::Argument> arguments, const Queue& queue,
                                        bool cold) const {
  if (is_compiled(unit.files.front().name)) throw NotSimulated("it has no source");
  ArgumentCopies copies(queue.handle);
  json described = json::array();
  for (const detail::Argument& argument : arguments) described.push_back(copies.add(argument));
  const std::deque<MemoryFile> files(unit.files.size());
  const json answer = ask_simulator(program_, {{"gpu", json::parse(gpu_)},
                                               {"source", unit.source(files)},
                                               {"options", unit.options},
                                               {"kernel", kernel.name()},
                                               {"dimensions", grid.global.dimensions()},
                                               {"offset", three_sides(grid.offset, 0)},
                                               {"global", three_sides(grid.global, 1)},
                                               {"local", group_of(grid)},
                                               {"arguments", described},
                                               {"memory", copies.memory},
                                               {"cold", cold}});
  return {answer.at("time_ns"), answer.at("bound")};
}

}  // namespace clbench
