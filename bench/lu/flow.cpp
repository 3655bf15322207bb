// Without pivoting, on tensor cores: one launch for each panel (kernels/lu/flow.cl), and one product after
// it.
#include "lu/products.hpp"

namespace bench::lu {

Method flowing(clbench::Setup& setup, Fallbacks& fallbacks, const Matrix& a, size_t n) {
  const clbench::Kernel kernel = fallbacks.beside({"lu/flow.cl", "factor_panel"});
  const size_t side = kernel.tile("TILE_SIDE");
  const size_t tiles = clbench::ceil_div(n, side);
  const auto counters = setup.output<cl_int>("counters", 1 + 2 * tiles);
  fallbacks.name_path("a launch for each panel");

  Method method;
  Products products(setup.device(), fallbacks, method, a, false);
  method.commands.emplace_back([counters](clbench::Run& run) { run.clear(counters); });
  const auto square = [](size_t x) { return x * x; };
  for (size_t start = 0, drawn = 0; start < n;) {
    const Range panel = panel_from(start, n, kernel, side);
    const size_t first = start / side;
    const size_t end = clbench::ceil_div(panel.end, side);
    const size_t tickets = 1 + square(tiles - first) - square(tiles - end);  // the last may find no tile
    add_launch(method, kernel, kernel.groups(tickets), a, n, first, static_cast<cl_int>(end), counters,
               static_cast<cl_int>(drawn));
    products.subtract("update trailing matrix", {panel.end, n}, {panel.end, n}, panel);
    start = panel.end, drawn += tickets;
  }
  return method;
}

}  // namespace bench::lu
