// Two levels of blocking. Inside a panel, each strip catches up with the panel's earlier strips just before
// it is factored (Crout's order). The rest of the matrix then takes the whole panel in one large product.
#include <algorithm>
#include <map>

#include "gemm/tensor_cores.hpp"
#include "lu/method.hpp"

namespace bench::lu {
namespace {

using namespace clbench;

struct Range {
  size_t begin;
  size_t end;
  [[nodiscard]] size_t size() const { return end - begin; }
};

const char* best_gemm_file(const Device& device) {
  if (has_tensor_cores(device)) return "dgemm/tensor.cl";
  return device.is_cpu() ? "dgemm/cpu.cl" : "dgemm/register.cl";
}

class Planner {
 public:
  Planner(Setup& setup, Matrix a, size_t n, bool pivoting)
      : setup_(setup), fallbacks_(setup), a_(std::move(a)), n_(n) {
    const char* strips = setup.device().is_cpu() ? "lu/strips_cpu.cl" : "lu/strips.cl";
    if (!pivoting) {
      const auto kernels =
          fallbacks_.kernels({{strips, "factor_strips"}, {"lu/diagonals.cl", "place_diagonals"}}, "");
      strips_ = kernels[0], place_ = kernels[1];
      diagonals_ = setup.output<double>("diagonals", elements(n, strips_.tile("TILE_STRIP")));
      return;
    }
    method_.pivots = setup.output<cl_int>("pivots", n);
    // -DTEAM_ANYWHERE lets Oclgrind check the team's kernel. PoCL 3.1 cannot run it.
    const bool team =
        setup.device().nvidia_sm >= 80 || setup.build_options().find("-DTEAM_ANYWHERE") != std::string::npos;
    const char* file = team                      ? "lu/pivot_team.cl"
                       : setup.device().is_cpu() ? "lu/pivot_cpu.cl"
                                                 : "lu/pivot.cl";
    std::vector<Fallbacks::Entry> entries = {
        {file, "factor_strip"}, {file, "exchange_rows"}, {strips, "solve_rows"}};
    if (team) entries.push_back({file, "factor_strip_together"});
    const auto kernels = fallbacks_.kernels(entries, "");
    factor_ = kernels[0], exchange_ = kernels[1], strips_ = kernels[2];
    if (team) form_team(kernels[3]);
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
    if (!method_.pivots) place_diagonals();
    return method_;
  }

 private:
  struct Team {
    Kernel kernel;
    size_t most_members;
    Buffer<cl_int> rolls;
    Buffer<cl_ulong> mail;
  };

  void form_team(const Kernel& kernel) {
    const size_t strip_width = kernel.tile("TILE_STRIP");
    const size_t most = std::min(setup_.device().compute_units, kernel.tile("TILE_ITEMS") / 2);
    team_ = {kernel, most, setup_.output<cl_int>("rolls", 2 * ceil_div(n_, strip_width)),
             setup_.output<cl_ulong>("mail", most * 4 * (2 + strip_width))};
    method_.commands.emplace_back([rolls = team_->rolls, mail = team_->mail](Run& run) {
      run.clear(rolls);
      run.clear(mail);
    });
  }

  void factor(Range strip, Range done) {
    const Range beyond{strip.end, n_};
    subtract("update columns", {strip.begin, n_}, strip, done);
    if (method_.pivots) pivot(strip);
    subtract("update rows", strip, beyond, done);
    if (!method_.pivots) {
      launch(strips_, strips_.cover(std::max<size_t>(beyond.size(), 1), 1), strip, diagonals_);
    } else if (beyond.size() != 0) {
      launch(strips_, strips_.cover(beyond.size(), 1), strip);
    }
  }

  void pivot(Range strip) {
    const size_t members = team_ ? ceil_div(n_ - strip.begin, team_->kernel.tile("TILE_TEAM")) : 0;
    if (team_ && members <= team_->most_members) {
      launch(team_->kernel, team_->kernel.groups(members), strip, *method_.pivots, team_->rolls, team_->mail);
    } else {
      if (team_) fallbacks_.note("one work-group for strips too tall for a team");
      launch(factor_, factor_.groups(1), strip, *method_.pivots);
    }
    launch(exchange_, exchange_.groups(ceil_div(n_, exchange_.tile("TILE_SWAP")), 1), strip, *method_.pivots);
  }

  void place_diagonals() {
    method_.commands.emplace_back([kernel = place_, a = a_, n = n_, diagonals = diagonals_](Run& run) {
      run.launch(kernel, kernel.cover(diagonals.size() / n, n), a.buffer, static_cast<cl_int>(n), a.ld,
                 diagonals);
    });
  }

  template <class... Buffers>
  void launch(const Kernel& kernel, const Grid& grid, Range strip, const Buffers&... buffers) {
    method_.commands.emplace_back([=, a = a_, n = static_cast<cl_int>(n_)](Run& run) {
      run.launch(kernel, grid, a.buffer, n, a.ld, static_cast<cl_int>(strip.begin), buffers...);
    });
  }

  // A[rows, columns] -= L[rows, through] · U[through, columns]
  void subtract(const char* name, Range rows, Range columns, Range through) {
    if (rows.size() == 0 || columns.size() == 0 || through.size() == 0) return;
    const size_t share = share_of(setup_.device(), rows.size(), columns.size());
    if (!gemms_.contains(share))
      gemms_[share] = gemm_kernel(fallbacks_, best_gemm_file(setup_.device()), {.share = share});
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
  Kernel strips_;
  Kernel place_;
  Buffer<double> diagonals_;
  Kernel factor_;
  Kernel exchange_;
  std::optional<Team> team_;
  std::map<size_t, Kernel> gemms_;
  Method method_;
};

}  // namespace

Method blocked(Setup& setup, const Matrix& a, size_t n, bool pivoting) {
  return Planner(setup, a, n, pivoting).plan();
}

}  // namespace bench::lu
