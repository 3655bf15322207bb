// The device's memory: its bandwidth and latency at each level.
#pragma once

#include <numeric>
#include <span>
#include <vector>

#include <clbench/parallel.hpp>

#include "peak/forms.hpp"

namespace bench::peak {

class Copy : public Fixture {
 public:
  Copy(Setup& setup, size_t bytes)
      : in_(setup.input<cl_ulong>("in", bytes / sizeof(cl_ulong))),
        out_(setup.output<cl_ulong>("out", in_.size())),
        vectors_(bytes / sizeof(cl_uint4)) {
    const Kernel one = setup.kernel("peak/copy.cl", "copy_one");
    const Kernel two = setup.kernel("peak/copy.cl", "copy_two");
    std::vector<Form> forms = {{one, one.cover(vectors_)}, {two, two.cover(ceil_div(vectors_, 2))}};
    if (setup.device().is_cpu()) {
      const Kernel runs = setup.kernel("peak/copy.cl", "copy_run");
      forms.push_back({runs, runs.groups(32 * setup.device().compute_units)});
    }
    best_ = fastest(setup, forms, [this](Run& run, const Form& form) { launch(run, form); });
  }

  [[nodiscard]] Work work() const override { return {.bytes = 2.0 * static_cast<double>(in_.bytes())}; }
  void enqueue(Run& run) override { launch(run, best_); }
  void check() override { out_.expect(Random<cl_ulong>::named(in_.name())); }

 private:
  void launch(Run& run, const Form& form) const { run.launch(form.kernel, form.grid, in_, out_, vectors_); }

  Buffer<cl_ulong> in_;
  Buffer<cl_ulong> out_;
  size_t vectors_;
  Form best_;
};

// Reads a working set of `bytes`, a power of two, many times over.
class Read : public Fixture {
 public:
  Read(Setup& setup, size_t bytes, bool checking)
      : width_(setup.device().is_cpu() ? native_width(setup.device(), sizeof(cl_uint), 4) : 4),
        // A GPU needs many short groups to keep its sweep in order. To a CPU, each group is a call.
        share_(setup.device().is_cpu() && !checking ? size_t{1} << 20U : size_t{64} << 10U),
        in_(setup.input<cl_ulong>("in", bytes / sizeof(cl_ulong))) {
    // Enough for the launch not to show, even at the first level's rate.
    const size_t shares = setup.device().is_cpu() && bytes <= kCachedBytes ? 2048 : 256;  // for each unit
    const size_t least = (checking ? 5 : setup.device().compute_units * shares) * share_;
    out_ = setup.output<cl_uint>("out", round_up(least, bytes) / share_);
    // A core's prefetcher keeps more loads in flight where it can follow several streams.
    std::vector<Form> forms;
    for (const int streams : setup.device().is_cpu() ? std::vector{1, 4, 8} : std::vector{1}) {
      const auto defines = fmt::format("-DWIDTH={} -DSTREAMS={}", width_, streams);
      const Kernel kernel = setup.kernel("peak/read.cl", "read_set", defines);
      forms.push_back({kernel, kernel.groups(out_.size())});
    }
    best_ = fastest(setup, forms, [this](Run& run, const Form& form) { launch(run, form); });
  }

  [[nodiscard]] Work work() const override {
    return {.bytes = static_cast<double>(out_.size() * share_), .flush = false};
  }
  void enqueue(Run& run) override { launch(run, best_); }

  void check() override {
    const size_t part = std::min(in_.bytes(), share_) / sizeof(cl_ulong);
    const auto data = Random<cl_ulong>::named(in_.name());
    std::vector<cl_uint> sums(in_.size() / part);
    parallel_for(sums.size(), 1, [&](size_t first, size_t last) {
      for (size_t p = first; p < last; ++p) {
        cl_ulong sum = 0;
        for (size_t i = p * part; i < (p + 1) * part; ++i) sum += data(i) + (data(i) >> 32U);
        sums[p] = static_cast<cl_uint>(sum * (share_ / sizeof(cl_ulong) / part));
      }
    });
    out_.expect([&](size_t group) { return sums[group % sums.size()]; });
  }

 private:
  static constexpr size_t kCachedBytes = size_t{16} << 20U;

  void launch(Run& run, const Form& form) const {
    const auto vectors = [&](size_t bytes) { return static_cast<cl_uint>(bytes / sizeof(cl_uint) / width_); };
    run.launch(form.kernel, form.grid, in_, out_, vectors(in_.bytes()), vectors(share_));
  }

  size_t width_;
  size_t share_;  // the bytes that one work-group reads
  Buffer<cl_ulong> in_;
  Buffer<cl_uint> out_;
  Form best_;
};

// Reads the table of kernels/peak/local.cl.
class LocalRead : public Fixture {
 public:
  LocalRead(Setup& setup, bool checking)
      : item_bytes_(checking                  ? size_t{3} << 10U
                    : setup.device().is_cpu() ? size_t{4} << 20U
                                              : size_t{32} << 10U),
        in_(setup.input<cl_uint>("in", kVectors * 16)),
        out_(setup.output<cl_uint>(
            "out", checking ? 2 : (setup.device().is_cpu() ? 512 : 16) * setup.device().compute_units)) {
    const size_t widest = setup.device().is_cpu() ? native_width(setup.device(), sizeof(cl_uint), 4) : 4;
    std::vector<Form> forms;
    for (const size_t width : {widest, widest / 2}) {
      const Kernel kernel = setup.kernel("peak/local.cl", "read_local", fmt::format("-DWIDTH={}", width));
      forms.push_back({kernel, kernel.groups(out_.size()), width});
    }
    best_ = fastest(setup, forms, [this](Run& run, const Form& form) { launch(run, form); });
  }

  [[nodiscard]] Work work() const override {
    return {.bytes = static_cast<double>(best_.grid.global[0] * item_bytes_), .flush = false};
  }
  void enqueue(Run& run) override { launch(run, best_); }

  void check() override {
    std::vector<cl_uint> step_sums(kVectors / 2);
    for (size_t place = 0; place < step_sums.size(); ++place) {
      for (size_t i = 0; i < kLoads * best_.width; ++i)
        step_sums[place] += in_.initial((place + i / best_.width * kApart) * best_.width + i % best_.width);
    }
    cl_uint total = 0;
    for (size_t item = 0; item < best_.grid.local[0]; ++item) {
      for (size_t step = 0; step < steps(best_); ++step)
        total += step_sums[(item + step * kStride) % step_sums.size()];
    }
    out_.expect([&](size_t) { return total; });
  }

 private:
  static constexpr size_t kVectors = 256;
  static constexpr size_t kLoads = 16;
  static constexpr size_t kApart = 8;
  static constexpr cl_uint kStride = 32;  // keeps a warp's loads aligned

  [[nodiscard]] cl_uint steps(const Form& form) const {
    return static_cast<cl_uint>(item_bytes_ / (kLoads * form.width * sizeof(cl_uint)));
  }
  void launch(Run& run, const Form& form) const {
    run.launch(form.kernel, form.grid, in_, out_, steps(form), kStride);
  }

  size_t item_bytes_;  // that one work-item reads. Mesa's llvmpipe ends its loops after 65,535 rounds
  Buffer<cl_uint> in_;
  Buffer<cl_uint> out_;
  Form best_;
};

// Follows a chain that visits every cache line of `bytes`, a power of two, in an order that no prefetcher
// guesses. A run may be too short for a whole lap, so each goes on from where the last one stopped: its own
// lines would otherwise be all that the cache had to hold.
class Latency : public Fixture {
 public:
  Latency(Setup& setup, size_t bytes, bool checking)
      : line_((setup.device().is_cpu() ? 64 : 128) / sizeof(cl_uint)),
        lines_(bytes / sizeof(cl_uint) / line_),
        // A GPU's first level is empty when a kernel starts, so a small set needs many laps.
        steps_(checking ? 101 : (bytes <= size_t{256} << 10U ? 250'001 : 50'001) * (line_ == 16 ? 4 : 1)),
        kernel_(setup.kernel("peak/latency.cl", "follow")),
        next_(setup.input<cl_uint>("next", lines_ * line_,
                                   [line = line_, lines = lines_](size_t i) {
                                     const size_t filler = Random<cl_uint>()(i);
                                     return i % line == 0 ? kHop(i / line) % lines * line : filler;
                                   })),
        out_(setup.output<cl_uint>("out", 1)) {
    for (cl_uint step = 0; step < steps_; ++step) leap_ = {kHop.factor * leap_.factor, kHop(leap_.term)};
  }

  [[nodiscard]] Work work() const override {
    return {.items = static_cast<double>(steps_), .item_name = "loads"};
  }

  void enqueue(Run& run) override {
    run.launch(kernel_, {1, 1}, next_, out_, static_cast<cl_uint>(at_ * line_), steps_);
    at_ = leap_(at_) % lines_;
  }
  void check() override {
    out_.expect([&](size_t) { return static_cast<cl_uint>(at_ * line_); });
  }

  [[nodiscard]] Counters own_counters(std::span<const Run::Interval> commands) const override {
    return {{"latency_ns", static_cast<double>(commands[0].end_ns - commands[0].start_ns) / steps_}};
  }

 private:
  struct Hop {
    uint64_t factor;
    uint64_t term;
    uint64_t operator()(uint64_t line) const { return factor * line + term; }
  };
  // With a factor of 4k + 1 and an odd term, it reaches every line before it returns to one.
  static constexpr Hop kHop = {0x9E3779B5, 0x7F4A7C15};

  size_t line_;  // in elements
  size_t lines_;
  cl_uint steps_;
  Kernel kernel_;
  Buffer<cl_uint> next_;
  Buffer<cl_uint> out_;
  Hop leap_ = {1, 0};  // all the hops of one run
  size_t at_ = 0;
};

}  // namespace bench::peak
