// shuffle and shuffle2, for every element type and every pair of widths. --check compares single shuffles
// with the specification; a timed row runs long chains of them.
#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <string_view>
#include <vector>

#include <clbench/clbench.hpp>

namespace bench::shuffle {
namespace {

using namespace clbench;

struct Type {
  std::string_view name;
  std::string_view bits;  // the unsigned type of its size
  size_t bytes;
  bool floating = false;
};

constexpr std::array kTypes = {
    Type{"char", "uchar", 1},       Type{"uchar", "uchar", 1},        Type{"short", "ushort", 2},
    Type{"ushort", "ushort", 2},    Type{"int", "uint", 4},           Type{"uint", "uint", 4},
    Type{"long", "ulong", 8},       Type{"ulong", "ulong", 8},        Type{"half", "ushort", 2, true},
    Type{"float", "uint", 4, true}, Type{"double", "ulong", 8, true},
};
constexpr std::array<size_t, 5> kWidths = {2, 3, 4, 8, 16};

// The lanes of one vector, or of x and y together. The host holds every type's bits in 64.
using Lanes = std::vector<uint64_t>;

// One overload of a built-in.
struct Call {
  Type type;
  size_t inputs;  // 1 for shuffle, 2 for shuffle2
  size_t in;
  size_t out;

  [[nodiscard]] size_t input_lanes() const { return inputs * in; }
  // The built-in's input width, which is 4 where `in` is 3.
  [[nodiscard]] size_t padded() const { return std::bit_ceil(in); }
  // The bits of a mask that count, and those that it has.
  [[nodiscard]] uint64_t index_bits() const { return inputs * padded() - 1; }
  [[nodiscard]] uint64_t all_bits() const { return ~uint64_t{0} >> (64 - 8 * type.bytes); }

  // The input lane that a mask value selects, and the least mask value that selects a lane.
  [[nodiscard]] size_t lane_of(uint64_t mask) const {
    const size_t index = mask & index_bits();
    return index < padded() ? index : index - padded() + in;
  }
  [[nodiscard]] uint64_t mask_of(size_t lane) const { return lane < in ? lane : lane - in + padded(); }
};

// Element i of the inputs of all trials. The lanes of a trial differ in their low bits, so that a wrong
// choice never gives the right value.
uint64_t input_value(const Call& call, size_t i) {
  constexpr uint64_t kLaneBits = 31;
  const uint64_t random = Random<uint64_t>::named("inputs")(i) & call.all_bits();
  const uint64_t bits = (random & ~kLaneBits) | ((i + i / call.input_lanes()) & kLaneBits);
  if (!call.type.floating) return bits;
  // An exponent that starts 01 or 10 rules out NaNs and subnormals, whose bits a device need not keep.
  const uint64_t second = uint64_t{1} << (8 * call.type.bytes - 3);
  return (bits & ~second) | (~bits >> 1U & second);
}

// Element i of the masks of all trials. The first trials send every input lane to every output lane, the
// next do so again with all the ignored bits set, and the rest are random in every bit.
uint64_t mask_value(const Call& call, size_t i) {
  const size_t trial = i / call.out;
  const size_t lanes = call.input_lanes();
  const uint64_t ignored = call.all_bits() & ~call.index_bits();
  if (trial < 2 * lanes) return call.mask_of((trial + i % call.out) % lanes) | (trial < lanes ? 0 : ignored);
  return call.mask_of(Random<uint64_t>::named("lanes")(i) % lanes) |
         (Random<uint64_t>::named("masks")(i) & ignored);
}

// The bits of mask element i that a chain may flip. Were all of them loose, lanes that once chose alike
// would do so for ever, and masks would soon be far from random.
uint64_t loose_value(const Call& call, size_t i) {
  const uint64_t bits = Random<uint64_t>::named("loose")(i) & call.all_bits();
  if (call.in != 3) return bits;
  // Indexes 3 and 7 end in two ones, so one of those bits must stay a zero.
  const uint64_t mask = mask_value(call, i) & 3U;
  const uint64_t zero = mask != 0 ? 3 - mask : 1 + (i & 1U);
  return bits & ~zero;
}

using Generator = uint64_t (*)(const Call&, size_t);

Lanes lanes_of(Generator value, const Call& call, size_t trial, size_t width) {
  Lanes lanes(width);
  for (size_t lane = 0; lane < width; ++lane) lanes[lane] = value(call, trial * width + lane);
  return lanes;
}

struct Column {
  const char* title;
  std::span<const uint64_t> lanes;
};

// Vectors side by side in hexadecimal, a lane to a line: sixteen 64-bit lanes would not fit across one.
std::string tabulate(const Call& call, const std::vector<Column>& columns) {
  const size_t digits = 2 * call.type.bytes;
  const size_t width = std::max<size_t>(digits, 8) + 2;
  std::string text = "lane";
  for (const Column& column : columns) text += fmt::format("{:>{}}", column.title, width);
  for (size_t lane = 0; lane < std::max(call.in, call.out); ++lane) {
    text += fmt::format("\n{:4}", lane);
    for (const auto& [title, lanes] : columns) {
      const auto cell = lane < lanes.size() ? fmt::format("{:0{}x}", lanes[lane], digits) : "-";
      text += fmt::format("{:>{}}", cell, width);
    }
  }
  return text;
}

void check_trial(const Call& call, size_t trial, const Lanes& actual) {
  const Lanes input = lanes_of(input_value, call, trial, call.input_lanes());
  const Lanes mask = lanes_of(mask_value, call, trial, call.out);
  Lanes expected(call.out);
  std::ranges::transform(mask, expected.begin(), [&](uint64_t value) { return input[call.lane_of(value)]; });
  if (actual == expected) return;

  std::vector<Column> columns = {{"input x", std::span(input).first(call.in)}};
  if (call.inputs == 2) columns.push_back({"input y", std::span(input).last(call.in)});
  columns.insert(columns.end(), {{"mask", mask}, {"expected", expected}, {"actual", actual}});
  const auto lane = static_cast<size_t>(std::ranges::mismatch(actual, expected).in1 - actual.begin());
  const size_t source = call.lane_of(mask[lane]);
  throw WrongResult(fmt::format("in trial {}, lane {} should be lane {} of {}\n{}", trial, lane,
                                source % call.in, source < call.in ? 'x' : 'y', tabulate(call, columns)));
}

// The masks that the chains of all trials end with.
Lanes replay_chains(const Call& call, size_t trials, size_t steps) {
  Lanes ends;
  for (size_t trial = 0; trial < trials; ++trial) {
    const Lanes input = lanes_of(input_value, call, trial, call.input_lanes());
    const Lanes loose = lanes_of(loose_value, call, trial, call.out);
    Lanes mask = lanes_of(mask_value, call, trial, call.out);
    for (size_t step = 0; step < steps; ++step) {
      for (size_t lane = 0; lane < call.out; ++lane) {
        mask[lane] ^= (input[call.lane_of(mask[lane])] + step) & loose[lane];
      }
    }
    ends.insert(ends.end(), mask.begin(), mask.end());
  }
  return ends;
}

template <class Bits>
Buffer<Bits> table(Setup& setup, const char* name, Generator value, const Call& call, size_t count) {
  return setup.input<Bits>(name, count,
                           [value, call](size_t i) { return static_cast<Bits>(value(call, i)); });
}

Kernel build(Setup& setup, const Call& call, const char* file, const std::string& name,
             const std::string& defines = "") {
  if (call.type.name == "double") setup.require_fp64();
  if (call.type.name == "half" && !setup.device().fp16)
    throw Unsupported("the device has no fp16 (cl_khr_fp16)");
  if (call.in == 3 || call.out == 3) setup.label("width 3 uses the 4-wide built-in");
  const auto shared =
      fmt::format("-DTYPE={} -DBITS={} -DINPUTS={} {}", call.type.name, call.type.bits, call.inputs, defines);
  try {
    return setup.kernel(file, name, shared);
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error&) {  // the overload that the driver lacks may be another case's
    return setup.kernel(file, name, fmt::format("{} -DIN={} -DONLY_OUT={}", shared, call.in, call.out));
  }
}

// One shuffle for each trial.
template <class Bits>
class Conformance : public Fixture {
 public:
  Conformance(Setup& setup, Call call)
      : call_(call),
        kernel_(build(setup, call, "shuffle/conformance.cl", "shuffle_once")),
        inputs_(table<Bits>(setup, "inputs", input_value, call, kTrials * call.input_lanes())),
        masks_(table<Bits>(setup, "masks", mask_value, call, kTrials * call.out)),
        results_(setup.output<Bits>("results", masks_.size())) {}

  [[nodiscard]] Work work() const override { return {.bytes = static_cast<double>(results_.bytes())}; }

  void enqueue(Run& run) override {
    run.launch(kernel_, kernel_.cover(kTrials), inputs_, masks_, results_, call_.in, call_.out);
  }

  void check() override {
    const std::vector<Bits> results = results_.read();
    for (size_t trial = 0; trial < kTrials; ++trial) {
      const auto actual = std::span(results).subspan(trial * call_.out, call_.out);
      check_trial(call_, trial, {actual.begin(), actual.end()});
    }
  }

 private:
  static constexpr size_t kTrials = 101;  // up to 64 systematic ones, and the rest random
  Call call_;
  Kernel kernel_;
  Buffer<Bits> inputs_;
  Buffer<Bits> masks_;
  Buffer<Bits> results_;
};

// The chains of kernels/shuffle/timed.cl.
template <class Bits>
class Chains : public Fixture {
 public:
  Chains(Setup& setup, Call call)
      : call_(call),
        kernel_(build(setup, call, "shuffle/timed.cl", fmt::format("chain_{}", call.out),
                      fmt::format("-DIN={}", call.in))),
        chains_(setup.device().is_gpu() ? kGpuChains : kCpuChains),
        // An even number of exclusive ors could cancel, and leave the check nothing to see.
        steps_(static_cast<cl_uint>(kernel_.number("HOST_CHAIN_LANES") / call.out) | 1U),
        inputs_(table<Bits>(setup, "inputs", input_value, call, kTrials * call.input_lanes())),
        masks_(table<Bits>(setup, "masks", mask_value, call, kTrials * call.out)),
        loose_(table<Bits>(setup, "loose_bits", loose_value, call, masks_.size())),
        results_(setup.output<Bits>("results", chains_ * call.out)) {}

  // The bytes that the shuffles return.
  [[nodiscard]] Work work() const override {
    const double lanes = static_cast<double>(results_.size()) * steps_;
    return {
        .bytes = sizeof(Bits) * lanes, .items = lanes, .headline = Work::Rate::bytes, .in_registers = true};
  }

  void enqueue(Run& run) override {
    run.launch(kernel_, kernel_.cover(chains_), inputs_, masks_, loose_, results_, kTrials, chains_, steps_);
  }

  void check() override {
    const Lanes ends = replay_chains(call_, kTrials, steps_);
    results_.expect([&](size_t i) { return static_cast<Bits>(ends[i % ends.size()]); },
                    {.columns = call_.out});
  }

 private:
  static constexpr cl_uint kTrials = 509;  // a prime, so that the table never lines up with a work-group
  // Enough to fill the largest device of each kind. A CPU would need a second for each of a GPU's runs.
  static constexpr cl_uint kGpuChains = 1U << 18U;
  static constexpr cl_uint kCpuChains = 1U << 11U;
  Call call_;
  Kernel kernel_;
  cl_uint chains_;
  cl_uint steps_;
  Buffer<Bits> inputs_;
  Buffer<Bits> masks_;
  Buffer<Bits> loose_;
  Buffer<Bits> results_;
};

// One full grid shows what the widths cost. The rest shows what a second input and the element size cost.
bool is_default(const Call& call) {
  const std::string_view type = call.type.name;
  const bool corner = call.in == call.out && (call.in == 4 || call.in == 16);
  if (type == "float") return call.inputs == 1 || corner;
  return call.inputs == 1 && corner && (type == "uchar" || type == "short" || type == "double");
}

template <class Bits>
void add_case(Plan& plan, const Call& call) {
  if (!plan.request.check && !plan.request.full && !is_default(call)) return;
  const char* name = call.inputs == 1 ? "Shuffle/shuffle" : "Shuffle/shuffle2";
  Case& added =
      plan.request.check ? plan.add<Conformance<Bits>>(name, call) : plan.add<Chains<Bits>>(name, call);
  added.axis("type", call.type.name).axis("in", call.in).axis("out", call.out);
}

const Family kFamily([](Plan& plan) {
  for (const size_t inputs : {1, 2}) {
    for (const Type& type : kTypes) {
      const auto add =
          std::array{add_case<cl_uchar>, add_case<cl_ushort>, add_case<cl_uint>, add_case<cl_ulong>}.at(
              std::countr_zero(type.bytes));
      for (const size_t in : kWidths) {
        for (const size_t out : kWidths) add(plan, {type, inputs, in, out});
      }
    }
  }
});

}  // namespace
}  // namespace bench::shuffle
