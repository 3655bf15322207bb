// Two levels of blocking. Inside a panel, each strip catches up with the panel's earlier strips just before
// it is factored (Crout's order). The rest of the matrix then takes the whole panel in one large product.
#include <algorithm>
#include <map>

#include "gemm/tensor_cores.hpp"
#include "lu/pivoting.hpp"

namespace bench::lu {
namespace {

using namespace clbench;

struct Range {
  size_t begin;
  size_t end;
  [[nodiscard]] size_t size() const { return end - begin; }
};

const char* best_gemm_file(const Device& device, bool portable) {
  if (!portable && has_tensor_cores(device)) return "dgemm/tensor.cl";
  return device.is_cpu() ? "dgemm/cpu.cl" : "dgemm/register.cl";
}

class Planner {
 public:
  Planner(Setup& setup, Matrix a, size_t n, bool pivoting, bool portable)
      : setup_(setup),
        fallbacks_(setup),
        a_(std::move(a)),
        n_(n),
        gemm_file_(best_gemm_file(setup.device(), portable)) {
    const char* strips = setup.device().is_cpu() ? "lu/strips_cpu.cl" : "lu/strips.cl";
    if (!pivoting) {
      const auto kernels =
          fallbacks_.kernels({{strips, "factor_strips"}, {"lu/diagonals.cl", "place_diagonals"}}, "");
      strips_ = kernels[0], place_ = kernels[1];
      diagonals_ = setup.output<double>("diagonals", elements(n, strips_.tile("TILE_STRIP")));
      return;
    }
    pivoting_.emplace(setup, fallbacks_, method_, a_, n, strips, portable);
    strips_ = pivoting_->solve_rows();
  }

  Method plan() {
    const size_t strip_width = strips_.tile("TILE_STRIP");
    const size_t panel_width = round_up(strips_.tile("TILE_PANEL"), strip_width);
    for (size_t start = 0; start < n_; start += panel_width) {
      const Range panel{start, std::min(start + panel_width, n_)};
      for (size_t first = start; first < panel.end; first += strip_width) {
        factor({first, std::min(first + strip_width, n_)}, {start, first});
      }
      subtract("update trailing matrix", {panel.end, n_}, {panel.end, n_}, panel);
    }
    if (!pivoting_) place_diagonals();
    return method_;
  }

 private:
  void factor(Range strip, Range done) {
    const Range beyond{strip.end, n_};
    subtract("update columns", {strip.begin, n_}, strip, done);
    if (pivoting_) pivoting_->factor_strip(strip.begin);
    subtract("update rows", strip, beyond, done);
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

  // A[rows, columns] -= L[rows, through] · U[through, columns]
  void subtract(const char* name, Range rows, Range columns, Range through) {
    if (rows.size() == 0 || columns.size() == 0 || through.size() == 0) return;
    const size_t share = share_of(setup_.device(), rows.size(), columns.size());
    if (!gemms_.contains(share)) gemms_[share] = gemm_kernel(fallbacks_, gemm_file_, {.share = share});
    const Product<double> product{rows.size(),
                                  columns.size(),
                                  through.size(),
                                  -1,
                                  a_.from(rows.begin, through.begin),
                                  a_.from(through.begin, columns.begin),
                                  1,
                                  a_.from(rows.begin, columns.begin)};
    method_.commands.emplace_back(
        [=, kernel = gemms_[share]](Run& run) { launch_gemm(run.named(name), kernel, product); });
  }

  Setup& setup_;
  Fallbacks fallbacks_;
  Matrix a_;
  size_t n_;
  const char* gemm_file_;
  Kernel strips_;
  Kernel place_;
  Buffer<double> diagonals_;
  std::map<size_t, Kernel> gemms_;
  Method method_;
  std::optional<Pivoting> pivoting_;
};

}  // namespace

Method blocked(Setup& setup, const Matrix& a, size_t n, bool pivoting, bool portable) {
  return Planner(setup, a, n, pivoting, portable).plan();
}

}  // namespace bench::lu
