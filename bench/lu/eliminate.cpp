#include "lu/method.hpp"

namespace bench::lu {

Method eliminate(clbench::Setup& setup, const Matrix& a, size_t n, size_t width) {
  const auto lower = setup.output<double>("L", a.buffer.size());
  const auto defines = fmt::format("-DWIDTH={}", width);
  const auto step = setup.kernel("lu/eliminate.cl", "eliminate", defines);
  const auto combine = setup.kernel("lu/eliminate.cl", "combine", defines);
  const auto enqueue = [=](clbench::Run& run) {
    const auto side = static_cast<cl_int>(n);
    for (size_t next = 1; next < n; ++next) {
      clbench::Grid grid = step.cover(clbench::ceil_div(n, width) - next / width, n - next);
      grid.offset = {next / width, next};
      run.launch(step, grid, a.buffer, lower, side, a.ld, static_cast<cl_int>(next - 1));
    }
    run.launch(combine, combine.cover(n, n), a.buffer, lower, side, a.ld);
  };
  return {{enqueue}, std::nullopt};
}

}  // namespace bench::lu
