// Benchmarks registered with Google Benchmark's macros, in the less common ways, for tests/suite.
#include <clbench/benchmark.hpp>

namespace macros {

// Reads its data through a pointer into the benchmark::Fixture.
class Copy : public clbench::Fixture {
 public:
  Copy(clbench::Setup& setup, const std::vector<float>* data)
      : in_(setup.input<float>("in", data->size(), [data](size_t i) { return data->at(i); })),
        out_(setup.output<float>("out", data->size())),
        kernel_(setup.kernel("probe/copy.cl", "copy")) {}

  [[nodiscard]] clbench::Work work() const override { return {.items = static_cast<double>(in_.size())}; }
  void enqueue(clbench::Run& run) override {
    run.launch(kernel_, kernel_.cover(in_.size()), in_, out_, in_.size());
  }
  void check() override {
    out_.expect([&](size_t i) { return in_.initial(i); });
  }

 private:
  clbench::Buffer<float> in_;
  clbench::Buffer<float> out_;
  clbench::Kernel kernel_;
};

class Loaded : public clbench::BenchmarkFixture {
 protected:
  void SetUp(benchmark::State& state) override { data.assign(state.range(0), 2); }
  void TearDown(benchmark::State&) override { data = {}; }
  std::vector<float> data;
};

BENCHMARK_DEFINE_F(Loaded, sizes)(benchmark::State&) { measure<Copy>(&data).axis("type", "float"); }
BENCHMARK_REGISTER_F(Loaded, sizes)->Arg(10)->Arg(20);

BENCHMARK_DEFINE_F(Loaded, fixed)(benchmark::State&) { measure<Copy>(&data); }
BENCHMARK_REGISTER_F(Loaded, fixed)->Arg(5)->Iterations(7)->Repetitions(2)->Unit(benchmark::kMicrosecond);

BENCHMARK_DEFINE_F(Loaded, refused)(benchmark::State&) { throw clbench::Unsupported("not today"); }
BENCHMARK_REGISTER_F(Loaded, refused)->Arg(1);

// Every iteration claims a nanosecond for each element.
void Linear(benchmark::State& state) {
  for (auto _ : state) state.SetIterationTime(1e-9 * static_cast<double>(state.range(0)));
  state.SetComplexityN(state.range(0));
  state.counters["bytes"] = 3;
}
BENCHMARK(Linear)->Arg(1000)->Arg(4000)->UseManualTime()->Complexity(benchmark::oN)->Name("Linear (a+b)");

void Threaded(benchmark::State& state) {
  for (auto _ : state) benchmark::ClobberMemory();
}
BENCHMARK(Threaded)->Threads(2)->Iterations(50);

void Failing(benchmark::State& state) { state.SkipWithError("no data"); }
BENCHMARK(Failing);

void Throwing(benchmark::State&) { throw std::runtime_error("thrown by the benchmark"); }
BENCHMARK(Throwing);

}  // namespace macros
