// y = a·x + y, in two variants over a sweep of sizes.
#include <clbench/clbench.hpp>

using namespace clbench;

class Saxpy : public Fixture {
 public:
  Saxpy(Setup& setup, const std::string& variant, size_t n)
      : x_(setup.input<float>("x", n)),
        y_(setup.inout<float>("y", n)),
        kernel_(setup.kernel("saxpy/" + variant + ".cl", "saxpy")) {}

  // x and y are read, and y is written.
  [[nodiscard]] Work work() const override { return {.bytes = 3 * static_cast<double>(x_.bytes())}; }

  void enqueue(Run& run) override { run.launch(kernel_, kernel_.cover(x_.size()), kA, x_, y_, x_.size()); }

  void check() override {
    y_.expect([&](size_t i) { return kA * x_.initial(i) + y_.initial(i); }, {.tolerance = 1e-6});
  }

 private:
  static constexpr float kA = 2.5F;
  Buffer<float> x_;
  Buffer<float> y_;
  Kernel kernel_;
};

const Family kFamily([](Plan& plan) {
  const Shapes sizes = {
      .core = {{1 << 16}, {1 << 20}, {1 << 24}}, .gpu = {{1 << 28}}, .check = {{1}, {1003}}};
  for (const Shape& shape : plan.shapes(1, sizes)) {
    for (const std::string variant : {"scalar", "vector4"}) {
      plan.add<Saxpy>(fmt::format("Saxpy/{}/n:{}", variant, shape[0]), variant, shape[0]).ceiling = "copy";
    }
  }
});
