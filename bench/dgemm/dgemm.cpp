// C = alpha · op(A) · op(B) + beta · C as Dgemm in double and as Sgemm in float: a ladder of kernels, and
// CLBlast.
#include <algorithm>
#include <array>
#include <optional>

#include "clblast/tuning.hpp"
#include "dgemm/launches.hpp"
#include "dgemm/operands.hpp"
#include "gemm/tensor_cores.hpp"

namespace bench::dgemm {
namespace {

using namespace clbench;

enum class Kind { slow, slow_with_vectors, portable, for_cpus, tensor, library, tuned_library };

struct Variant {
  const char* name;
  Kind kind;
  const char* file = nullptr;
  const char* float_file = file;  ///< one that wraps `file`, where floats have tunables of their own

  [[nodiscard]] bool is_library() const { return file == nullptr; }
  [[nodiscard]] bool is_lower_rung() const { return kind == Kind::slow || kind == Kind::slow_with_vectors; }
};

constexpr std::array kVariants = {
    Variant{"naive", Kind::slow, "dgemm/naive.cl"},
    Variant{"tiled", Kind::slow, "dgemm/tiled.cl"},
    Variant{"coarse", Kind::slow, "dgemm/coarse.cl"},
    Variant{"vector", Kind::slow_with_vectors, "dgemm/vector.cl"},
    Variant{"register", Kind::portable, "dgemm/register.cl", "sgemm/register.cl"},
    Variant{"cpu", Kind::for_cpus, "dgemm/cpu.cl", "sgemm/cpu.cl"},
    Variant{"tensor", Kind::tensor, "dgemm/tensor.cl"},
    Variant{"clblast", Kind::library},
    Variant{"clblast_tuned", Kind::tuned_library},
};

template <class T>
constexpr bool kSingle = std::is_same_v<T, float>;
template <class T>
constexpr size_t kVectorWidth = 16 / sizeof(T);
constexpr size_t kCacheLine = 128;

// A `share` of 0 is chosen from the problem and the device.
void choose_tiles(GemmForm& form, const Device& device, Kind kind, const Job& job, size_t share) {
  if (share != 0 || device.is_cpu() || kind == Kind::for_cpus) {
    // On a GPU the kernel for CPUs has one size of tile, and so needs one build.
    form.share = share != 0 ? share : device.is_cpu() ? share_of(device, job.m, job.n) : kSmallestShare;
    return;
  }
  const Tile tile = choose_tile(job);
  form.share = tile.rows * tile.columns;
  form.wide = tile.columns > tile.rows;
}

template <class T>
Launches<T> plan_launches(Setup& setup, const Variant& variant, const Problem& problem, Product<T> product,
                          size_t share) {
  if (variant.kind == Kind::tensor) require_tensor_cores(setup);
  GemmForm form{kSingle<T>, problem.trans_a, problem.trans_b};
  if (problem.column_major) {  // the same memory holds the row-major Cᵀ = op(B)ᵀ · op(A)ᵀ
    std::swap(product.m, product.n);
    std::swap(product.a, product.b);
    std::swap(form.trans_a, form.trans_b);
  }
  const auto& [m, n, k, alpha, a, b, beta, c] = product;
  const bool on_lines = (a.offset | a.ld | b.offset | b.ld) * sizeof(T) % kCacheLine == 0;
  const Traits& traits = variant.kind == Kind::tensor ? kTensorTraits
                         : kSingle<T>                 ? kFloatTraits
                                                      : kDoubleTraits;
  const Job job{m, n, k, on_lines, setup.device().compute_units, traits};
  // A kernel is not told what it has no use for, which saves builds.
  if (!variant.is_lower_rung()) choose_tiles(form, setup.device(), variant.kind, job, share);
  if (variant.kind != Kind::slow && variant.kind != Kind::for_cpus) {
    form.aligned = (a.offset | a.ld | b.offset | b.ld | c.offset | c.ld) % kVectorWidth<T> == 0;
    // `tensor` reads whole pairs, and here nothing is known of what follows a row.
    if (variant.kind == Kind::tensor && ((form.trans_a ? m : k) | (form.trans_b ? k : n)) % 2 != 0)
      form.aligned = false;
    form.long_rows = std::max(a.ld, b.ld) > size_t{1} << 20U;
  }
  return {setup, kSingle<T> ? variant.float_file : variant.file, form, product, job};
}

template <class T>
class OwnKernel : public Operands<T> {
 public:
  OwnKernel(Setup& setup, const Variant& variant, const Problem& problem, size_t share)
      : Operands<T>(setup, problem),
        launches_(plan_launches(setup, variant, problem, this->product(), share)) {}

  void enqueue(Run& run) override { launches_.enqueue(run); }

 private:
  Launches<T> launches_;
};

template <class T>
class Library : public Operands<T> {
 public:
  Library(Setup& setup, const Problem& problem, bool tuned)
      : Operands<T>(setup, problem),
        layout_(problem.column_major ? clblast::Layout::kColMajor : clblast::Layout::kRowMajor),
        op_a_(problem.trans_a ? clblast::Transpose::kYes : clblast::Transpose::kNo),
        op_b_(problem.trans_b ? clblast::Transpose::kYes : clblast::Transpose::kNo) {
    if (tuned) tuning_.emplace(setup.device(), kPrecision<T>);
    const auto& [m, n, k, alpha, a, b, beta, c] = this->product();
    cl_command_queue queue = setup.main_queue().handle();
    size_t bytes = 0;
    require_success(clblast::GemmTempBufferSize<T>(layout_, op_a_, op_b_, m, n, k, a.offset, a.ld, b.offset,
                                                   b.ld, c.offset, c.ld, &queue, bytes),
                    "GemmTempBufferSize");
    require_small_indexes({a.buffer.size(), b.buffer.size(), c.buffer.size(), bytes / sizeof(T)});
    if (bytes != 0) temporary_ = setup.output<T>("temporary", ceil_div(bytes, sizeof(T)));

    // CLBlast has one kernel for small products and another, with copies around it, for large ones.
    const auto in_force = [&](const char* kernel) {
      return parameters_in_force(setup.device(), kernel, kPrecision<T>);
    };
    const auto side = static_cast<double>(in_force("GemmRoutine").at("XGEMM_MIN_INDIRECT_SIZE"));
    const char* kernel = this->work().flops / 2 < side * side * side ? "XgemmDirect" : "Xgemm";
    setup.label(describe_parameters({{kernel, in_force(kernel)}}));
    state_ =
        clblast_state(setup.device(), kPrecision<T>,
                      {"Copy", "Pad", "Transpose", "Padtranspose", "Xgemm", "XgemmDirect", "GemmRoutine"});
  }

  void enqueue(Run& run) override {
    const Product<T>& p = this->product();
    run.vouch(state_, "Gemm", layout_, op_a_, op_b_, p.m, p.n, p.k, p.alpha, p.beta);
    for (const Matrix<T>* matrix : {&p.a, &p.b, &p.c}) run.vouch(matrix->buffer, matrix->offset, matrix->ld);
    if (temporary_) run.vouch(*temporary_);
    run.library("Gemm", [this](cl_command_queue* queue) {
      const auto& [m, n, k, alpha, a, b, beta, c] = this->product();
      require_success(
          clblast::Gemm<T>(layout_, op_a_, op_b_, m, n, k, alpha, a.buffer.memory()(), a.offset, a.ld,
                           b.buffer.memory()(), b.offset, b.ld, beta, c.buffer.memory()(), c.offset, c.ld,
                           queue, nullptr, temporary_ ? temporary_->memory()() : nullptr),
          "Gemm");
    });
  }

 private:
  clblast::Layout layout_;
  clblast::Transpose op_a_;
  clblast::Transpose op_b_;
  std::string state_;
  std::optional<ClblastTuning> tuning_;
  std::optional<Buffer<T>> temporary_;
};

template <class T>
void add_case(Plan& plan, const Variant& variant, const Problem& p, size_t share) {
  const std::string name = fmt::format("{}/{}", kSingle<T> ? "Sgemm" : "Dgemm", variant.name);
  Case& added = variant.is_library() ? plan.add<Library<T>>(name, p, variant.kind == Kind::tuned_library)
                                     : plan.add<OwnKernel<T>>(name, variant, p, share);
  added.axis("layout", p.column_major ? "col" : "row");
  added.axis("trans", std::string{p.trans_a ? 'T' : 'N', p.trans_b ? 'T' : 'N'});
  added.axis("m", p.m).axis("n", p.n).axis("k", p.k);
  if (p.offset != 0) {
    added.axis("alpha", p.alpha).axis("beta", p.beta).axis("offset", p.offset).axis("padding", p.padding);
  }
  if (share != 0) added.axis("share", share);
  if (variant.is_library()) added.role = Case::Role::library;
  added.ceiling = kSingle<T> ? "fp32" : variant.kind == Kind::tensor ? "fp64_tensor" : "fp64";
}

// Every layout and transpose pair, or row-major NN alone.
std::vector<Problem> arrangements(const Shape& shape, bool all) {
  std::vector<Problem> problems;
  for (unsigned bits = 0; bits < (all ? 8U : 1U); ++bits) {
    problems.push_back({shape[0], shape[1], shape[2], (bits & 4U) != 0, (bits & 2U) != 0, (bits & 1U) != 0});
  }
  return problems;
}

// A shape is checked as it is timed, then scaled and strided: once aligned where the shape allows, once not.
template <class T>
void add_checks(Plan& plan, const Variant& variant, const Shape& shape) {
  // The size of a tile follows the share, so small shapes alone would reach only the smallest.
  std::vector<size_t> shares = {0};
  if (!variant.is_library() && !variant.is_lower_rung() && plan.request.sizes.empty()) {
    shares = {kLargestShare};
    const bool has_tiny_tile = variant.kind == Kind::portable && !kSingle<T>;
    const size_t least = has_tiny_tile ? kSmallestShare / 2 : kSmallestShare;
    for (size_t share = least; plan.request.full && share < kLargestShare; share *= 2)
      shares.push_back(share);
  }
  for (const size_t share : shares) {
    for (Problem problem : arrangements(shape, true)) {
      add_case<T>(plan, variant, problem, share);
      problem.alpha = -0.75, problem.beta = 1.5, problem.offset = kVectorWidth<T>;
      problem.padding = kVectorWidth<T> + round_up(shape[2], kVectorWidth<T>) - shape[2];
      add_case<T>(plan, variant, problem, share);
      problem.alpha = 2, problem.beta = 0, problem.offset = 3, problem.padding = 1;
      add_case<T>(plan, variant, problem, share);
    }
  }
}

// Leaves out what would take minutes and show nothing new, unless --size asks for it.
template <class T>
bool is_worth_timing(const Plan& plan, const Variant& variant, const Shape& shape) {
  if (!plan.request.sizes.empty()) return true;
  const auto up_to = [&](size_t side) { return shape[0] * shape[1] * shape[2] <= side * side * side; };
  const bool odd = shape[0] % 2 != 0;
  if (variant.is_lower_rung()) {
    if (plan.on_gpu()) return up_to(4096) && (plan.request.full || !odd);
    return up_to(kSingle<T> && !plan.request.full ? 512 : 1024);
  }
  return variant.kind != Kind::for_cpus || !plan.on_gpu() || up_to(1024);
}

template <class T>
void add_family(Plan& plan, const Shapes& lists) {
  for (const Shape& shape : plan.shapes(3, lists)) {
    for (const Variant& variant : kVariants) {
      if (variant.kind == Kind::tensor && kSingle<T>) continue;
      if (variant.kind == Kind::tuned_library && !has_clblast_tuning(kPrecision<T>) && !plan.request.full)
        continue;
      if (plan.request.check) {
        add_checks<T>(plan, variant, shape);
      } else if (is_worth_timing<T>(plan, variant, shape)) {
        const bool headline =
            variant.kind == Kind::tensor && shape == Shape(3, 4096) && plan.request.sizes.empty();
        for (const Problem& problem : arrangements(shape, plan.request.full || headline))
          add_case<T>(plan, variant, problem, 0);
      }
    }
  }
}

const Family kFamilies([](Plan& plan) {
  Shapes lists = {
      .core = {{256}, {512}, {1024}},
      .gpu = {{2048}, {4095}, {4096}, {8192}},
      .full = {{128},
               {1023},
               {1536},
               {3072},
               {4096, 4096, 64},
               {4096, 64, 4096},
               {64, 4096, 4096},
               {256, 256, 16384}},
      .check = {{1}, {5, 3, 2}, {33, 1, 47}, {1, 70, 9}, {65, 67, 19}, {134, 138, 70}, {271, 141, 263}}};
  if (plan.on_gpu()) lists.check.push_back({140, 134, 2050});  // deep enough to be cut along k
  add_family<double>(plan, lists);

  // Two sizes fewer keep the default suite short.
  lists.core = {{512}, {1024}};
  lists.gpu = {{4095}, {4096}, {8192}};
  lists.full.insert(lists.full.begin(), {Shape{256}, Shape{2048}});
  add_family<float>(plan, lists);
});

}  // namespace
}  // namespace bench::dgemm
