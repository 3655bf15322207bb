// out = inᵀ, for a row-major matrix of any shape at an offset into its buffer.
#include <algorithm>
#include <array>

#include <clbench/clbench.hpp>

#include "clblast/calls.hpp"
#include "fallback/fallback.hpp"

namespace bench::transpose {
namespace {

using namespace clbench;

struct Variant {
  const char* name;
  const char* file;  // null for the library
  bool for_cpus = false;
  bool has_thin_path = false;
};

constexpr std::array kVariants = {
    Variant{.name = "naive", .file = "transpose/naive.cl"},
    Variant{.name = "tiled_unpadded", .file = "transpose/tiled_unpadded.cl"},
    Variant{.name = "tiled", .file = "transpose/tiled.cl"},
    Variant{.name = "vector", .file = "transpose/vector.cl", .has_thin_path = true},
    Variant{.name = "cpu", .file = "transpose/cpu.cl", .for_cpus = true},
    Variant{.name = "clblast", .file = nullptr},
};

struct Problem {
  size_t rows;
  size_t cols;
  size_t in_offset = 0;
  size_t out_offset = 0;
};

// Whether a matrix is so thin that the tiles of `kernel` would be a third empty, and long enough to fill the
// tiles of thin.cl.
bool is_thin(const Problem& p, const Kernel& kernel) {
  constexpr size_t kMostFields = 96;  // thin.cl's limit
  constexpr size_t kLeastRecords = 1024;
  const size_t fields = std::min(p.rows, p.cols);
  const size_t covered = round_up(fields, kernel.tile(p.rows < p.cols ? "TILE_Y" : "TILE_X"));
  return fields <= kMostFields && std::max(p.rows, p.cols) >= kLeastRecords && 3 * fields <= 2 * covered;
}

template <class T>
class Transpose : public Fixture {
 public:
  Transpose(Setup& setup, Variant variant, Problem problem)
      : problem_(problem), library_(variant.file == nullptr) {
    const size_t count = elements(problem.rows, problem.cols);
    if (library_) require_small_indexes({problem.in_offset + count, problem.out_offset + count});
    in_ = setup.input<T>("in", problem.in_offset + count, kInput);
    out_ = setup.output<T>("out", problem.out_offset + count);
    if (library_) {
      library_state_ =
          clblast_state(setup.device(), kPrecision<T>, {"Copy", "Pad", "Transpose", "Padtranspose"});
      return;
    }
    const auto defines = fmt::format("-DREAL={} -DREAL_BYTES={}", kRealName<T>, sizeof(T));
    kernel_ = Fallbacks(setup).kernel({variant.file, "transpose"}, defines);
    grid_ = kernel_.cover(problem.cols, problem.rows);
    if (variant.has_thin_path && is_thin(problem, kernel_)) take_thin_path(setup, defines);
  }

  [[nodiscard]] Work work() const override {
    const auto count = static_cast<double>(problem_.rows * problem_.cols);
    return {.bytes = 2 * sizeof(T) * count, .items = count, .headline = Work::Rate::bytes};
  }

  void enqueue(Run& run) override {
    const Problem& p = problem_;
    if (!library_) {
      run.launch(kernel_, grid_, in_, out_, p.rows, p.cols, p.in_offset, p.out_offset);
      return;
    }
    run.vouch(library_state_, "Omatcopy", p, in_, out_).library("Omatcopy", [&](cl_command_queue* queue) {
      require_success(clblast::Omatcopy<T>(clblast::Layout::kRowMajor, clblast::Transpose::kYes, p.rows,
                                           p.cols, 1, in_.memory()(), p.in_offset, p.cols, out_.memory()(),
                                           p.out_offset, p.rows, queue),
                      "Omatcopy");
    });
  }

  void check() override {
    const Problem p = problem_;
    out_.expect([p](size_t i) { return kInput(p.in_offset + i % p.rows * p.cols + i / p.rows); },
                {.offset = p.out_offset, .columns = p.rows});
  }

 private:
  void take_thin_path(Setup& setup, const std::string& defines) {
    const auto [fields, records] = std::minmax(problem_.rows, problem_.cols);
    setup.label("thin path");
    kernel_ = Fallbacks(setup).kernel(
        {"transpose/thin.cl", "transpose"},
        fmt::format("{} -DFIELDS={} -DTO_PLANES={:d}", defines, fields, problem_.cols < problem_.rows));
    grid_ = kernel_.cover(records + kernel_.tile("TILE_HALO") - 1);
  }

  static constexpr Random<T> kInput{};
  Problem problem_;
  bool library_;
  std::string library_state_;
  Kernel kernel_;
  Grid grid_;
  Buffer<T> in_;
  Buffer<T> out_;
};

template <class T>
void add_cases(Plan& plan, const Shapes& lists) {
  // Offsets that keep, and that break, the alignment of each side.
  using Offsets = std::vector<std::pair<size_t, size_t>>;
  const Offsets offsets = plan.request.check ? Offsets{{0, 0}, {3, 16}, {16, 5}} : Offsets{{0, 0}};
  for (const Shape& shape : plan.shapes(2, lists)) {
    for (const Variant& variant : kVariants) {
      if (variant.for_cpus && plan.is_gpu_extra(shape, lists)) continue;
      for (const auto& [in_offset, out_offset] : offsets) {
        Case& added = plan.add<Transpose<T>>(fmt::format("Transpose/{}", variant.name), variant,
                                             Problem{shape[0], shape[1], in_offset, out_offset});
        added.axis("type", kRealName<T>).axis("rows", shape[0]).axis("cols", shape[1]).ceiling = "copy";
        if (in_offset != 0) added.axis("in_offset", in_offset).axis("out_offset", out_offset);
        if (variant.file == nullptr) added.role = Case::Role::library;
      }
    }
  }
}

const Family kFamily([](Plan& plan) {
  const std::vector<Shape> sweep = {{256},        {512},         {1024},        {4096},       {64, 262144},
                                    {262144, 64}, {16, 1048576}, {1048576, 16}, {3, 8388608}, {8388608, 3}};
  const std::vector<Shape> awkward = {{1},       {1, 77},   {77, 1},    {33, 31},  {64},
                                      {67, 132}, {144, 80}, {191, 130}, {3, 2819}, {1031, 22}};
  add_cases<float>(plan, {.core = {{2048}, {2047, 2049}},
                          .gpu = {{8192}, {8191, 8193}, {16384}},
                          .full = sweep,
                          .check = awkward});
  add_cases<double>(plan, {.core = {{2048}}, .gpu = {{8192}}, .full = sweep, .check = awkward});
});

}  // namespace
}  // namespace bench::transpose
