// C = alpha · op(A) · op(B) + beta · C in double precision: a ladder of kernels, and CLBlast.
#include <algorithm>
#include <array>
#include <optional>

#include "clblast/tuning.hpp"
#include "dgemm/operands.hpp"
#include "gemm/tensor_cores.hpp"

namespace bench::dgemm {
namespace {

using namespace clbench;

enum class Kind { portable, slow, for_cpus, tensor, library, tuned_library };

struct Variant {
  const char* name;
  const char* file;
  Kind kind;
};

constexpr std::array kVariants = {
    Variant{"naive", "dgemm/naive.cl", Kind::slow},           Variant{"tiled", "dgemm/tiled.cl", Kind::slow},
    Variant{"register", "dgemm/register.cl", Kind::portable}, Variant{"cpu", "dgemm/cpu.cl", Kind::for_cpus},
    Variant{"tensor", "dgemm/tensor.cl", Kind::tensor},       Variant{"clblast", nullptr, Kind::library},
    Variant{"clblast_tuned", nullptr, Kind::tuned_library},
};

class OwnKernel : public Operands {
 public:
  /// A `share` of 0 is chosen from the problem's size.
  OwnKernel(Setup& setup, const Variant& variant, const Problem& problem, size_t share)
      : Operands(setup, problem), row_major_(product()) {
    if (variant.kind == Kind::tensor) require_tensor_cores(setup);
    GemmForm form{problem.trans_a, problem.trans_b};
    if (problem.column_major) {  // the same memory holds the row-major Cᵀ = op(B)ᵀ · op(A)ᵀ
      std::swap(row_major_.m, row_major_.n);
      std::swap(row_major_.a, row_major_.b);
      std::swap(form.trans_a, form.trans_b);
    }
    const auto& [m, n, k, alpha, a, b, beta, c] = row_major_;
    // A kernel is not told what it has no use for, which saves builds.
    if (variant.kind != Kind::slow) form.share = share != 0 ? share : share_of(setup.device(), m, n);
    if (variant.kind == Kind::portable || variant.kind == Kind::tensor) {
      form.aligned = (a.offset | a.ld | b.offset | b.ld | c.offset | c.ld) % 2 == 0;
      form.long_rows = std::max(a.ld, b.ld) > size_t{1} << 20U;
    }
    kernel_ = gemm_kernel(setup, variant.file, form);
  }

  void enqueue(Run& run) override { launch_gemm(run, kernel_, row_major_); }

 private:
  Product row_major_;
  Kernel kernel_;
};

class Library : public Operands {
 public:
  Library(Setup& setup, const Problem& problem, bool tuned)
      : Operands(setup, problem),
        layout_(problem.column_major ? clblast::Layout::kColMajor : clblast::Layout::kRowMajor),
        op_a_(problem.trans_a ? clblast::Transpose::kYes : clblast::Transpose::kNo),
        op_b_(problem.trans_b ? clblast::Transpose::kYes : clblast::Transpose::kNo) {
    if (tuned) tuning_.emplace(setup.device());
    const auto& [m, n, k, alpha, a, b, beta, c] = product();
    cl_command_queue queue = setup.main_queue().handle();
    size_t bytes = 0;
    require_success(clblast::GemmTempBufferSize<double>(layout_, op_a_, op_b_, m, n, k, a.offset, a.ld,
                                                        b.offset, b.ld, c.offset, c.ld, &queue, bytes),
                    "GemmTempBufferSize");
    require_small_indexes({a.buffer.size(), b.buffer.size(), c.buffer.size(), bytes / sizeof(double)});
    if (bytes != 0) temporary_ = setup.output<double>("temporary", ceil_div(bytes, sizeof(double)));

    // CLBlast has one kernel for small products and another, with copies around it, for large ones.
    const auto side =
        static_cast<double>(parameters_in_force(setup.device(), "GemmRoutine").at("XGEMM_MIN_INDIRECT_SIZE"));
    const char* kernel = work().flops / 2 < side * side * side ? "XgemmDirect" : "Xgemm";
    setup.label(describe_parameters({{kernel, parameters_in_force(setup.device(), kernel)}}));
    state_ =
        clblast_state(setup.device(), clblast::Precision::kDouble,
                      {"Copy", "Pad", "Transpose", "Padtranspose", "Xgemm", "XgemmDirect", "GemmRoutine"});
  }

  void enqueue(Run& run) override {
    const Product& p = product();
    run.vouch(state_, "Gemm", layout_, op_a_, op_b_, p.m, p.n, p.k, p.alpha, p.beta);
    for (const Matrix* matrix : {&p.a, &p.b, &p.c}) run.vouch(matrix->buffer, matrix->offset, matrix->ld);
    if (temporary_) run.vouch(*temporary_);
    run.library("Gemm", [this](cl_command_queue* queue) {
      const auto& [m, n, k, alpha, a, b, beta, c] = product();
      require_success(
          clblast::Gemm<double>(layout_, op_a_, op_b_, m, n, k, alpha, a.buffer.memory()(), a.offset, a.ld,
                                b.buffer.memory()(), b.offset, b.ld, beta, c.buffer.memory()(), c.offset,
                                c.ld, queue, nullptr, temporary_ ? temporary_->memory()() : nullptr),
          "Gemm");
    });
  }

 private:
  clblast::Layout layout_;
  clblast::Transpose op_a_;
  clblast::Transpose op_b_;
  std::string state_;
  std::optional<ClblastTuning> tuning_;
  std::optional<Buffer<double>> temporary_;
};

void add_case(Plan& plan, const Variant& variant, const Problem& p, size_t share) {
  const std::string name = fmt::format("Dgemm/{}", variant.name);
  Case& added = variant.file == nullptr ? plan.add<Library>(name, p, variant.kind == Kind::tuned_library)
                                        : plan.add<OwnKernel>(name, variant, p, share);
  added.axis("layout", p.column_major ? "col" : "row");
  added.axis("trans", std::string{p.trans_a ? 'T' : 'N', p.trans_b ? 'T' : 'N'});
  added.axis("m", p.m).axis("n", p.n).axis("k", p.k);
  if (p.offset != 0) {
    added.axis("alpha", p.alpha).axis("beta", p.beta).axis("offset", p.offset).axis("padding", p.padding);
  }
  if (share != 0) added.axis("share", share);
  if (variant.file == nullptr) added.role = Case::Role::library;
  added.ceiling = variant.kind == Kind::tensor ? "fp64_tensor" : "fp64";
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
void add_checks(Plan& plan, const Variant& variant, const Shape& shape) {
  // The size of a tile follows the share, so small shapes alone would reach only the smallest.
  std::vector<size_t> shares = {0};
  if (variant.file != nullptr && variant.kind != Kind::slow && plan.request.sizes.empty()) {
    shares = {kLargestShare};
    for (size_t share = kSmallestShare; plan.request.full && share < kLargestShare; share *= 2)
      shares.push_back(share);
  }
  for (const size_t share : shares) {
    for (Problem problem : arrangements(shape, true)) {
      add_case(plan, variant, problem, share);
      problem.alpha = -0.75, problem.beta = 1.5, problem.offset = 2, problem.padding = 2 + shape[2] % 2;
      add_case(plan, variant, problem, share);
      problem.alpha = 2, problem.beta = 0, problem.offset = 3, problem.padding = 1;
      add_case(plan, variant, problem, share);
    }
  }
}

// Leaves out what would take minutes and show nothing new, unless --size asks for it.
bool is_worth_timing(const Plan& plan, const Variant& variant, const Shape& shape) {
  if (!plan.request.sizes.empty()) return true;
  const auto up_to = [&](size_t side) { return shape[0] * shape[1] * shape[2] <= side * side * side; };
  const bool odd = shape[0] % 2 != 0;
  if (variant.kind == Kind::slow) {
    if (plan.on_gpu()) return up_to(4096) && (plan.request.full || !odd);
    return up_to(1024);
  }
  return variant.kind != Kind::for_cpus || !plan.on_gpu() || up_to(1024);
}

const Family kFamily([](Plan& plan) {
  const Shapes lists = {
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
  for (const Shape& shape : plan.shapes(3, lists)) {
    for (const Variant& variant : kVariants) {
      if (variant.kind == Kind::tuned_library && !has_clblast_tuning() && !plan.request.full) continue;
      if (plan.request.check) {
        add_checks(plan, variant, shape);
      } else if (is_worth_timing(plan, variant, shape)) {
        const bool headline =
            variant.kind == Kind::tensor && shape == Shape(3, 4096) && plan.request.sizes.empty();
        for (const Problem& problem : arrangements(shape, plan.request.full || headline))
          add_case(plan, variant, problem, 0);
      }
    }
  }
});

}  // namespace
}  // namespace bench::dgemm
