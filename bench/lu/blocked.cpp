// Two levels of blocking. Inside a panel, each strip catches up with the panel's earlier strips just before
// it is factored (Crout's order). The rest of the matrix then takes the whole panel in one large product.
#include <algorithm>

#include "gemm/tensor_cores.hpp"
#include "lu/pivoting.hpp"
#include "lu/products.hpp"

namespace bench::lu {
namespace {

using namespace clbench;

class Planner {
 public:
  Planner(Setup& setup, Fallbacks& fallbacks, Matrix a, size_t n, bool pivoting, bool portable)
      : a_(std::move(a)), n_(n), products_(setup.device(), fallbacks, method_, a_, portable) {
    const char* strips = setup.device().is_cpu() ? "lu/strips_cpu.cl" : "lu/strips.cl";
    if (!pivoting) {
      const auto kernels =
          fallbacks.kernels({{strips, "factor_strips"}, {"lu/diagonals.cl", "place_diagonals"}}, "");
      strips_ = kernels[0], place_ = kernels[1];
      diagonals_ = setup.output<double>("diagonals", elements(n, strips_.tile("TILE_STRIP")));
      return;
    }
    pivoting_.emplace(setup, fallbacks, method_, a_, n, strips, portable);
    strips_ = pivoting_->solve_rows();
  }

  Method plan() {
    const size_t strip_width = strips_.tile("TILE_STRIP");
    for (size_t start = 0; start < n_;) {
      const Range panel = panel_from(start, n_, strips_, strip_width);
      for (size_t first = start; first < panel.end; first += strip_width) {
        factor({first, std::min(first + strip_width, n_)}, {start, first});
      }
      products_.subtract("update trailing matrix", {panel.end, n_}, {panel.end, n_}, panel);
      start = panel.end;
    }
    if (!pivoting_) place_diagonals();
    return method_;
  }

 private:
  void factor(Range strip, Range done) {
    const Range beyond{strip.end, n_};
    products_.subtract("update columns", {strip.begin, n_}, strip, done);
    if (pivoting_) pivoting_->factor_strip(strip.begin);
    products_.subtract("update rows", strip, beyond, done);
    if (!pivoting_) {
      add_launch(method_, strips_, strips_.cover(std::max<size_t>(beyond.size(), 1), 1), a_, n_, strip.begin,
                 diagonals_);
    } else if (beyond.size() != 0) {
      add_launch(method_, strips_, strips_.cover(beyond.size(), 1), a_, n_, strip.begin);
    }
  }

  void place_diagonals() {
    method_.commands.emplace_back([kernel = place_, a = a_, n = n_, diagonals = diagonals_](Run& run) {
      run.launch(kernel, kernel.cover(diagonals.size() / n, n), a.buffer, static_cast<cl_int>(n), a.ld,
                 diagonals);
    });
  }

  Matrix a_;
  size_t n_;
  Kernel strips_;
  Kernel place_;
  Buffer<double> diagonals_;
  Method method_;
  Products products_;
  std::optional<Pivoting> pivoting_;
};

}  // namespace

Method blocked(Setup& setup, const Matrix& a, size_t n, bool pivoting, bool portable) {
  Fallbacks fallbacks(setup);
  if (!pivoting && !portable && can_use_tensor_cores(setup)) {
    try {
      return flowing(setup, fallbacks, a, n);
    } catch (const TooLarge&) {
      fallbacks.note("a launch for each strip");
    }
  }
  return Planner(setup, fallbacks, a, n, pivoting, portable).plan();
}

}  // namespace bench::lu
