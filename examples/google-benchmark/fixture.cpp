// A kernel registered as a parameterised benchmark::Fixture, with clbench's timing, checks and rates.
#include <clbench/benchmark.hpp>

class GatherKernel : public clbench::Fixture {
 public:
  GatherKernel(clbench::Setup& setup, size_t n, size_t stride)
      : in_(setup.input<float>("in", n * stride)),
        out_(setup.output<float>("out", n)),
        kernel_(setup.kernel("gather.cl", "gather")),
        stride_(stride) {}

  [[nodiscard]] clbench::Work work() const override {
    return {.bytes = 2 * static_cast<double>(out_.bytes())};
  }
  void enqueue(clbench::Run& run) override {
    run.launch(kernel_, kernel_.cover(out_.size()), in_, out_, out_.size(), stride_);
  }
  void check() override {
    out_.expect([&](size_t i) { return in_.initial(i * stride_); });
  }

 private:
  clbench::Buffer<float> in_;
  clbench::Buffer<float> out_;
  clbench::Kernel kernel_;
  size_t stride_;
};

class Gather : public clbench::BenchmarkFixture {};

BENCHMARK_DEFINE_F(Gather, plain)(benchmark::State& state) {
  measure<GatherKernel>(state.range(0), state.range(1)).ceiling = "copy";
}
BENCHMARK_REGISTER_F(Gather, plain)->ArgNames({"n", "stride"})->ArgsProduct({{1 << 16, 1 << 20}, {1, 8}});
