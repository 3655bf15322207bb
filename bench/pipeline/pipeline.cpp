// Upload A, B and C, compute A+B and B+C, download both. Every variant enqueues that same graph of
// commands; they differ in the queues that carry it, and in how many chunks the arrays are cut.
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <clbench/clbench.hpp>
#include <clbench/overlap.hpp>

namespace bench::pipeline {
namespace {

using namespace clbench;

enum class Queues { one_in_order, one_out_of_order, one_for_each_stage };

struct Variant {
  const char* name;
  Queues queues;
  bool chunked = false;
};

constexpr std::array kVariants = {
    Variant{"serial", Queues::one_in_order},
    Variant{"out_of_order", Queues::one_out_of_order},
    Variant{"queues", Queues::one_for_each_stage},
    Variant{"chunked", Queues::one_for_each_stage, true},
};

struct Memory {
  const char* name;
  Place place;
};

constexpr std::array kMemories = {Memory{"pinned", Place::pinned}, Memory{"pageable", Place::pageable}};

// Cuts n elements into at most `chunks` lengths, each about `ratio` times the one before. Nothing can hide
// the last chunk's download, and every chunk costs seven commands: shrinking ones keep both costs small.
std::vector<size_t> chunk_lengths(size_t n, size_t chunks, double ratio) {
  constexpr size_t kAlignment = 256 / sizeof(float);  // every transfer starts on a boundary of 256 bytes
  std::vector<size_t> lengths;
  for (size_t left = n; left > 0; --chunks) {
    const auto parts = static_cast<double>(chunks);
    const double share = ratio == 1 ? 1 / parts : (1 - ratio) / (1 - std::pow(ratio, parts));
    const auto wanted = static_cast<size_t>(share * static_cast<double>(left));
    const size_t length = chunks == 1 ? left : round_up(std::max<size_t>(wanted, 1), kAlignment);
    left -= lengths.emplace_back(std::min(length, left));
  }
  return lengths;
}

struct Arrays {
  Buffer<float> a;
  Buffer<float> b;
  Buffer<float> c;
  Buffer<float> ab;
  Buffer<float> bc;
};

// A chunk has device buffers of its own. OpenCL leaves it undefined for one queue to write a buffer while
// another uses it, even a different part of it, and a driver may make such commands take turns.
struct Chunk {
  size_t first;  // its place in the host's arrays
  std::string suffix;
  Arrays device;
};

class Pipeline : public Fixture {
 public:
  Pipeline(Setup& setup, Variant variant, Place place, size_t n)
      : add_(setup.kernel("pipeline/add.cl", "add")),
        upload_(queue_for(setup, variant, "upload")),
        compute_(queue_for(setup, variant, "compute")),
        download_(queue_for(setup, variant, "download")),
        host_{setup.input<float>("host A", n, kA, place), setup.input<float>("host B", n, kB, place),
              setup.input<float>("host C", n, kC, place), setup.output<float>("A+B", n, place),
              setup.output<float>("B+C", n, place)} {
    if (!variant.chunked) {
      add_chunk(setup, 0, n, "");
      return;
    }
    const double ratio = static_cast<double>(add_.number("HOST_CHUNK_PERCENT")) / 100;
    size_t first = 0;
    for (const size_t length : chunk_lengths(n, add_.number("HOST_CHUNKS"), ratio)) {
      add_chunk(setup, first, length, fmt::format(" #{}", chunks_.size() + 1));
      first += length;
    }
    setup.label(fmt::format("{} chunk{}", chunks_.size(), chunks_.size() == 1 ? "" : "s"));
  }

  // Five arrays cross the bus, and the ceiling is the rate of the three that go up.
  [[nodiscard]] Work work() const override {
    return {.bytes = 5 * static_cast<double>(host_.a.bytes()),
            .flops = 2 * static_cast<double>(host_.a.size()),
            .ceiling_share = 3.0 / 5,
            .headline = Work::Rate::bytes};
  }

  // Each command follows its inputs at once. With all three uploads enqueued first, NVIDIA's driver holds
  // the first download back until the last of them has ended.
  void enqueue(Run& run) override {
    for (const Chunk& chunk : chunks_) {
      const Arrays& device = chunk.device;
      const Step a = upload(run, "A", chunk, host_.a, device.a);
      const Step b = upload(run, "B", chunk, host_.b, device.b);
      const Step ab = add(run.after({a, b}), "A+B", chunk, device.a, device.b, device.ab);
      download(run.after({ab}), "A+B", chunk, device.ab, host_.ab);
      const Step c = upload(run, "C", chunk, host_.c, device.c);
      const Step bc = add(run.after({b, c}), "B+C", chunk, device.b, device.c, device.bc);
      download(run.after({bc}), "B+C", chunk, device.bc, host_.bc);
    }
  }

  // The device's buffers start as poison, so a command that ran too early spoils these results.
  void check() override {
    host_.ab.expect([](size_t i) { return kA(i) + kB(i); });
    host_.bc.expect([](size_t i) { return kB(i) + kC(i); });
  }

  [[nodiscard]] Counters own_counters(std::span<const Run::Interval> commands) const override {
    return overlap_counters(commands);
  }

 private:
  static constexpr auto kA = Random<float>::named("A");
  static constexpr auto kB = Random<float>::named("B");
  static constexpr auto kC = Random<float>::named("C");

  static const Queue& queue_for(Setup& setup, Variant variant, const char* stage) {
    if (variant.queues == Queues::one_in_order) return setup.main_queue();
    if (variant.queues == Queues::one_out_of_order) return setup.queue("out-of-order", false);
    return setup.queue(stage, true);
  }

  void add_chunk(Setup& setup, size_t first, size_t length, const std::string& suffix) {
    const auto array = [&](const std::string& name) {
      return setup.output<float>("device " + name + suffix, length);
    };
    chunks_.push_back({first, suffix, {array("A"), array("B"), array("C"), array("A+B"), array("B+C")}});
  }

  Step upload(Run& run, const std::string& name, const Chunk& chunk, const Buffer<float>& from,
              const Buffer<float>& to) const {
    return run.on(upload_).named("upload " + name + chunk.suffix).upload(from, to, chunk.first, to.size(), 0);
  }

  Step add(Run& run, const std::string& name, const Chunk& chunk, const Buffer<float>& x,
           const Buffer<float>& y, const Buffer<float>& sum) const {
    const size_t count = sum.size();
    return run.on(compute_).named(name + chunk.suffix).launch(add_, add_.cover(count), x, y, sum, count);
  }

  void download(Run& run, const std::string& name, const Chunk& chunk, const Buffer<float>& from,
                const Buffer<float>& to) const {
    run.on(download_)
        .named("download " + name + chunk.suffix)
        .download(from, to, 0, from.size(), chunk.first);
  }

  Kernel add_;
  const Queue& upload_;
  const Queue& compute_;
  const Queue& download_;
  Arrays host_;
  std::vector<Chunk> chunks_;
};

const Family kFamily([](Plan& plan) {
  const Shapes lists = {.core = {{10'000'000}},
                        .full = {{100'000}, {1'000'000}, {50'000'000}},
                        .check = {{1}, {65}, {1024}, {4099}}};
  for (const Shape& shape : plan.shapes(1, lists)) {
    for (const Memory& memory : kMemories) {
      for (const Variant& variant : kVariants) {
        Case& added =
            plan.add<Pipeline>(fmt::format("Pipeline/{}", variant.name), variant, memory.place, shape[0]);
        added.axis("memory", memory.name).axis("n", shape[0]);
        added.ceiling = fmt::format("upload_{}", memory.name);
      }
    }
  }
});

}  // namespace
}  // namespace bench::pipeline
