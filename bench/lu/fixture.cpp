#include "lu/fixture.hpp"

namespace bench::lu {
namespace {

// Rows start on a cache line. A multiple of 4 KiB would put a whole column in one set of a CPU's cache.
size_t leading_dimension(size_t n) {
  const size_t ld = clbench::round_up(n, 16);
  return ld % 128 == 0 ? ld + 16 : ld;
}

}  // namespace

Factorisation::Factorisation(clbench::Setup& setup, const Variant& variant, size_t n, Elements input)
    : n_(n), input_(std::move(input)) {
  const size_t ld = leading_dimension(n);
  const size_t count = clbench::elements(n, ld);
  const auto padded = [=, input = input_](size_t i) { return i % ld < n ? input(i / ld, i % ld) : 0; };
  if (variant.transfers) {
    a_ = {setup.output<double>("A", count), 0, ld};
    host_in_ = setup.input<double>("host A", count, padded, clbench::Place::pageable);
    result_ = setup.output<double>("host LU", count, clbench::Place::pageable);
  } else {
    a_ = {setup.inout<double>("A", count, padded), 0, ld};
    result_ = a_.buffer;
  }
  method_ = variant.width != 0 ? eliminate(setup, a_, n, variant.width)
                               : blocked(setup, a_, n, variant.pivoting, variant.portable);
}

clbench::Work Factorisation::work() const {
  const auto n = static_cast<double>(n_);
  return {.bytes = 2 * sizeof(double) * n * n,
          .flops = 2 * n * n * n / 3,
          .headline = clbench::Work::Rate::flops};
}

void Factorisation::enqueue(clbench::Run& run) {
  if (host_in_) run.upload_mapped(*host_in_, a_.buffer);
  for (const auto& command : method_.commands) command(run);
  if (host_in_) run.download_mapped(a_.buffer, result_);
}

Factors Factorisation::factors() const {
  return {n_, a_.ld, result_.read(), method_.pivots ? method_.pivots->read() : std::vector<int>()};
}

}  // namespace bench::lu
