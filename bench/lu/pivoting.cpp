#include "lu/pivoting.hpp"

#include <algorithm>

namespace bench::lu {
namespace {

using namespace clbench;

constexpr const char* kTeamFile = "lu/pivot_team.cl";
constexpr const char* kShortFile = "lu/pivot_short.cl";
constexpr const char* kBandsFile = "lu/pivot.cl";

// -DTEAM_ANYWHERE lets Oclgrind check the team's kernel. PoCL 3.1 cannot run it.
bool can_form_teams(const Setup& setup) {
  return setup.device().nvidia_sm >= 80 || setup.build_options().find("-DTEAM_ANYWHERE") != std::string::npos;
}

}  // namespace

Pivoting::Pivoting(Setup& setup, Fallbacks& fallbacks, Method& method, Matrix a, size_t n,
                   const std::string& strips_file, bool portable)
    : setup_(setup),
      fallbacks_(fallbacks),
      method_(method),
      a_(std::move(a)),
      n_(n),
      pivots_(setup.output<cl_int>("pivots", n)) {
  method.pivots = pivots_;
  const auto build = [&](const char* file, const char* name) {
    const auto kernels =
        fallbacks.kernels({{file, name}, {file, "exchange_rows"}, {strips_file, "solve_rows"}}, "");
    exchange_ = kernels[1], solve_rows_ = kernels[2];
    return kernels[0];
  };

  if (!portable && can_form_teams(setup)) {
    const Kernel team = build(kTeamFile, "factor_strip_together");
    prepare_short();
    if (is_short(n)) {
      fallbacks.name_path("pivots in registers");
      return;
    }
    form_teams(team);
    if (team_for(n) != nullptr) {
      fallbacks.name_path(teams_.size() == 1 ? "pivots by a team"
                                             : "pivots by a team, with twice the rows in tall strips");
      return;
    }
    fallbacks.name_path("pivots by a team");
    fallbacks.note(fmt::format("one work-group in strips of over {} rows",
                               most_members_ * teams_.back().tile("TILE_ROWS")));
    prepare_bands();
  } else if (setup.device().is_cpu()) {
    on_cpu_ = build("lu/pivot_cpu.cl", "factor_strip");
  } else {
    build(kBandsFile, "factor_band");  // settles the configuration
    prepare_bands();
    fallbacks.name_path("pivots by one work-group");
  }
}

void Pivoting::prepare_short() {
  try {
    in_registers_ = {fallbacks_.beside({kShortFile, "factor_short_strip"}),
                     fallbacks_.beside({kShortFile, "exchange_rows"})};
  } catch (const TooLarge&) {
    fallbacks_.note("a team in short strips too");
  }
}

bool Pivoting::is_short(size_t rows) const {
  return in_registers_ && rows <= in_registers_->factor.number("HOST_SHORT");
}

void Pivoting::form_teams(const Kernel& ordinary) {
  teams_ = {ordinary};
  most_members_ = std::min(setup_.device().compute_units, ordinary.number("HOST_ITEMS") / 2);
  try {
    if (team_for(n_) == nullptr)
      teams_.push_back(fallbacks_.beside({kTeamFile, "factor_strip_together"}, "-DTALL=1"));
  } catch (const Unsupported&) {
    // A member cannot hold that many rows here. The row's label names what the tall strips take instead.
  }
  const size_t strip_width = ordinary.tile("TILE_STRIP");
  rolls_ = setup_.output<cl_int>("rolls", 2 * ceil_div(n_, strip_width));
  mail_ = setup_.output<cl_ulong>("mail", most_members_ * 4 * (2 + strip_width));
  method_.commands.emplace_back([rolls = rolls_, mail = mail_](Run& run) {
    run.clear(rolls);
    run.clear(mail);
  });
}

const Kernel* Pivoting::team_for(size_t rows) const {
  const auto holds_them = [&](const Kernel& team) { return rows <= most_members_ * team.tile("TILE_ROWS"); };
  const auto found = std::ranges::find_if(teams_, holds_them);
  return found == teams_.end() ? nullptr : &*found;
}

void Pivoting::prepare_bands() {
  const Kernel factor = fallbacks_.beside({kBandsFile, "factor_band"});
  by_bands_ = {factor, fallbacks_.beside({kBandsFile, "update_strip"}),
               setup_.output<double>("band", elements(n_, factor.number("HOST_BAND")))};
}

void Pivoting::factor_strip(size_t first) {
  Kernel exchange = exchange_;
  if (in_registers_ && is_short(n_ - first)) {
    add_launch(method_, in_registers_->factor, in_registers_->factor.groups(1), a_, n_, first, pivots_);
    exchange = in_registers_->exchange;
  } else if (const Kernel* team = team_for(n_ - first)) {
    const Grid members = team->groups(ceil_div(n_ - first, team->tile("TILE_ROWS")));
    add_launch(method_, *team, members, a_, n_, first, pivots_, rolls_, mail_);
  } else if (by_bands_) {
    factor_by_bands(*by_bands_, first);
  } else {
    add_launch(method_, on_cpu_, on_cpu_.groups(1), a_, n_, first, pivots_);
  }
  add_launch(method_, exchange, exchange.groups(ceil_div(n_, exchange.tile("TILE_SWAP")), 1), a_, n_, first,
             pivots_);
}

void Pivoting::factor_by_bands(const ByBands& kernels, size_t first) {
  const Kernel& factor = kernels.factor;
  const auto update = [&](size_t start, size_t width) {
    if (const size_t groups = ceil_div(n_ - start - width, factor.tile("TILE_ROWS")); groups != 0) {
      add_launch(method_, kernels.update, kernels.update.groups(groups), a_, n_, first, kernels.copy,
                 static_cast<cl_int>(start), static_cast<cl_int>(width));
    }
  };
  update(first, 0);
  const size_t end = std::min(first + factor.tile("TILE_STRIP"), n_);
  for (size_t start = first; start < end; start += factor.number("HOST_BAND")) {
    const size_t width = std::min(factor.number("HOST_BAND"), end - start);
    add_launch(method_, factor, factor.groups(1), a_, n_, first, kernels.copy, static_cast<cl_int>(start),
               static_cast<cl_int>(width), pivots_);
    update(start, width);
  }
}

}  // namespace bench::lu
