// Each kind of argument, and each kind of check.
#include "clbench/image.hpp"
#include "on_device.hpp"

namespace clbench {

class Kinds : public OnDevice {
 protected:
  std::unique_ptr<Instance> with_kernel(const char* name, const std::function<void(clbench::Setup&)>& declare,
                                        const char* defines = "",
                                        Instance::Purpose purpose = Instance::Purpose::measure) {
    return instantiate(
        [&](clbench::Setup& setup) {
          kernel = setup.kernel("probe/kinds.cl", name, defines);
          declare(setup);
        },
        purpose);
  }

  Kernel kernel;
};

TEST_F(Kinds, VectorsPassThroughLocalMemory) {
  Buffer<cl_float4> in;
  Buffer<cl_float4> out;
  const auto instance = with_kernel("reverse", [&](clbench::Setup& setup) {
    in = setup.input<cl_float4>("in", 24);
    out = setup.output<cl_float4>("out", 24);
  });
  size_t count = 16;
  size_t local = 8;
  script = [&](clbench::Run& run) {
    run.launch(kernel, kernel.with_group(8).cover(count), in, out, LocalArray<cl_float4>(local));
    EXPECT_EQ(run.commands()[0].code->local_bytes - kernel.code()->local_bytes, 16 * local);
  };
  const auto reversed = [&](size_t i) { return in.initial(i ^ 7U); };
  instance->run_first();
  EXPECT_NE(in.initial(0).s[0], in.initial(0).s[1]);
  EXPECT_THAT([&] { out.expect(reversed); }, fails_with<WrongResult>("out[16].s0 is never written"));
  count = 24;
  instance->run_first();
  out.expect(reversed);

  const auto last_lane_differs = [&](size_t i) {
    cl_float4 value = reversed(i);
    value.s[3] = 9;
    return value;
  };
  out.expect(last_lane_differs, {.lanes = 3});
  EXPECT_THAT([&] { out.expect(last_lane_differs); }, fails_with<WrongResult>("out[0].s3 is "));

  const std::string id = instance->workload().id;
  local = 9;
  instance->run_first();
  EXPECT_THAT(instance->workload().id, testing::AllOf(testing::Ne(id), testing::Ne("")));
  local = device.local_memory;
  EXPECT_THAT([&] { instance->run_first(); }, fails_with<TooLarge>("of local memory"));
  EXPECT_THAT([&] { std::ignore = kernel.with_group(64, 64, 64); },
              fails_with<TooLarge>("262144 work-items"));
}

class Images : public Kinds {
 protected:
  std::unique_ptr<Instance> shifting(Instance::Purpose purpose = Instance::Purpose::measure) {
    script = [this](clbench::Run& run) { run.launch(kernel, {{64, 64}}, in, edges, out, rows); };
    checks = [this] {
      out.expect([&](size_t i) { return in.initial((i + 1) % in.width() == 0 ? i : i + 1); });
    };
    const auto declare = [this](clbench::Setup& setup) {
      in = Image<cl_uchar4>::input(setup, seed, layout);
      out = Image<cl_uchar4>::output(setup, "out", layout);
      edges = Sampler(setup, addressing, CL_FILTER_NEAREST);
    };
    return with_kernel("shift", declare, "", purpose);
  }

  ImageLayout layout{.width = 7, .height = 5, .channels = CL_UNORM_INT8};
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP_TO_EDGE;
  std::string seed = "in";
  int rows = 5;
  Image<cl_uchar4> in;
  Image<cl_uchar4> out;
  Sampler edges;
};

TEST_F(Images, ArePoisonedAndAuditedAsArraysAre) {
  rows = 4;
  EXPECT_THAT([&] { shifting()->run_first(); }, fails_with<WrongResult>("out[4][0].s0 is never written"));
  rows = 5;
  const auto instance = shifting();
  instance->run_first();
  EXPECT_TRUE(instance->verified());
  instance->renew_arrays();
  instance->audit()->check_last_run();

  instance->audit()->spoil_outputs();
  rows = 2;
  instance->run(Method::bare);
  EXPECT_THAT([&] { instance->audit()->check_last_run(); }, fails_with<std::runtime_error>("out[2][0]"));

  const std::array<size_t, 3> corner{6, 1, 0};
  const std::array<size_t, 3> one{1, 1, 1};
  const cl_uint zero = 0;
  clEnqueueWriteImage(session.queue.handle(), in.memory()(), CL_TRUE, corner.data(), one.data(), 0, 0, &zero,
                      0, nullptr, nullptr);
  EXPECT_THAT([&] { instance->audit()->check_last_run(); },
              fails_with<std::runtime_error>("the input in[13] was overwritten"));
}

TEST_F(Images, TheWorkIdFollowsTheirShapeFormatPixelsAndSampler) {
  const auto measured = shifting();
  measured->run_first();
  std::set<std::string> seen = {"", shifting(Instance::Purpose::describe)->workload().id};
  EXPECT_TRUE(seen.contains(measured->workload().id));
  for (const auto& change : std::vector<std::function<void()>>{
           [&] { std::swap(layout.width, layout.height); }, [&] { layout.channels = CL_UNSIGNED_INT8; },
           [&] { seed = "other"; }, [&] { addressing = CL_ADDRESS_CLAMP; }}) {
    change();
    EXPECT_TRUE(seen.insert(shifting(Instance::Purpose::describe)->workload().id).second) << seen.size();
  }
}

TEST_F(Images, WhatTheDeviceLacksIsASkipAndAMistakeIsAFailure) {
  const auto making = [&](const ImageLayout& wanted) {
    return [&, wanted] {
      instantiate([&](clbench::Setup& setup) { Image<cl_uchar4>::output(setup, "x", wanted); });
    };
  };
  EXPECT_THAT(making({1U << 24U, 1}), fails_with<Unsupported>("x has a width of 16777216"));
  EXPECT_THAT(making({4, 4, 0, CL_FLOAT, CL_BGRA}),
              fails_with<Unsupported>("no image2d_t of CL_BGRA and CL_FLOAT"));
  EXPECT_THAT(making({4, 4, 0, CL_FLOAT}),
              fails_with<std::runtime_error>("has 16 bytes, but one of x has 4"));
  EXPECT_THAT(making({4, 0, 4}), fails_with<std::runtime_error>("has no height"));
  device.images = false;
  EXPECT_THAT(making({4, 4}), fails_with<Unsupported>("no images"));
}

TEST_F(Images, ThreeDimensionsAreCovered) {
  for (const bool layered : {false, true}) {
    Image<cl_uint4> solid;
    Buffer<cl_uint4> flat;
    const auto instance =
        with_kernel(layered ? "flatten_layers" : "flatten_solid", [&](clbench::Setup& setup) {
          solid =
              Image<cl_uint4>::input(setup, "in", {.width = 17, .height = 6, .depth = 5, .layered = layered});
          flat = setup.output<cl_uint4>("out", solid.size());
        });
    script = [&](clbench::Run& run) {
      run.launch(kernel, kernel.cover(17, 6, 5), solid, flat, cl_uint4{{17, 6, 5, 1}});
    };
    instance->run_first();
    flat.expect(solid.read());
    EXPECT_THAT(
        [&] { solid.expect([&](size_t i) { return solid.initial(i == 17 * 6 * 2 + 17 + 3 ? 0 : i); }); },
        fails_with<WrongResult>("in[2][1][3].s0 is "));
  }
}

class Scaling : public Kinds {
 protected:
  template <class... Args>
  auto launching(const Args&... args) {
    return [=, this] {
      script = [&](clbench::Run& run) { run.launch(kernel, kernel.cover(3), args...); };
      instance->run_first();
    };
  }

  void make(const char* name = "scale", const char* defines = "") {
    const auto declare = [&](clbench::Setup& setup) {
      in = setup.input("in", std::vector{1.0F, 2.0F, 3.0F});
      out = setup.output<float>("out", 3);
      image = Image<cl_uint4>::input(setup, "image", {2, 2});
      edges = Sampler(setup, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    };
    instance = with_kernel(name, declare, defines);
  }

  Buffer<float> in;
  Buffer<float> out;
  Image<cl_uint4> image;
  Sampler edges;
  std::unique_ptr<Instance> instance;
};

TEST_F(Scaling, AWrongArgumentIsNamedWithBothTypes) {
  const auto says = fails_with<std::runtime_error>;
  checks = [&] { out.expect(std::vector{2.0F, 4.0F, 6.0F}); };
  make();
  launching(in, out, 2.0F, 3)();
  EXPECT_THAT(launching(in, out, 2.0, 3U),
              says("parameter 3 of kernel scale is `float factor`, but gets a value of type double"));
  EXPECT_THAT(launching(in, size_t{3}, 2.0F, 3U),
              says("is `global float* out`, but gets a value of type ulong"));
  EXPECT_THAT(launching(in, LocalArray<float>(2), 2.0F, 3U), says("but gets a LocalArray of float"));
  EXPECT_THAT(launching(image, out, 2.0F, 3U), says("is `global float* in`, but gets an image2d_t"));
  EXPECT_THAT(launching(in, out, 2.0F, 3U, 0),
              says("float factor, count_t n) takes 4, but the launch gives 5"));
  make();
  EXPECT_THAT(launching(in, out, 2.0F), says("takes 4, but the launch gives 3"));

  // The driver takes these, and the result is wrong.
  make();
  EXPECT_THAT(launching(in, out, 2, 3U), says("expected 2\nA likely cause: parameter 3 of kernel scale is "
                                              "`float factor`, but gets a value of type int"));
  make("scale", "-DWIDE");
  testing::internal::CaptureStderr();
  EXPECT_THAT(launching(in, out, 2.0F, 3U), says("is `global double* in`, but gets a Buffer of float"));
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("`global double* in`"));

  // The driver names only the typedef.
  make("first");
  EXPECT_THAT(launching(in, out), says("is `global number_t* in`, but gets a Buffer of float"));

  make("shift");
  EXPECT_THAT(launching(in, edges, image, 1),
              says("is `read_only image2d_t in`, but gets a Buffer of float"));
  EXPECT_THAT(launching(image, edges, image, 1),
              says("`write_only image2d_t out`, but gets an image2d_t that is an input"));
  make("flatten_solid");
  EXPECT_THAT(launching(image, out, cl_uint4{}), says("is `read_only image3d_t in`, but gets an image2d_t"));
}

TEST_F(Scaling, AnOutputIsCheckedAgainstAnotherKernel) {
  const auto scaling = [&](float factor, cl_uint count) {
    return [=, this](clbench::Run& run) { run.launch(kernel, kernel.cover(3), in, out, factor, count); };
  };
  const auto running = [&](const Stopwatch::Enqueue& own, const Stopwatch::Enqueue& other) {
    return [=, this] {
      make();
      script = own;
      reference = other;
      instance->run_first();
    };
  };
  checks = [&] { out.expect_reference({.ulps = 2}); };
  running(scaling(std::nextafter(2.0F, 3.0F), 3), scaling(2, 3))();
  EXPECT_TRUE(instance->verified());
  EXPECT_THAT(running(scaling(3, 3), scaling(2, 3)),
              fails_with<WrongResult>("out[0] is 3, and in the reference 2"));
  EXPECT_THAT(running(scaling(2, 2), scaling(2, 3)),
              fails_with<WrongResult>("out[2] is never written, and in the reference 6"));
  EXPECT_THAT(running(scaling(2, 3), scaling(2, 4)),
              fails_with<std::runtime_error>("after the reference's run"));
  EXPECT_THAT(running(scaling(2, 3), {}), fails_with<std::logic_error>("out has no reference"));
  checks = [&] { out.expect_reference(); };
  EXPECT_THAT(running(scaling(2, 2), scaling(2, 2)),
              fails_with<WrongResult>("in the reference never written"));
}

TEST_F(OnDevice, TheReferenceLeavesAnInoutArrayAsItWas) {
  Buffer<float> data;
  Kernel twice;
  const auto instance = instantiate([&](clbench::Setup& setup) {
    data = setup.inout("data", std::vector{1.0F, 2.0F});
    twice = setup.kernel("probe/twice.cl", "twice");
  });
  script = reference = [&](clbench::Run& run) { run.launch(twice, twice.cover(2), data, data.size()); };
  instance->run_first();
  data.expect_reference();
  EXPECT_THAT(data.read(), testing::ElementsAre(2, 4));
  EXPECT_THAT([&] { data.expect(std::vector{2.0F}); },
              fails_with<std::runtime_error>("2 elements, but 1 values"));
}

TEST(Match, EachToleranceHasItsEdge) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  constexpr float kLeast = std::numeric_limits<float>::denorm_min();
  const Match relative{.tolerance = 1, .relative = 0.01};
  EXPECT_TRUE(relative.accepts(-1011.0, -1000.0));
  EXPECT_FALSE(relative.accepts(-1011.1, -1000.0));
  const Match steps{.ulps = 2};
  EXPECT_TRUE(steps.accepts(1 + 0x1p-22F, 1.0F));
  EXPECT_FALSE(steps.accepts(1 + 0x3p-23F, 1.0F));
  EXPECT_FALSE(steps.accepts(-1.0, -1 - 0x3p-52));
  EXPECT_TRUE(steps.accepts(-kLeast, kLeast));
  EXPECT_FALSE(steps.accepts(-kLeast, 2 * kLeast));
  EXPECT_TRUE(steps.accepts<cl_char>(-1, 1));
  EXPECT_FALSE(steps.accepts<cl_uchar>(255, 0));
  EXPECT_FALSE(steps.accepts(UINT64_MAX, UINT64_MAX - 3));
  for (const Match& match : {relative, steps}) {
    EXPECT_TRUE(match.accepts(kInfinity, kInfinity));
    EXPECT_FALSE(match.accepts(std::numeric_limits<float>::max(), kInfinity));
    EXPECT_FALSE(match.accepts(NAN, NAN));
  }
  EXPECT_FALSE(Match().accepts(0.0F, -0.0F));
}

}  // namespace clbench
