// The device's arithmetic: chains of one instruction, as in kernels/peak/chains.cl.
#pragma once

#include <array>
#include <numeric>
#include <string>
#include <vector>

#include "gemm/tensor_cores.hpp"
#include "peak/forms.hpp"

namespace bench::peak {

inline constexpr size_t kChains = 12;

/// One way to compile an instruction's file.
struct Recipe {
  size_t width;
  std::string defines = {};
  const char* label = "";
};

/// T is the type of the arrays.
template <class T>
struct Instruction {
  const char* file;
  double operations;  ///< in one step of one chain
  std::vector<Recipe> (*recipes)(Setup&);
  /// The sum of the chains that began at `start`, `start` + 1 and so on. It shows any step that was left out.
  T (*result)(T start, size_t steps);
  size_t least_lanes = 1;  ///< that one work-item has, with any of the recipes
  T factor = 1;
};

template <class T>
class Arithmetic : public Fixture {
 public:
  Arithmetic(Setup& setup, Instruction<T> instruction, bool checking)
      : instruction_(instruction), steps_(checking ? 16 : 4096) {
    const Device& device = setup.device();
    const std::vector<Recipe> recipes = instruction.recipes(setup);
    const size_t for_each_unit =
        device.is_cpu() ? kCpuBytes / sizeof(T) / static_cast<size_t>(instruction.operations) : 8192;
    const size_t lanes = instruction.least_lanes * (checking ? 256 : device.compute_units * for_each_unit);
    in_ = setup.input<T>("in", lanes, kStart);
    out_ = setup.output<T>("out", lanes);
    std::vector<Form> forms;
    for (const Recipe& recipe : recipes) forms.push_back(build(setup, recipe));
    best_ = fastest(setup, forms, [this](Run& run, const Form& form) { launch(run, form); });
  }

  [[nodiscard]] Work work() const override {
    const double count = instruction_.operations * static_cast<double>(in_.size() * kChains * steps_);
    return std::is_integral_v<T> ? Work{.items = count, .item_name = "ops"} : Work{.flops = count};
  }
  void enqueue(Run& run) override { launch(run, best_); }
  void check() override {
    std::array<T, 256> results{};
    for (size_t start = 0; start < results.size(); ++start)
      results[start] = instruction_.result(static_cast<T>(start), steps_);
    out_.expect([&](size_t i) { return results[kStart(i)]; });
  }

 private:
  static constexpr Random<uint8_t> kStart{};
  static constexpr size_t kCpuBytes = size_t{128} << 10U;  // of lanes for each core, at one operation a step

  Form build(Setup& setup, const Recipe& recipe) const {
    const auto defines = fmt::format("-DREAL={0} -DVECTOR={0}{1} -DWIDTH={2} -DPEAK_CHAINS={3} {4}",
                                     std::is_integral_v<T> ? "uint" : kRealName<T>,
                                     recipe.width > 1 ? std::to_string(recipe.width) : "", recipe.width,
                                     kChains, recipe.defines);
    const Kernel kernel = setup.kernel(instruction_.file, "multiply_add", defines);
    const size_t items = in_.size() / recipe.width;
    const Grid grid = kernel.cover(items);
    return {kernel, items < grid.local[0] ? Grid{items} : grid, recipe.width, recipe.label};
  }

  void launch(Run& run, const Form& form) const {
    run.launch(form.kernel, form.grid, in_, out_, instruction_.factor, T{1}, steps_);
  }

  Instruction<T> instruction_;
  cl_uint steps_;
  Buffer<T> in_;
  Buffer<T> out_;
  Form best_;
};

/// Where every sixteen steps add `Gain` to each chain.
template <class T, size_t Gain>
T counted(T start, size_t steps) {
  const size_t gain = kChains * (steps / 16 * Gain) + kChains * (kChains - 1) / 2;
  return kChains * start + static_cast<T>(gain);
}

/// Where a step adds `Addend` of the next chain.
template <cl_uint (*Addend)(cl_uint)>
cl_uint replayed(cl_uint start, size_t steps) {
  std::array<cl_uint, kChains> x{};
  std::iota(x.begin(), x.end(), start);
  for (size_t step = 0; step < steps; ++step) {
    for (size_t c = 0; c + 1 < kChains; ++c) x[c] += Addend(x[c + 1]);
    x.back() += Addend(x.front());
  }
  return std::accumulate(x.begin(), x.end(), cl_uint{0});
}

/// Twice the registers' width gives a compiler more to overlap.
inline size_t other_width(size_t native) { return native == 16 ? 8 : 2 * native; }

template <class T>
std::vector<Recipe> real_recipes(Setup& setup) {
  const size_t native = native_width(setup.device(), sizeof(T));
  return {{native, "-DUSE_FMA=1"}, {native, "-DUSE_FMA=0"}, {other_width(native), "-DUSE_FMA=0"}};
}

inline std::vector<Recipe> tensor_recipes(Setup& setup) {
  require_tensor_cores(setup);
  return {{1}};
}

inline std::vector<Recipe> half_recipes(Setup& setup) {
  if (setup.device().nvidia_sm >= 53) return {{2, "", "fma.f16x2"}};
  if (!setup.device().fp16) throw Unsupported("the device has no fp16 (cl_khr_fp16)");
  const size_t native = native_width(setup.device(), sizeof(cl_half), 2);
  return {{native}, {other_width(native)}};
}

inline std::vector<Recipe> int_recipes(Setup& setup) {
  const size_t native = native_width(setup.device(), sizeof(cl_uint));
  return {{native}, {other_width(native)}};
}

inline std::vector<Recipe> dot_recipes(Setup& setup) {
  const Device& device = setup.device();
  if (device.nvidia_sm >= 61) return {{1, "-DINSTRUCTION=DP4A", "dp4a"}};
  const auto is_any = [&](std::initializer_list<const char*> chips) {
    return std::ranges::any_of(chips, [&](const char* chip) { return device.name.starts_with(chip); });
  };
  if (is_any({"gfx906", "gfx908", "gfx90a", "gfx94", "gfx95", "gfx1011", "gfx1012", "gfx103"}))
    return {{1, "-DINSTRUCTION=SDOT4", "sdot4"}};
  if (is_any({"gfx11", "gfx12"})) return {{1, "-DINSTRUCTION=SUDOT4", "sudot4"}};
  std::vector<Recipe> all = {
      {native_width(device, sizeof(cl_uint)), "-DINSTRUCTION=PLAIN", "plain OpenCL C"}};
  const char* const extension = "cl_khr_integer_dot_product";
  if (device.handle.getInfo<CL_DEVICE_EXTENSIONS>().find(extension) != std::string::npos &&
      device.handle.getInfo<CL_DEVICE_VERSION>().starts_with("OpenCL 3")) {
    all.push_back({1, "-DINSTRUCTION=EXTENSION -cl-std=CL3.0", extension});
  }
  return all;
}

inline cl_uint square(cl_uint value) { return value * value; }

inline constexpr cl_uint kWeights = 0x7F81'9D35;  // of both signs, and all odd
inline cl_uint dot_with_weights(cl_uint value) {
  const auto product = [&](unsigned shift) {
    return static_cast<int8_t>(value >> shift) * static_cast<int8_t>(kWeights >> shift);
  };
  return static_cast<cl_uint>(product(0) + product(8) + product(16) + product(24));
}

template <class T>
inline constexpr Instruction<T> kFma = {"peak/fma.cl", 2, real_recipes<T>, counted<T, 16>};
// A warp shares one product of a 16×4 and a 4×8 matrix, which adds 4 to each element.
inline constexpr Instruction<double> kMma = {"peak/mma.cl", 2 * 16 * 8 * 4 / 32.0, tensor_recipes,
                                             counted<double, 64>};
inline constexpr Instruction<float> kHalfFma = {"peak/half.cl", 2, half_recipes, counted<float, 1>, 2};
inline constexpr Instruction<cl_uint> kIntMad = {"peak/int32.cl", 2, int_recipes, replayed<square>};
inline constexpr Instruction<cl_uint> kDot = {"peak/dot.cl", 8, dot_recipes, replayed<dot_with_weights>, 1,
                                              kWeights};

}  // namespace bench::peak
