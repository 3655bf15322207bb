// Uses what the manual of commit 93bcdbe shows of the harness, in the way that it shows it.
#include <clbench/benchmark.hpp>
#include <clbench/clbench.hpp>
#include <clbench/data.hpp>
#include <clbench/host_code.hpp>
#include <clbench/image.hpp>
#include <clbench/timer.hpp>

using clbench::Buffer;
using clbench::Run;
using clbench::Setup;
using clbench::Work;

namespace {

clbench::Kernel kernel_named(Setup& setup, const std::string& name) {
  return setup.kernel("released/kernels.cl", name, "-DREAL=float");
}

class Scale : public clbench::Fixture {
 public:
  Scale(Setup& setup, size_t n)
      : in_(setup.input<float>("in", n)),
        out_(setup.output<float>("out", n)),
        kernel_(kernel_named(setup, "scale")) {
    setup.label("tile " + std::to_string(kernel_.tile("TILE_X")));
    setup.fastest(2, [this](Run& run, size_t) { launch(run); });
  }

  [[nodiscard]] Work work() const override { return {.bytes = 2 * static_cast<double>(in_.bytes())}; }
  void enqueue(Run& run) override { launch(run); }
  void enqueue_reference(Run& run) override { launch(run); }
  void check() override {
    out_.expect([&](size_t i) { return 2 * in_.initial(i); },
                {.tolerance = 1e-6, .relative = 1e-5, .ulps = 2});
    out_.expect_reference();
  }
  [[nodiscard]] Counters own_counters(std::span<const Run::Interval> commands) const override {
    return {{"steps", static_cast<double>(commands.size())}};
  }

 private:
  void launch(Run& run) const {
    const clbench::LocalArray<float> own(kernel_.tile("TILE_GROUP"));
    run.launch(kernel_, kernel_.cover(in_.size()), in_, out_, in_.size(), own);
  }

  Buffer<float> in_;
  Buffer<float> out_;
  clbench::Kernel kernel_;
};

// Sends the numbers of a file to the device and back, with a library's copy between.
class RoundTrip : public clbench::Fixture {
 public:
  explicit RoundTrip(Setup& setup)
      : numbers_(clbench::read_array<float>("numbers.txt")),
        sent_(setup.input<float>(
            "sent", numbers_.size(), [this](size_t i) { return numbers_[i]; }, clbench::Place::pinned)),
        first_(setup.inout<float>("first", numbers_.size())),
        second_(setup.output<float>("second", numbers_.size())),
        back_(setup.output<float>("back", numbers_.size(), clbench::Place::pageable)),
        copies_(setup.queue("copies", true)),
        library_(clbench::library_hash(reinterpret_cast<const void*>(&clEnqueueCopyBuffer))) {}

  [[nodiscard]] Work work() const override {
    return {.bytes = 12, .items = 3, .headline = Work::Rate::items, .flush = false};
  }
  void enqueue(Run& run) override {
    const auto cleared = run.clear(second_);
    const auto sent = run.on(copies_).after({cleared}).named("up").upload(sent_, first_, 0, sent_.size());
    run.after({sent}).vouch(library_, first_, second_).library("copy", [&](cl_command_queue* queue) {
      clEnqueueCopyBuffer(*queue, first_.memory()(), second_.memory()(), 0, 0, first_.bytes(), 0, nullptr,
                          nullptr);
    });
    run.download(second_, back_, 0, back_.size());
  }
  void check() override {
    if (back_.read() != numbers_) throw clbench::WrongResult("other numbers came back");
  }

 private:
  std::vector<float> numbers_;
  Buffer<float> sent_;
  Buffer<float> first_;
  Buffer<float> second_;
  Buffer<float> back_;
  const clbench::Queue& copies_;
  std::string library_;
};

class CopyImage : public clbench::Fixture {
 public:
  explicit CopyImage(Setup& setup)
      : in_(Image::input(setup, "in", kLayout)),
        out_(Image::output(setup, "out", kLayout)),
        edges_(setup, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST),
        kernel_(kernel_named(setup, "copy_image")) {
    if (!setup.device().is_cpu()) throw clbench::Unsupported("this test is for a CPU");
  }

  [[nodiscard]] Work work() const override { return {.items = 35, .item_name = "pixels"}; }
  void enqueue(Run& run) override {
    run.launch(kernel_, kernel_.cover(in_.width(), in_.height()), in_, edges_, out_);
  }
  void check() override {
    out_.expect([&](size_t i) { return in_.initial(i); });
  }

 private:
  using Image = clbench::Image<cl_float4>;
  static constexpr clbench::ImageLayout kLayout{.width = 7, .height = 5};
  Image in_;
  Image out_;
  clbench::Sampler edges_;
  clbench::Kernel kernel_;
};

const clbench::Family kFamily([](clbench::Plan& plan) {
  for (const clbench::Shape& shape : plan.shapes(1, {.core = {{1024}}, .gpu = {{1 << 20}}, .check = {{3}}})) {
    plan.add<Scale>("Released/scale", shape[0]).axis("type", "float").axis("n", shape[0]).ceiling = "copy";
  }
  plan.add<CopyImage>("Released/image").checks_by_itself = false;
  clbench::Case& trip = plan.add<RoundTrip>("Released/trip");
  trip.role = clbench::Case::Role::library;
  trip.host_dependent = trip.includes_host = true;
});

class Registered : public clbench::BenchmarkFixture {};

BENCHMARK_DEFINE_F(Registered, scale)(benchmark::State& state) { measure<Scale>(state.range(0)); }
BENCHMARK_REGISTER_F(Registered, scale)->ArgNames({"n"})->Arg(100);

void own_queue(benchmark::State& state) {
  const cl::Context context(CL_DEVICE_TYPE_CPU);
  const cl::CommandQueue queue(context, CL_QUEUE_PROFILING_ENABLE);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 1 << 16);
  const auto fill = [&](cl_event* event) {
    const cl_uint zero = 0;
    clEnqueueFillBuffer(queue(), buffer(), &zero, sizeof zero, 0, 1 << 16, 0, nullptr, event);
  };
  clbench::DeviceTimer timer(queue(), clbench::DeviceTimer::Cache::warm);
  for ([[maybe_unused]] auto _ : state) {
    state.SetIterationTime(timer.command(fill) + timer.commands([&] { fill(nullptr); }));
  }
}
BENCHMARK(own_queue)->UseManualTime()->Iterations(2);

}  // namespace

int main(int argc, char** argv) {
  benchmark::AddCustomContext("data_set", "synthetic");
  return clbench::main(argc, argv);
}
