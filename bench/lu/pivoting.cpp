#include "lu/pivoting.hpp"

#include <algorithm>

namespace bench::lu {
namespace {

using namespace clbench;

constexpr const char* kTeamFile = "lu/pivot_team.cl";
constexpr const char* kColumnsFile = "lu/pivot.cl";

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
    form_teams(build(kTeamFile, "factor_strip_together"));
    if (team_for(n) != nullptr) {
      fallbacks.name_path(teams_.size() == 1 ? "pivots by a team"
                                             : "pivots by a team, with twice the rows in tall strips");
      return;
    }
    fallbacks.name_path("pivots by a team");
    fallbacks.note(fmt::format("a launch for each column in strips of over {} rows",
                               most_members_ * teams_.back().tile("TILE_ROWS")));
    prepare_columns();
  } else if (setup.device().is_cpu()) {
    on_cpu_ = build("lu/pivot_cpu.cl", "factor_strip");
  } else {
    build(kColumnsFile, "eliminate_column");  // settles the configuration
    prepare_columns();
    fallbacks.name_path("pivots by a launch for each column");
  }
}

void Pivoting::form_teams(const Kernel& ordinary) {
  teams_ = {ordinary};
  most_members_ = std::min(setup_.device().compute_units, ordinary.tile("TILE_ITEMS") / 2);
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

void Pivoting::prepare_columns() {
  const auto kernel = [&](const char* name) { return fallbacks_.beside({kColumnsFile, name}); };
  const Kernel eliminate = kernel("eliminate_column");
  by_columns_ = {kernel("open_strip"), eliminate, kernel("exchange_rows"),
                 setup_.output<cl_int>("places", n_),
                 setup_.output<cl_ulong2>("bids", 2 * eliminate.tile("TILE_GROUPS"))};
}

void Pivoting::factor_strip(size_t first) {
  if (const Kernel* team = team_for(n_ - first)) {
    const Grid members = team->groups(ceil_div(n_ - first, team->tile("TILE_ROWS")));
    add_launch(method_, *team, members, a_, n_, first, pivots_, rolls_, mail_);
  } else if (by_columns_) {
    return factor_by_columns(*by_columns_, first);
  } else {
    add_launch(method_, on_cpu_, on_cpu_.groups(1), a_, n_, first, pivots_);
  }
  exchange_rows(exchange_, first);
}

void Pivoting::factor_by_columns(const ByColumns& kernels, size_t first) {
  const auto& [open, eliminate, exchange, places, bids] = kernels;
  const size_t groups =
      std::min(ceil_div(n_ - first, eliminate.tile("TILE_ROWS")), eliminate.tile("TILE_GROUPS"));
  add_launch(method_, open, open.groups(groups), a_, n_, first, places, bids);
  for (size_t column = first; column < std::min(first + eliminate.tile("TILE_STRIP"), n_); ++column) {
    add_launch(method_, eliminate, eliminate.groups(groups), a_, n_, first, places, bids, pivots_,
               static_cast<cl_int>(column));
  }
  exchange_rows(exchange, first);
}

void Pivoting::exchange_rows(const Kernel& kernel, size_t first) {
  add_launch(method_, kernel, kernel.groups(ceil_div(n_, kernel.tile("TILE_SWAP")), 1), a_, n_, first,
             pivots_);
}

}  // namespace bench::lu
