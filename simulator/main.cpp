// clbench-simulator answers one request of the harness, which is JSON on its standard input.
//   {"find": DEVICE}            gives {"gpu": ..., "version": ...}
//   {"gpu": ..., "source": ...} gives {"time_ns": ..., "bound": ...} for one launch
//   {"gpu": ..., "clear": BYTES} gives {"time_ns": ...}
// Where it cannot, the answer is {"error": ...}.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <deque>
#include <iostream>

#include <fmt/format.h>
#include <llvm/Config/llvm-config.h>

#include "compile.hpp"
#include "explain.hpp"

namespace simulator {
namespace {

using nlohmann::json;

// Raise this with any change that moves an estimate. Results of different versions are not compared.
constexpr int kModelVersion = 1;

// The answer is written here. The standard output goes nowhere, since a kernel may call printf.
const int kAnswer = dup(STDOUT_FILENO);

[[noreturn]] void answer(const json& reply) {
  const std::string text = reply.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
  _exit(write(kAnswer, text.data(), text.size()) == std::ssize(text) ? 0 : 1);
}

// Takes over when Oclgrind is about to run the launch, and runs the groups of its own choice instead.
class Estimator final : public oclgrind::Plugin {
 public:
  Estimator(const oclgrind::Context& context, const json& request) : Plugin(&context), request_(request) {}

  void kernelBegin(const oclgrind::KernelInvocation* launch) override {
    const Gpu gpu = request_.at("gpu");
    const bool relaxed =
        request_.at("options").get<std::string>().find("-cl-fast-relaxed-math") != std::string::npos;
    const Code code(*launch->getKernel()->getFunction(), gpu, relaxed);
    const Occupancy occupancy = occupancy_of(*launch, code, gpu);
    const Sample sample = take_sample(*launch, code, gpu, occupancy);
    const Estimate result = estimate(sample, occupancy, gpu, request_.at("cold"));
    answer({{"time_ns", result.time_ns}, {"bound", explain(result, sample, occupancy, code, gpu)}});
  }

 private:
  const json& request_;
};

// The harness leaves a buffer's contents in a file that this process inherits.
size_t map_memory(const oclgrind::Context& context, const json& memory) {
  const size_t bytes = memory.at("bytes");
  const int file = open(memory.at("path").get<std::string>().c_str(), O_RDONLY);
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  if (data == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot map an argument");
  return context.getGlobalMemory()->createHostBuffer(bytes, data, CL_MEM_USE_HOST_PTR);
}

void simulate(const json& request) {
  oclgrind::Context context;
  const auto program = compile(context, request.at("source"), request.at("options"), request.at("kernel"));
  // Oclgrind tells only the standard error stream of a function that it lacks, on the second line.
  std::stringstream complaint;
  std::cerr.rdbuf(complaint.rdbuf());
  oclgrind::Kernel* kernel = program->createKernel(request.at("kernel"));
  if (kernel == nullptr) {
    std::string line;
    for (int count = 0; count < 2; ++count) std::getline(complaint >> std::ws, line);
    throw std::runtime_error("Oclgrind cannot run it: " + line);
  }

  std::vector<size_t> addresses;
  for (const json& memory : request.at("memory")) addresses.push_back(map_memory(context, memory));
  std::deque<oclgrind::Image> images;
  unsigned index = 0;
  for (const json& argument : request.at("arguments")) {
    std::vector<unsigned char> bytes = argument.value("bytes", std::vector<unsigned char>());
    if (argument.contains("memory")) {
      size_t word = addresses.at(argument["memory"]);
      if (const json image = argument.value("image", json()); !image.is_null()) {
        images.push_back({word,
                          {image[0], image[1]},
                          {image[2], image[3], image[4], image[5], image[6], image[7], 0, 0, 0, {}}});
        word = reinterpret_cast<size_t>(&images.back());
      }
      bytes.resize(sizeof word);
      std::memcpy(bytes.data(), &word, sizeof word);
    }
    // Oclgrind keeps a vector as so many elements.
    const auto elements = oclgrind::getValueSize(kernel->getFunction()->getArg(index)).second;
    const auto size = static_cast<unsigned>(argument.value("local", bytes.size()));
    const bool whole = argument.contains("local") || size % elements != 0;
    kernel->setArgument(index++, {whole ? size : size / elements, whole ? 1 : elements,
                                  bytes.empty() ? nullptr : bytes.data()});
  }

  Estimator estimator(context, request);
  context.registerPlugin(&estimator);
  const auto range = [&](const char* key) {
    const json& sides = request.at(key);
    return oclgrind::Size3(sides.at(0).get<size_t>(), sides.at(1), sides.at(2));
  };
  oclgrind::KernelInvocation::run(&context, kernel, request.at("dimensions"), range("offset"),
                                  range("global"), range("local"));
}

void find(const std::string& wanted) {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  answer({{"gpu", find_gpu(wanted, {folder / "../share/clbench/results", folder / "recorded"})},
          {"version", fmt::format("model {}, LLVM {}", kModelVersion, LLVM_VERSION_MAJOR)}});
}

}  // namespace
}  // namespace simulator

int main(int argc, char** /*argv*/) {
  if (argc > 1 || isatty(STDIN_FILENO) != 0) {
    std::cerr << "clbench-simulator is started by clbench --simulate=DEVICE, and has no use by itself\n";
    return 2;
  }
  dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
  // The user's settings for Oclgrind must not move an estimate.
  for (const char* setting :
       {"BUILD_OPTIONS", "DATA_RACES", "INST_COUNTS", "INTERACTIVE", "PLUGINS", "UNINITIALIZED"})
    unsetenv(fmt::format("OCLGRIND_{}", setting).c_str());
  setenv("OCLGRIND_QUICK", "1", 1);  // or it lists every group first
  try {
    const auto request = nlohmann::json::parse(std::cin);
    if (request.contains("find")) simulator::find(request["find"]);
    if (request.contains("clear"))
      simulator::answer({{"time_ns", simulator::clearing_ns(request["clear"], request.at("gpu"))}});
    simulator::simulate(request);
  } catch (const oclgrind::FatalError& error) {
    simulator::answer({{"error", fmt::format("Oclgrind cannot run it: {}", error.what())}});
  } catch (const std::exception& error) {
    simulator::answer({{"error", error.what()}});
  }
  return 1;
}
