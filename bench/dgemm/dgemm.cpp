// C = alpha · op(A) · op(B) + beta · C as Dgemm in double and as Sgemm in float: a ladder of kernels, and
// CLBlast.
#include <vector>

#include "dgemm/cases.hpp"
#include "dgemm/check.hpp"
#include "dgemm/launches.hpp"
#include "dgemm/library.hpp"
#include "emulated/launches.hpp"

namespace bench::dgemm {
namespace {

using namespace clbench;

template <class T>
constexpr bool kSingle = std::is_same_v<T, float>;

class Emulated : public Operands<double> {
 public:
  Emulated(Setup& setup, const Problem& problem) : Operands(setup, problem), launches_(setup, row_major()) {}

  void enqueue(Run& run) override { launches_(run); }
  [[nodiscard]] std::string label_after_run() const override { return launches_.label_after_run(); }

 private:
  emulated::Launches launches_;
};

template <class T>
std::string row_name(const char* variant) {
  return fmt::format("{}/{}", kSingle<T> ? "Sgemm" : "Dgemm", variant);
}

template <class T>
std::vector<Problem> problems_of(const Plan& plan, const Shape& shape, bool headline = false) {
  return plan.request.check ? problems_to_check<T>(shape)
                            : arrangements(shape, plan.request.full || headline);
}

// The size of a tile follows the share, so the small shapes of a check would reach only the smallest. A share
// of 0 leaves the choice to the launches.
template <class T>
std::vector<size_t> shares_of(const Plan& plan, const Rung& rung) {
  if (!plan.request.check || rung.is_lower() || !plan.request.sizes.empty()) return {0};
  std::vector<size_t> shares = {kLargestShare};
  const bool has_tiny_tile = rung.kind == Rung::Kind::portable && !kSingle<T>;
  const size_t least = has_tiny_tile ? kSmallestShare / 2 : kSmallestShare;
  for (size_t share = least; plan.request.full && share < kLargestShare; share *= 2) shares.push_back(share);
  return shares;
}

// Leaves out what would take minutes and show nothing new, unless --size asks for it.
template <class T>
bool is_worth_timing(const Plan& plan, const Rung& rung, const Shape& shape) {
  if (!plan.request.sizes.empty()) return true;
  const bool odd = shape[0] % 2 != 0;
  if (rung.is_lower()) {
    if (plan.on_gpu()) return is_within_cube(shape, 4096) && (plan.request.full || !odd);
    return is_within_cube(shape, kSingle<T> && !plan.request.full ? 512 : 1024);
  }
  return rung.kind != Rung::Kind::for_cpus || !plan.on_gpu() || is_within_cube(shape, 1024);
}

template <class T>
void add_rung(Plan& plan, const Rung& rung, const Shape& shape) {
  if (!plan.request.check && !is_worth_timing<T>(plan, rung, shape)) return;
  const bool on_tensor_cores = rung.kind == Rung::Kind::tensor;
  const bool headline = on_tensor_cores && shape == Shape(3, 4096) && plan.request.sizes.empty();
  for (const size_t share : shares_of<T>(plan, rung)) {
    const auto launches = [=](Setup& setup, const Operation<T>& operation) {
      return plan_rung(setup, rung, operation, share);
    };
    for (const Problem& problem : problems_of<T>(plan, shape, headline)) {
      Case& added = plan.add<OwnKernels<T>>(row_name<T>(rung.name), problem, Sums::in_reals, launches);
      add_axes(added, problem).ceiling = kSingle<T> ? "fp32" : on_tensor_cores ? "fp64_tensor" : "fp64";
      if (share != 0) added.axis("share", share);
    }
  }
}

// Matrix units gain only on large products. Without them, one small row shows that the method works.
bool is_worth_emulating(const Plan& plan, const Shape& shape) {
  if (plan.request.check || !plan.request.sizes.empty()) return true;
  if (plan.request.device == nullptr || best_loop(*plan.request.device) == Loop::plain)
    return is_within_cube(shape, 256);
  return plan.request.full || (!is_within_cube(shape, 2048) && shape[0] % 2 == 0);
}

// The path depends on the inputs. The odd ones need a product whose check recomputes every element.
std::vector<Inputs> further_inputs(const Plan& plan, const Shape& shape) {
  using enum Inputs;
  if (!plan.request.check && !plan.request.full) {
    return plan.request.sizes.empty() ? std::vector<Inputs>{} : std::vector{normal};
  }
  if (!is_recomputed(shape[0], shape[1], shape[2])) return {normal, spread, wild};
  return {normal, scaled, sparse, spread, wild, subnormal, infinite};
}

// It does no fp64 products, so no ceiling applies.
void add_emulated(Plan& plan, const Shape& shape) {
  if (!is_worth_emulating(plan, shape)) return;
  std::vector<Problem> problems = problems_of<double>(plan, shape);
  for (const Inputs inputs : further_inputs(plan, shape))
    problems.push_back({.m = shape[0], .n = shape[1], .k = shape[2], .inputs = inputs});
  for (const Problem& problem : problems)
    add_axes(plan.add<Emulated>("Dgemm/emulated", problem), problem).emulated = true;
}

template <class T>
void add_library(Plan& plan, const Shape& shape, bool tuned) {
  if (tuned && !has_clblast_tuning(kPrecision<T>) && !plan.request.full) return;
  for (const Problem& problem : problems_of<T>(plan, shape)) {
    Case& added = plan.add<Library<T>>(row_name<T>(tuned ? "clblast_tuned" : "clblast"), problem, tuned);
    add_axes(added, problem).role = Case::Role::library;
    added.ceiling = kSingle<T> ? "fp32" : "fp64";
  }
}

template <class T>
void add_family(Plan& plan, const Shapes& lists) {
  for (const Shape& shape : plan.shapes(3, lists)) {
    for (const Rung& rung : {kNaive, kTiled, kCoarse, kVector, kRegister, kCpu})
      add_rung<T>(plan, rung, shape);
    if constexpr (!kSingle<T>) {
      add_rung<T>(plan, kTensor, shape);
      add_emulated(plan, shape);
    }
    for (const bool tuned : {false, true}) add_library<T>(plan, shape, tuned);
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
