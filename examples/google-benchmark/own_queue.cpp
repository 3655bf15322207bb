// A Google Benchmark program that keeps its main, context and queue, and takes only the device timing.
#define CL_HPP_TARGET_OPENCL_VERSION 200
#define CL_HPP_ENABLE_EXCEPTIONS
#include <benchmark/benchmark.h>
#include <CL/opencl.hpp>
#include <clbench/timer.hpp>

static void Fill(benchmark::State& state) {
  const size_t n = state.range(0);
  const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
  const cl::CommandQueue queue(context, CL_QUEUE_PROFILING_ENABLE);
  const cl::Buffer out(context, CL_MEM_WRITE_ONLY, n * sizeof(int));
  const cl::Program program(context, "kernel void fill(global int* out) { out[get_global_id(0)] = 1; }");
  program.build();
  cl::Kernel fill(program, "fill");
  fill.setArg(0, out);

  clbench::DeviceTimer timer(queue());
  for (auto _ : state) {
    state.SetIterationTime(timer.command([&](cl_event* event) {
      clEnqueueNDRangeKernel(queue(), fill(), 1, nullptr, &n, nullptr, 0, nullptr, event);
    }));
  }
}
// With manual time the library counts device time alone, so a short kernel would be run for minutes.
BENCHMARK(Fill)->Arg(1 << 20)->UseManualTime()->Iterations(200);

BENCHMARK_MAIN();
