// Blurs an image of 8-bit colours, and counts pixels a second.
#include <clbench/clbench.hpp>
#include <clbench/image.hpp>

#include "weights.h"

using namespace clbench;

class Blur : public Fixture {
 public:
  Blur(Setup& setup, ImageLayout layout)
      : in_(Image<cl_uchar4>::input(setup, "in", layout)),
        out_(Image<cl_uchar4>::output(setup, "out", layout)),
        edges_(setup, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST),
        kernel_(setup.kernel("blur.cl", "blur")) {}

  [[nodiscard]] Work work() const override { return {.items = double(in_.size()), .item_name = "pixels"}; }
  void enqueue(Run& run) override {
    run.launch(kernel_, kernel_.cover(in_.width(), in_.height()), in_, edges_, out_);
  }
  void check() override {
    out_.expect([&](size_t i) { return blurred(long(i)); }, {.ulps = 1});
  }

 private:
  [[nodiscard]] cl_uchar4 blurred(long i) const {
    const long width = long(in_.width()), height = long(in_.height());
    cl_float4 sum{{0.5, 0.5, 0.5, 0.5}};  // so that cutting off the fraction rounds
    for (long dy = -RADIUS; dy <= RADIUS; ++dy) {
      for (long dx = -RADIUS; dx <= RADIUS; ++dx) {
        const long x = std::clamp(i % width + dx, 0L, width - 1);
        const cl_uchar4 pixel = in_.initial(std::clamp(i / width + dy, 0L, height - 1) * width + x);
        for (int lane = 0; lane < 4; ++lane) sum.s[lane] += WEIGHT(dx, dy) * float(pixel.s[lane]);
      }
    }
    return {{cl_uchar(sum.s[0]), cl_uchar(sum.s[1]), cl_uchar(sum.s[2]), cl_uchar(sum.s[3])}};
  }

  Image<cl_uchar4> in_, out_;
  Sampler edges_;
  Kernel kernel_;
};

const Family kFamily([](Plan& plan) {
  for (const Shape& size :
       plan.shapes(2, {.core = {{1280, 720}}, .gpu = {{7680, 4320}}, .check = {{37, 19}}})) {
    const ImageLayout layout{.width = size[0], .height = size[1], .channels = CL_UNORM_INT8};
    plan.add<Blur>("Blur/image", layout).axis("width", size[0]).axis("height", size[1]);
  }
});
