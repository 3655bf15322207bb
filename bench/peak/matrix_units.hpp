// The matrix units' rate on halves and on bytes, by kernels/peak/matrix.cl.
#pragma once

#include <type_traits>

#include "peak/forms.hpp"

namespace bench::peak {

/// T is the type of the sums: float for halves, and cl_int for bytes.
template <class T>
class MatrixUnits : public Fixture {
 public:
  MatrixUnits(Setup& setup, bool checking) : steps_(checking ? 16 : 1024) {
    const Device& device = setup.device();
    if (device.nvidia_sm < 80) throw Unsupported("needs mma.sync (NVIDIA's compute capability 8.0 or later)");
    const std::string defines = fmt::format("-DHALVES={:d}", kHalves);
    try {
      const bool hopper = device.nvidia_sm == 90;
      kernel_ = setup.kernel("peak/matrix.cl", "multiply_add", hopper ? defines + " -DPATCH_PTX" : defines);
      setup.label(hopper ? "wgmma" : "mma.sync");
    } catch (const PatchRefused& refusal) {
      kernel_ = setup.kernel("peak/matrix.cl", "multiply_add", defines);
      setup.label(fmt::format("fallback: mma.sync, since {}", refusal.what()));
    }
    grid_ = kernel_.groups(checking ? 2 : 8 * device.compute_units);
    in_ = setup.input<T>("in", grid_.global[0], kStart);
    out_ = setup.output<T>("out", in_.size());
  }

  [[nodiscard]] Work work() const override {
    const auto count = static_cast<double>(2 * in_.size() * kSums * kDepth * steps_);
    return kHalves ? Work{.flops = count} : Work{.items = count, .item_name = "ops"};
  }

  void enqueue(Run& run) override {
    run.launch(kernel_, grid_, in_, out_, cl_uint{kHalves ? 0x3C00'3C00U : 0x0101'0101U}, steps_);
  }

  // Every total stays under 2²⁴, so floats are exact too, and a step that was left out shows.
  void check() override {
    out_.expect([&](size_t i) {
      const size_t total = kSums * (kStart(i) + kDepth * steps_) + kSums * (kSums - 1) / 2;
      return static_cast<T>(total);
    });
  }

 private:
  static constexpr bool kHalves = std::is_same_v<T, float>;
  static constexpr size_t kSums = 128;                 // that a work-item holds
  static constexpr size_t kDepth = kHalves ? 16 : 32;  // of a step
  static constexpr Random<uint8_t> kStart{};

  cl_uint steps_;
  Kernel kernel_;
  Grid grid_;
  Buffer<T> in_;
  Buffer<T> out_;
};

}  // namespace bench::peak
