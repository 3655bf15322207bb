// Dgemm's product on halves, with the sums in floats: three rungs, and CLBlast.
#include <functional>

#include "dgemm/cases.hpp"
#include "dgemm/launches.hpp"
#include "dgemm/library.hpp"
#include "gemm/tensor_cores.hpp"
#include "gemv/launch.hpp"
#include "hgemm/launches.hpp"

namespace bench::hgemm {
namespace {

using namespace clbench;
using dgemm::Problem;
using Own = dgemm::OwnKernels<Half>;

std::function<void(Run&)> on_matrix_units(Setup& setup, const Operation<Half>& operation, Loop loop) {
  if (best_loop(setup.device()) < loop && !emulates_ptx(setup)) {
    throw Unsupported(loop == Loop::wgmma ? "needs wgmma (NVIDIA's compute capability 9.0: H100, H200)"
                                          : "needs mma.sync (NVIDIA's compute capability 8.0 or later)");
  }
  if (gemv::is_thin(operation.product)) return gemv::thin_launch(setup, operation);
  return Launches(setup, operation, loop);
}

void add_portable(Plan& plan, const Problem& problem) {
  const auto launches = [](Setup& setup, const Operation<Half>& operation) {
    return dgemm::plan_rung(setup, dgemm::kHalves, operation, 0);
  };
  dgemm::add_axes(plan.add<Own>("Hgemm/portable", problem, Sums::in_reals, launches), problem).ceiling =
      "fp32";
}

void add_on_matrix_units(Plan& plan, const Problem& problem, const char* name, Loop loop) {
  const auto launches = [loop](Setup& setup, const Operation<Half>& operation) {
    return on_matrix_units(setup, operation, loop);
  };
  dgemm::add_axes(plan.add<Own>(name, problem, Sums::on_matrix_units, launches), problem).ceiling =
      "fp16_tensor";
}

void add_library(Plan& plan, const Problem& problem) {
  Case& added = plan.add<dgemm::Library<Half>>("Hgemm/clblast", problem, false);
  dgemm::add_axes(added, problem).role = Case::Role::library;
  added.ceiling = "fp16";
}

const Family kFamily([](Plan& plan) {
  const Shapes lists = {
      .core = {{1024}},
      .gpu = {{4096}, {8192}},
      .full = {{512}, {2048}, {4095}, {16, 14336, 4096}, {4096, 4096, 64}, {256, 256, 16384}},
      .check = {{1}, {5, 3, 2}, {33, 1, 47}, {1, 72, 9}, {65, 67, 19}, {136, 264, 200}, {40, 24, 4100}}};
  for (const Shape& shape : plan.shapes(3, lists)) {
    const auto problems = plan.request.check ? dgemm::problems_to_check<Half>(shape)
                                             : dgemm::arrangements(shape, plan.request.full);
    for (const Problem& problem : problems) add_portable(plan, problem);
    for (const Problem& problem : problems) add_on_matrix_units(plan, problem, "Hgemm/mma", Loop::mma);
    for (const Problem& problem : problems) add_on_matrix_units(plan, problem, "Hgemm/wgmma", Loop::wgmma);
    for (const Problem& problem : problems) add_library(plan, problem);
  }
});

}  // namespace
}  // namespace bench::hgemm
