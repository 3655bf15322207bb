#include "emulated/launches.hpp"

#include <algorithm>
#include <array>

namespace bench::emulated {
namespace {

using clbench::ceil_div;
using clbench::elements;
using clbench::round_up;

// The sum of so many products of residues fits an int. A longer k is taken in stretches.
constexpr size_t kLongestStretch = 131072;

// By the negative of survey.cl's choice.
constexpr std::array kReasons = {"the sizes within a row or column are too uneven",
                                 "an element is beyond 2^400 or under 2^-400", "an element is not finite"};

}  // namespace

Launches::Launches(clbench::Setup& setup, const Operation<double>& operation)
    : product_(operation.product),
      fallbacks_(setup),
      native_rung_(dgemm::best_rung(setup.device())),
      native_(setup, fallbacks_, native_rung_, operation, {.gated = true}),
      survey_(setup.kernel("emulated/survey.cl", "survey")),
      weigh_(setup.kernel("emulated/survey.cl", "weigh")),
      decide_(setup.kernel("emulated/survey.cl", "decide")),
      split_(setup.kernel("emulated/split.cl", "split")),
      join_(setup.kernel("emulated/join.cl", "join")) {
  const auto& [m, n, k, alpha, a, b, beta, c] = product_;
  products_ = build_or_step_down(fallbacks_, best_loop(setup.device()), [&](Loop loop) {
    return LoopKernel{fallbacks_.kernel({"emulated/products.cl", "products"}, defines_for(loop)), loop};
  });
  fallbacks_.name_path("emulated");
  // A work-group takes further tasks where there are more moduli.
  products_grid_ = products_.grid(setup.device(), m, n, kFewestModuli);
  a_ = make_operand(setup, "A", a, m, products_.tile().rows, !operation.trans_a);
  b_ = make_operand(setup, "B", b, n, products_.tile().columns, operation.trans_b);
  systems_ = setup.input<System>("moduli", kMostModuli - kFewestModuli + 1,
                                 [](size_t i) { return system_of(kFewestModuli + i); });
  choice_ = setup.output<cl_int>("choice", 1);
  results_ = setup.output<cl_uchar>("residues of C", elements(kMostModuli * a_.padded_rows, b_.padded_rows));
  maps_ = tensor_maps(setup);
}

Launches::Operand Launches::make_operand(clbench::Setup& setup, const std::string& name,
                                         const Matrix<double>& matrix, size_t rows, size_t tile_side,
                                         bool k_along_rows) const {
  const size_t padded_rows = round_up(rows, std::max(tile_side, LoopKernel::kBoxLines));
  const size_t depth = round_up(std::min(product_.k, kLongestStretch), LoopKernel::kSlabBytes);
  const size_t tallies = elements(rows, ceil_div(product_.k, survey_.tile("TILE_DEPTH")));
  return {matrix,
          rows,
          padded_rows,
          k_along_rows ? matrix.ld : 1,
          k_along_rows ? 1 : matrix.ld,
          setup.output<cl_ulong4>("tallies of " + name, tallies),
          setup.output<double>("inverse norms of " + name, rows),
          setup.output<cl_float2>("verdicts on " + name, rows),
          setup.output<cl_uchar>("residues of " + name, elements(kMostModuli * padded_rows, depth))};
}

void Launches::survey(clbench::Run& run, const Operand& operand) const {
  const size_t items = survey_.groups(1).local[0];
  const size_t hands = std::min<size_t>(operand.k_step == 1 ? 16 : 8, items);
  const clbench::Grid grid = survey_.groups(ceil_div(operand.rows, items / hands) *
                                            ceil_div(product_.k, survey_.tile("TILE_DEPTH")));
  run.launch(survey_, grid, operand.matrix.buffer, operand.matrix.offset, operand.row_step, operand.k_step,
             as_int(operand.rows), as_int(product_.k), as_int(hands), operand.tallies);
  run.launch(weigh_, weigh_.cover(operand.rows), operand.tallies, as_int(operand.rows), as_int(product_.k),
             operand.inverse_norms, operand.verdicts);
}

void Launches::split(clbench::Run& run, const Operand& operand, size_t first, size_t depth) const {
  const size_t plane_bytes = operand.padded_rows * round_up(depth, LoopKernel::kSlabBytes);
  run.launch(split_, split_.cover(plane_bytes / 16), operand.matrix.buffer,
             operand.matrix.offset + first * operand.k_step, operand.row_step, operand.k_step,
             as_int(operand.rows), as_int(depth), operand.inverse_norms, systems_, choice_, operand.residues,
             plane_bytes);
}

void Launches::add_stretch(clbench::Run& run, size_t first, size_t depth) const {
  const auto& [m, n, k, alpha, a, b, beta, c] = product_;
  split(run, a_, first, depth);
  split(run, b_, first, depth);
  run.launch(products_.kernel, products_grid_, as_int(m), as_int(n), as_int(a_.padded_rows),
             as_int(b_.padded_rows), as_int(ceil_div(depth, LoopKernel::kSlabBytes)), a_.residues,
             b_.residues, systems_, choice_, results_, maps_);
  const size_t plane_bytes = a_.padded_rows * b_.padded_rows;
  run.launch(join_, join_.cover(plane_bytes / 16), as_int(m), as_int(n), as_int(b_.padded_rows), results_,
             plane_bytes, a_.inverse_norms, b_.inverse_norms, systems_, choice_, alpha,
             first == 0 ? beta : 1.0, c.buffer, c.offset, c.ld);
}

void Launches::operator()(clbench::Run& run) const {
  survey(run, a_);
  survey(run, b_);
  run.launch(decide_, decide_.groups(1), a_.verdicts, as_int(a_.rows), b_.verdicts, as_int(b_.rows), systems_,
             choice_);
  for (size_t first = 0; first < product_.k; first += kLongestStretch)
    add_stretch(run, first, std::min(kLongestStretch, product_.k - first));
  native_.enqueue_gated(run, choice_);
}

std::string Launches::label_after_run() const {
  const cl_int choice = choice_.read().front();
  if (choice > 0)
    return fallbacks_.label_for(
        fmt::format("emulated with {} moduli, by {}", choice, name_of(products_.loop)));
  return fallbacks_.label_for(
      fmt::format("native, by {}, since {}", native_rung_.name, kReasons.at(static_cast<size_t>(-choice))));
}

}  // namespace bench::emulated
