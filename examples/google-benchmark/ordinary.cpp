// A benchmark that knows nothing of clbench. Google Benchmark times it, and it shares the table and the file.
#include <numeric>
#include <vector>

#include <benchmark/benchmark.h>

static void HostSum(benchmark::State& state) {
  const std::vector<float> values(state.range(0), 1);
  for (auto _ : state) benchmark::DoNotOptimize(std::accumulate(values.begin(), values.end(), 0.0F));
  state.SetBytesProcessed(state.iterations() * state.range(0) * static_cast<int64_t>(sizeof(float)));
}
BENCHMARK(HostSum)->Arg(1024)->Arg(65536);
