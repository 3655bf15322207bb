// The device's ceilings. Where several forms of a kernel could be the fastest, each is tried.
#include <algorithm>
#include <array>
#include <vector>

#include <clbench/clbench.hpp>

#include "gemm/tensor_cores.hpp"

namespace bench::peak {
namespace {

using namespace clbench;

struct Form {
  Kernel kernel;
  Grid grid;
};

template <class Launch>
Form fastest(Setup& setup, const std::vector<Form>& forms, Launch launch) {
  return forms[setup.fastest(forms.size(), [&](Run& run, size_t form) { launch(run, forms[form]); })];
}

class Copy : public Fixture {
 public:
  Copy(Setup& setup, size_t bytes)
      : in_(setup.input<cl_ulong>("in", bytes / sizeof(cl_ulong))),
        out_(setup.output<cl_ulong>("out", in_.size())),
        vectors_(bytes / sizeof(cl_uint4)) {
    const Kernel one = setup.kernel("peak/copy.cl", "copy_one");
    const Kernel two = setup.kernel("peak/copy.cl", "copy_two");
    std::vector<Form> forms = {{one, one.cover(vectors_)}, {two, two.cover(ceil_div(vectors_, 2))}};
    if (setup.device().is_cpu()) {
      const Kernel runs = setup.kernel("peak/copy.cl", "copy_run");
      forms.push_back({runs, runs.groups(32 * setup.device().compute_units)});
    }
    best_ = fastest(setup, forms, [this](Run& run, const Form& form) { launch(run, form); });
  }

  [[nodiscard]] Work work() const override { return {.bytes = 2.0 * static_cast<double>(in_.bytes())}; }
  void enqueue(Run& run) override { launch(run, best_); }
  void check() override { out_.expect(Random<cl_ulong>::named(in_.name())); }

 private:
  void launch(Run& run, const Form& form) const { run.launch(form.kernel, form.grid, in_, out_, vectors_); }

  Buffer<cl_ulong> in_;
  Buffer<cl_ulong> out_;
  size_t vectors_;
  Form best_;
};

// Every multiply-add adds exactly 1, so the result counts them: one that the compiler dropped would show.
template <class T>
class Arithmetic : public Fixture {
 public:
  Arithmetic(Setup& setup, bool tensor, bool checking) : steps_(checking ? 16 : 4096), tensor_(tensor) {
    const Device& device = setup.device();
    if (tensor) require_tensor_cores(setup);
    const size_t lanes = checking ? 256 : device.compute_units * (device.is_cpu() ? 4096 : 8192);
    in_ = setup.input<T>("in", lanes, start);
    out_ = setup.output<T>("out", lanes);
    best_ = fastest(setup, forms(setup, lanes), [this](Run& run, const Form& form) { launch(run, form); });
  }

  [[nodiscard]] Work work() const override {
    const double per_step = tensor_ ? 16 * 8 * 4 / 32.0 : 1;  // a warp shares one product of matrices
    return {.flops = 2 * per_step * static_cast<double>(in_.size() * kChains * steps_)};
  }
  void enqueue(Run& run) override { launch(run, best_); }
  void check() override {
    const size_t gain = kChains * steps_ * (tensor_ ? 4 : 1) + kChains * (kChains - 1) / 2;
    out_.expect([&](size_t i) { return kChains * start(i) + static_cast<T>(gain); });
  }

 private:
  static constexpr size_t kChains = 12;
  static T start(size_t i) { return Random<uint8_t>()(i); }

  std::vector<Form> forms(Setup& setup, size_t lanes) const {
    std::vector<Form> all;
    const auto add = [&](const char* file, size_t width, bool use_fma) {
      const auto defines =
          fmt::format("-DREAL={0} -DVECTOR={0}{1} -DPEAK_CHAINS={2} -DUSE_FMA={3:d}", kRealName<T>,
                      width > 1 ? std::to_string(width) : "", kChains, use_fma);
      const Kernel kernel = setup.kernel(file, "multiply_add", defines);
      Grid grid = kernel.cover(lanes / width);
      if (lanes / width < grid.local[0]) grid = {lanes / width};
      all.push_back({kernel, grid});
    };
    const size_t native = std::clamp<size_t>(setup.device().vector_bytes / sizeof(T), 1, 16);
    if (tensor_) {
      add("peak/mma.cl", 1, true);
    } else {
      add("peak/fma.cl", native, true);
      add("peak/fma.cl", native, false);
      add("peak/fma.cl", native == 16 ? 8 : 2 * native, false);
    }
    return all;
  }

  void launch(Run& run, const Form& form) const {
    run.launch(form.kernel, form.grid, in_, out_, T{1}, T{1}, steps_);
  }

  cl_uint steps_;
  bool tensor_;
  Buffer<T> in_;
  Buffer<T> out_;
  Form best_;
};

class Launch : public Fixture {
 public:
  explicit Launch(Setup& setup)
      : touch_(setup.kernel("peak/launch.cl", "touch")), out_(setup.output<cl_uint>("out", 1)) {}

  [[nodiscard]] Work work() const override { return {}; }
  void enqueue(Run& run) override { run.launch(touch_, {1, 1}, out_, kValue); }
  void check() override {
    out_.expect([](size_t) { return kValue; });
  }

 private:
  static constexpr cl_uint kValue = 42;
  Kernel touch_;
  Buffer<cl_uint> out_;
};

struct Route {
  const char* name;
  Place host;
  bool mapped;
};

constexpr std::array kRoutes = {Route{"pageable", Place::pageable, false},
                                Route{"pinned", Place::pinned, false},
                                Route{"mapped", Place::pageable, true}};

class Transfer : public Fixture {
 public:
  Transfer(Setup& setup, bool upload, Route route, size_t bytes)
      : upload_(upload),
        mapped_(route.mapped),
        from_(setup.input<cl_uint>("source", bytes / sizeof(cl_uint), kData,
                                   upload ? route.host : Place::device)),
        to_(setup.output<cl_uint>("destination", from_.size(), upload ? Place::device : route.host)) {}

  [[nodiscard]] Work work() const override { return {.bytes = static_cast<double>(from_.bytes())}; }
  void enqueue(Run& run) override {
    if (upload_) {
      mapped_ ? run.upload_mapped(from_, to_) : run.upload(from_, to_, 0, from_.size());
    } else {
      mapped_ ? run.download_mapped(from_, to_) : run.download(from_, to_, 0, from_.size());
    }
  }
  void check() override { to_.expect(kData); }

 private:
  static constexpr Random<cl_uint> kData{};
  bool upload_;
  bool mapped_;
  Buffer<cl_uint> from_;
  Buffer<cl_uint> to_;
};

const Family kFamily([](Plan& plan) {
  const bool checking = plan.request.check;
  // The sizes of the default float transposes. The largest sets the ceiling.
  std::vector<size_t> copies = {size_t{16} << 20U, size_t{256} << 20U};
  if (plan.on_gpu() || plan.request.full) copies.push_back(size_t{1} << 30U);
  for (const size_t bytes : checking ? std::vector<size_t>{16, 12016} : copies) {
    plan.add<Copy>("Peak/copy", bytes).axis("bytes", bytes).defines_ceiling = "copy";
  }

  plan.add<Arithmetic<float>>("Peak/fp32", false, checking).defines_ceiling = "fp32";
  plan.add<Arithmetic<double>>("Peak/fp64", false, checking).defines_ceiling = "fp64";
  plan.add<Arithmetic<double>>("Peak/fp64_tensor", true, checking).defines_ceiling = "fp64_tensor";
  Case& launch = plan.add<Launch>("Peak/launch");
  launch.role = Case::Role::ceiling;
  launch.host_dependent = true;

  const size_t bytes = checking ? 1004 : size_t{64} << 20U;
  for (const bool upload : {true, false}) {
    for (const Route& route : kRoutes) {
      Case& added = plan.add<Transfer>(upload ? "Peak/upload" : "Peak/download", upload, route, bytes);
      added.axis("memory", route.name).axis("bytes", bytes).role = Case::Role::ceiling;
      added.includes_host = route.mapped;
      if (upload && !route.mapped) added.defines_ceiling = fmt::format("upload_{}", route.name);
    }
  }
});

}  // namespace
}  // namespace bench::peak
