// The device's ceilings.
#include <vector>

#include "peak/arithmetic.hpp"
#include "peak/host.hpp"
#include "peak/matrix_units.hpp"
#include "peak/memory.hpp"

namespace bench::peak {
namespace {

// From within any first-level cache to far past the last level.
std::vector<size_t> working_sets(const Plan& plan) {
  constexpr size_t kSmallest = size_t{16} << 10U;
  if (plan.request.check) return {kSmallest, 16 * kSmallest};
  const size_t largest = size_t{1} << (plan.on_gpu() || plan.request.full ? 30U : 28U);
  std::vector<size_t> sizes;
  for (size_t bytes = kSmallest; bytes <= largest; bytes *= plan.request.full ? 2 : 4) sizes.push_back(bytes);
  return sizes;
}

void add_transfers(Plan& plan, size_t bytes, bool set_ceilings) {
  for (const bool upload : {true, false}) {
    for (const Route& route : kRoutes) {
      Case& added = plan.add<Transfer>(upload ? "Peak/upload" : "Peak/download", upload, route, bytes);
      added.axis("memory", route.name).axis("bytes", bytes).role = Case::Role::ceiling;
      added.includes_host = route.mapped;
      if (set_ceilings && upload && !route.mapped)
        added.defines_ceiling = fmt::format("upload_{}", route.name);
    }
  }
}

const Family kFamily([](Plan& plan) {
  const bool checking = plan.request.check;
  // The sizes of the default float transposes. The largest sets the ceiling.
  std::vector<size_t> copies = {size_t{16} << 20U, size_t{256} << 20U};
  if (plan.on_gpu() || plan.request.full) copies.push_back(size_t{1} << 30U);
  for (const size_t bytes : checking ? std::vector<size_t>{16, 12016} : copies) {
    plan.add<Copy>("Peak/copy", bytes).axis("bytes", bytes).defines_ceiling = "copy";
  }

  const auto arithmetic = [&]<class T>(const std::string& name, const Instruction<T>& instruction) {
    plan.add<Arithmetic<T>>("Peak/" + name, instruction, checking).defines_ceiling = name;
  };
  arithmetic("fp32", kFma<float>);
  arithmetic("fp64", kFma<double>);
  arithmetic("fp64_tensor", kMma);
  arithmetic("fp16", kHalfFma);
  arithmetic("int32", kIntMad);
  arithmetic("int8_dot", kDot);

  plan.add<LocalRead>("Peak/local", checking).defines_ceiling = "local";
  for (const size_t bytes : working_sets(plan)) {
    Case& read = plan.add<Read>("Peak/read", bytes, checking).axis("bytes", bytes);
    read.role = Case::Role::ceiling;
    if (bytes >= size_t{256} << 20U) read.defines_ceiling = "read";  // past the caches
  }
  for (const size_t bytes : working_sets(plan))
    plan.add<Latency>("Peak/latency", bytes, checking).axis("bytes", bytes).role = Case::Role::ceiling;

  Case& launch = plan.add<Launch>("Peak/launch");
  launch.role = Case::Role::ceiling;
  launch.host_dependent = true;

  // These reach the power limit. For a moment afterwards, an H100 ran kernels that its clock bounds up to 5%
  // faster than its stated clock allows, so only transfers follow.
  plan.add<MatrixUnits<float>>("Peak/fp16_tensor", checking).defines_ceiling = "fp16_tensor";
  plan.add<MatrixUnits<cl_int>>("Peak/int8_tensor", checking).defines_ceiling = "int8_tensor";

  add_transfers(plan, checking ? 1004 : size_t{64} << 20U, true);
  // The host's own copy may change its method, and so its rate, for an array far larger than its caches.
  if (plan.request.full && !checking) add_transfers(plan, size_t{512} << 20U, false);
});

}  // namespace
}  // namespace bench::peak
