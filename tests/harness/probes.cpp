// Benchmarks that each bring out one behaviour of the harness, for the tests in tests/suite.
#include <chrono>
#include <cstdio>
#include <thread>

#include <clbench/clbench.hpp>
#include <clbench/overlap.hpp>

namespace probes {
namespace {

using namespace clbench;

constexpr size_t kCount = 1000;

class Copy : public Fixture {
 public:
  Copy(Setup& setup, size_t count, const char* file = "probe/copy.cl", const char* name = "copy")
      : in_(setup.input<float>("in", count)),
        out_(setup.output<float>("out", count)),
        kernel_(setup.kernel(file, name)) {}

  [[nodiscard]] Work work() const override { return {.bytes = 2.0 * static_cast<double>(in_.bytes())}; }
  void enqueue(Run& run) override { launch(run, kernel_); }
  void check() override { out_.expect(Random<float>::named("in")); }

 protected:
  void launch(Run& run, const Kernel& kernel) {
    run.launch(kernel, kernel.cover(in_.size()), in_, out_, in_.size());
  }

 private:
  Buffer<float> in_;
  Buffer<float> out_;
  Kernel kernel_;
};

// Compares within a tolerance, and counts flops.
class Twice : public Fixture {
 public:
  explicit Twice(Setup& setup)
      : data_(setup.inout<float>("data", kCount)), kernel_(setup.kernel("probe/twice.cl", "twice")) {
    setup.label(fmt::format("tile {}", kernel_.tile("TILE_X")));
  }

  [[nodiscard]] Work work() const override { return {.flops = kCount}; }
  void enqueue(Run& run) override { run.launch(kernel_, kernel_.cover(kCount), data_, kCount); }
  void check() override {
    data_.expect([&](size_t i) { return 2 * data_.initial(i); }, {.tolerance = 1e-3});
  }

 private:
  Buffer<float> data_;
  Kernel kernel_;
};

// Claims any amount of work.
class Claim : public Copy {
 public:
  Claim(Setup& setup, Work work) : Copy(setup, kCount), work_(work) {}
  [[nodiscard]] Work work() const override { return work_; }

 private:
  Work work_;
};

// Two launches with a pause of the host between them, in the open or inside a library call.
class Pause : public Copy {
 public:
  Pause(Setup& setup, int milliseconds, bool library)
      : Copy(setup, kCount), queue_(setup.main_queue()), pause_(milliseconds), library_(library) {}

  void enqueue(Run& run) override {
    if (library_) {
      Run hidden(queue_);
      run.library("library", [&](cl_command_queue*) { launch_twice(hidden); });
    } else {
      launch_twice(run);
    }
  }

 private:
  void launch_twice(Run& run) {
    Copy::enqueue(run);
    queue_.handle.flush();
    std::this_thread::sleep_for(pause_);
    Copy::enqueue(run);
  }

  const Queue& queue_;
  std::chrono::milliseconds pause_;
  bool library_;
};

// A library that does its work on a queue of its own, and waits for it.
class Elsewhere : public Copy {
 public:
  explicit Elsewhere(Setup& setup) : Copy(setup, kCount), own_(setup.queue("the library's", true)) {}

  void enqueue(Run& run) override {
    run.library("library", [&](cl_command_queue*) {
      Run hidden(own_, {});
      Copy::enqueue(hidden);
      own_.handle.finish();
      std::this_thread::sleep_for(std::chrono::milliseconds(8));
    });
  }

 private:
  const Queue& own_;
};

// Besides its launch, it enqueues a copy with plain OpenCL.
class Plain : public Copy {
 public:
  Plain(Setup& setup, std::string where)
      : Copy(setup, kCount),
        where_(std::move(where)),
        spare_(setup.output<float>("spare", 2 * kCount)),
        queue_(setup.main_queue().handle) {
    const auto context = queue_.getInfo<CL_QUEUE_CONTEXT>();
    if (where_ == "aside") queue_ = setup.queue("aside", true).handle;
    if (where_ == "unprofiled") queue_ = cl::CommandQueue(context, setup.device().handle);
  }

  void enqueue(Run& run) override {
    const auto copy = [&](cl::Event* event = nullptr) {
      queue_.enqueueCopyBuffer(spare_.memory(), spare_.memory(), 0, 4 * kCount, 4 * kCount, nullptr, event);
    };
    if (where_ == "before" || where_ == "aside" || where_ == "unprofiled") copy();
    if (where_ == "thread") std::thread([&] { copy(); }).join();
    if (where_ == "inside") run.enqueue("two", [&](auto, auto, cl::Event* event) { copy(), copy(event); });
    Copy::enqueue(run);
    if (where_ == "after") copy();
    if (where_ == "mapped") {
      void* window = queue_.enqueueMapBuffer(spare_.memory(), CL_TRUE, CL_MAP_READ, 0, kCount);
      queue_.enqueueUnmapMemObject(spare_.memory(), window);
    }
  }

 private:
  std::string where_;
  Buffer<float> spare_;
  cl::CommandQueue queue_;
};

// One run in every `period` has nine more launches.
class Uneven : public Copy {
 public:
  Uneven(Setup& setup, int period) : Copy(setup, kCount), period_(period) {}
  void enqueue(Run& run) override {
    for (int left = ++made_ % period_ == 0 ? 10 : 1; left > 0; --left) Copy::enqueue(run);
  }

 private:
  int period_;
  int made_ = 0;
};

// Fails once the process has made `runs` runs of it.
class WearOut : public Copy {
 public:
  WearOut(Setup& setup, int runs) : Copy(setup, kCount), runs_(runs) {}

  void enqueue(Run& run) override {
    static int made = 0;
    if (++made > runs_) throw std::runtime_error("worn out");
    Copy::enqueue(run);
  }

 private:
  int runs_;
};

// Holds the program until stdin ends, so that a test can act between two rows.
class Gate : public Copy {
 public:
  explicit Gate(Setup& setup) : Copy(setup, kCount) {
    while (std::getchar() != EOF) {
    }
  }
};

class Refuse : public Copy {
 public:
  explicit Refuse(Setup& setup) : Copy(setup, kCount) { throw Unsupported("needs a \"quantum\", unit"); }
};

// Counts items, gives only that rate, and has counters of its own.
class Count : public Copy {
 public:
  explicit Count(Setup& setup) : Copy(setup, kCount) {}
  [[nodiscard]] Work work() const override {
    return {.bytes = 8 * kCount, .items = kCount, .headline = Work::Rate::items, .flush = true};
  }
  [[nodiscard]] Counters own_counters(std::span<const Run::Interval> commands) const override {
    Counters counters = overlap_counters(commands);
    counters["length"] = static_cast<double>(commands.front().end_ns - commands.front().start_ns);
    return counters;
  }
};

class Unchecked : public Copy {
 public:
  explicit Unchecked(Setup& setup) : Copy(setup, kCount) {}
  void check() override {}
};

// Run number `bad`, and with `for_good` every later one, launches `kernel` in place of the copy.
class Lapse : public Copy {
 public:
  Lapse(Setup& setup, size_t count, const char* kernel, int bad, bool for_good)
      : Copy(setup, count), other_(setup.kernel("probe/faults.cl", kernel)), bad_(bad), for_good_(for_good) {}

  void enqueue(Run& run) override {
    ++made_;
    made_ == bad_ || (for_good_ && made_ > bad_) ? launch(run, other_) : Copy::enqueue(run);
  }

 private:
  Kernel other_;
  int bad_;
  bool for_good_;
  int made_ = 0;
};

const Flag kFlavour("probe-flavour", "NAME", "A flag of a family's own",
                    [](const std::string& value, const Device*) {
                      if (value == "sour") throw UsageError("--probe-flavour: sour is not on offer");
                      return value;
                    });

const Family kFamily([](Plan& plan) {
  const Shapes lists = {.core = {{kCount}}, .gpu = {{2000}}, .full = {{3000}}, .check = {{1}, {77}}};
  for (const Shape& shape : plan.shapes(1, lists))
    plan.add<Copy>(fmt::format("Copy/n:{}", shape[0]), shape[0]);
  plan.add<Twice>("Twice");

  plan.add<Claim>("Claim/ceiling", Work{.bytes = 1e6}).defines_ceiling = "probe";
  plan.add<Claim>("Claim/half", Work{.bytes = 0.5e6}).ceiling = "probe";
  plan.add<Claim>("Claim/tenfold", Work{.bytes = 10e6}).ceiling = "probe";
  plan.add<Claim>("Growing", Work{.bytes = 1e6}).axis("n", 1).ceiling = "probe";
  plan.add<Claim>("Growing", Work{.bytes = 0.9e12}).axis("n", 2).ceiling = "probe";
  plan.add<Claim>("Long", Work{.bytes = 1.1e12}).ceiling = "probe";

  plan.add<Pause>("Pause/short", 5, false);
  plan.add<Pause>("Pause/long", 150, false);
  plan.add<Pause>("Pause/library", 150, true);
  plan.add<Pause>("Pause/meant", 150, false).includes_host = true;

  plan.add<Count>("Count/items").axis("type", "float").axis("n", kCount);
  plan.add<Claim>("Named", Work{.bytes = 8000, .items = 3000, .item_name = "hashes"});
  plan.add<Unchecked>("Unchecked");
  // Small arrays are audited on the host, and large ones on the device.
  for (const size_t count : {kCount, size_t{300'001}}) {
    plan.add<Lapse>("Lapse/idle", count, "idle", 30, true).axis("n", count);
    plan.add<Lapse>("Lapse/scribble", count, "scribble", 30, false).axis("n", count);
    plan.add<Lapse>("Lapse/stray", count, "stray", 30, false).axis("n", count);
  }

  plan.add<Elsewhere>("Elsewhere");
  for (const std::string where : {"before", "after", "inside", "thread", "aside", "mapped", "unprofiled"})
    plan.add<Plain>("Plain/" + where, where);
  plan.add<Uneven>("Uneven/often", 3);
  plan.add<Uneven>("Uneven/seldom", 20);
  plan.add<Gate>("Gate");
  plan.add<Refuse>("Refuse");
  plan.add<WearOut>("Fault/wear_out", 40);
  plan.add<Copy>("Fault/crash", kCount, "probe/faults.cl", "crash");
  plan.add<Copy>("Fault/hang", kCount, "probe/faults.cl", "hang");
  plan.add<Copy>("Added", kCount, "mine/added.cl");  // only --kernel-dir has this file
  plan.add<Copy>("Last", kCount);
});

}  // namespace
}  // namespace probes
