// CLBlast's product, on the same data and with the same check as our own.
#pragma once

#include <optional>
#include <string>

#include "clblast/tuning.hpp"
#include "dgemm/operands.hpp"

namespace bench::dgemm {

template <class T>
class Library : public Operands<T> {
 public:
  Library(clbench::Setup& setup, const Problem& problem, bool tuned)
      : Operands<T>(setup, problem, Sums::in_elements),
        layout_(problem.column_major ? clblast::Layout::kColMajor : clblast::Layout::kRowMajor),
        op_a_(problem.trans_a ? clblast::Transpose::kYes : clblast::Transpose::kNo),
        op_b_(problem.trans_b ? clblast::Transpose::kYes : clblast::Transpose::kNo) {
    if (std::is_same_v<T, Half>) require_fp16(setup.device());
    if (tuned) tuning_.emplace(setup.device(), kPrecision<T>);
    const auto& [m, n, k, alpha, a, b, beta, c] = this->product();
    cl_command_queue queue = setup.main_queue().handle();
    size_t bytes = 0;
    require_success(clblast::GemmTempBufferSize<T>(layout_, op_a_, op_b_, m, n, k, a.offset, a.ld, b.offset,
                                                   b.ld, c.offset, c.ld, &queue, bytes),
                    "GemmTempBufferSize");
    require_small_indexes({a.buffer.size(), b.buffer.size(), c.buffer.size(), bytes / sizeof(T)});
    if (bytes != 0) temporary_ = setup.output<T>("temporary", clbench::ceil_div(bytes, sizeof(T)));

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

  void enqueue(clbench::Run& run) override {
    const Product<T>& p = this->product();
    run.vouch(state_, "Gemm", layout_, op_a_, op_b_, p.m, p.n, p.k, p.alpha, p.beta);
    for (const Matrix<T>* matrix : {&p.a, &p.b, &p.c}) run.vouch(matrix->buffer, matrix->offset, matrix->ld);
    if (temporary_) run.vouch(*temporary_);
    run.library("Gemm", [this](cl_command_queue* queue) {
      const auto& [m, n, k, alpha, a, b, beta, c] = this->product();
      require_success(clblast::Gemm<T>(layout_, op_a_, op_b_, m, n, k, element_of<T>(alpha),
                                       a.buffer.memory()(), a.offset, a.ld, b.buffer.memory()(), b.offset,
                                       b.ld, element_of<T>(beta), c.buffer.memory()(), c.offset, c.ld, queue,
                                       nullptr, temporary_ ? temporary_->memory()() : nullptr),
                      "Gemm");
    });
  }

 private:
  clblast::Layout layout_;
  clblast::Transpose op_a_;
  clblast::Transpose op_b_;
  std::string state_;
  std::optional<ClblastTuning> tuning_;
  std::optional<clbench::Buffer<T>> temporary_;
};

}  // namespace bench::dgemm
