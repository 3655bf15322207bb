#include "on_device.hpp"

namespace clbench {

TEST_F(OnDevice, AnInoutArrayStartsEveryRunAfresh) {
  Buffer<float> data;
  Kernel twice;
  const auto instance = instantiate([&](clbench::Setup& setup) {
    data = setup.inout<float>("data", 9, [](size_t i) { return static_cast<float>(i); });
    twice = setup.kernel("probe/twice.cl", "twice");
  });
  script = [&](clbench::Run& run) { run.launch(twice, twice.cover(9), data, data.size()); };
  instance->run_first();
  instance->run(Method::bare);
  instance->run(Method::delayed);
  EXPECT_THAT(data.read(), testing::ElementsAre(0, 2, 4, 6, 8, 10, 12, 14, 16));
}

TEST_F(OnDevice, ATrialRunLeavesNoAnswerForTheVerifiedRun) {
  Buffer<float> out;
  Buffer<float> other;
  Kernel copy;
  Buffer<float> in;
  const auto instance = instantiate([&](clbench::Setup& setup) {
    in = setup.input<float>("in", 5);
    out = setup.output<float>("out", 5);
    other = setup.output<float>("other", 5);
    copy = setup.kernel("probe/copy.cl", "copy");
    setup.fastest(2, [&](clbench::Run& run, size_t) { run.launch(copy, copy.cover(5), in, out, in.size()); });
  });
  script = [&](clbench::Run& run) { run.launch(copy, copy.cover(5), in, other, in.size()); };
  instance->run_first();
  EXPECT_THAT([&] { out.expect(Random<float>::named("in")); },
              fails_with<WrongResult>("out[0] is never written"));
}

TEST_F(OnDevice, TheFirstMismatchIsFoundInAnArrayOfManyPieces) {
  constexpr size_t kColumns = 1000;
  const size_t count = 3 * session.array_tools.staging().size() / sizeof(cl_uint);
  Buffer<cl_uint> data;
  const auto index = [](size_t i) { return static_cast<cl_uint>(i); };
  const auto instance =
      instantiate([&](clbench::Setup& setup) { data = setup.input<cl_uint>("data", count, index); });
  data.expect(index);
  const auto differs_late = [&](size_t i) { return i < 5'000'007 ? index(i) : 0; };
  EXPECT_THAT([&] { data.expect(differs_late, {.columns = kColumns}); },
              fails_with<WrongResult>("data[5000][7] is 5000007, expected 0"));
}

TEST_F(OnDevice, AWriteBeforeTheOffsetIsWrong) {
  Buffer<float> data;
  const auto instance = instantiate([&](clbench::Setup& setup) { data = setup.input<float>("data", 8); });
  EXPECT_THAT([&] { data.expect([&](size_t i) { return data.initial(i + 2); }, {.offset = 2}); },
              fails_with<WrongResult>("before its offset of 2"));
}

TEST_F(OnDevice, ArraysThatFitSinglyMayNotFitTogether) {
  device.max_allocation = size_t{1} << 30U;
  device.memory = size_t{2} << 30U;
  const auto declare = [](clbench::Setup& setup) {
    for (const char* name : {"a", "b", "c"}) setup.output<char>(name, size_t{800} << 20U);
  };
  EXPECT_THAT([&] { instantiate(declare); }, fails_with<Unsupported>("the device's memory is 2 GiB"));
}

TEST_F(OnDevice, ARunWithNoCommandIsRefused) {
  EXPECT_THAT([&] { session.stopwatch.time(Method::bare, [](clbench::Run&) {}); },
              fails_with<std::runtime_error>("enqueued nothing"));
}

TEST_F(OnDevice, AKernelThatWasNeverMadeIsRefusedInADescriptionToo) {
  script = [](clbench::Run& run) { run.launch(Kernel(), {1, 1}); };
  EXPECT_THAT([&] { instantiate([](clbench::Setup&) {}, Instance::Purpose::describe); },
              fails_with<std::logic_error>("Setup::kernel did not make"));
}

TEST_F(OnDevice, OutOfOrderQueuesAreOptional) {
  device.out_of_order = false;
  EXPECT_THAT([&] { session.named_queue("any", false); }, fails_with<Unsupported>("out-of-order"));
}

TEST_F(OnDevice, AKernelPastTheDevicesLimitsIsUnsupported) {
  const std::string source = R"(
      __attribute__((reqd_work_group_size(16, 8, 1))) kernel void k(global int* out) {
        local int tile[1024];
        tile[out[0]] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[1] = tile[out[2]];
      })";
  EXPECT_EQ(compile(source).cover(33, 9).global[0], 48U);
  if (compile(source).code()->local_bytes != 0) {  // PoCL 6 does not count a kernel's own arrays
    device.local_memory = 2048;
    EXPECT_THAT([&] { compile(source); }, fails_with<Unsupported>("needs 4 KiB of local memory"));
  }
  device.max_group = 64;
  EXPECT_THAT([&] { compile(source); }, fails_with<Unsupported>("128 work-items; the device allows 64"));
}

TEST_F(OnDevice, ALibraryCallIsTimedWhole) {
  const Kernel slow = session.programs.internal("harness/delay.cl", "delay");
  const cl::Buffer sink(session.context, CL_MEM_WRITE_ONLY, sizeof(cl_uint));
  clbench::Run hidden(session.queue);
  const auto call = [&](cl_command_queue*) {
    for (const cl_uint steps : {1'000'000U, 1U}) hidden.launch(slow, {1, 1}, steps, sink);
  };
  const Sample sample = session.stopwatch.time(
      Method::delayed, [&](clbench::Run& run) { run.library("two kernels", call); }, 0);
  const Timeline inside = read_timeline(hidden);
  EXPECT_LE(sample.timeline.at(0).start, inside.front().start);
  EXPECT_GE(sample.timeline.at(0).end, inside.back().end);
  EXPECT_GE(sample.time_ns, duration_ns(inside));
}

TEST_F(OnDevice, OtherQueuesWaitForTheDelayToo) {
  cl::UserEvent gate(session.context);
  clbench::Run run(session.queue, gate);
  std::vector<size_t> waits;
  const auto count_waits = [&](const cl::CommandQueue& queue, const std::vector<cl::Event>* list,
                               cl::Event* event) {
    waits.push_back(list == nullptr ? 0 : list->size());
    queue.enqueueMarkerWithWaitList(nullptr, event);
  };
  const Queue& side = session.named_queue("side", true);
  run.enqueue("behind the delay already", count_waits);
  run.on(side).enqueue("first on its queue", count_waits);
  run.on(side).enqueue("behind that one", count_waits);
  gate.setStatus(CL_COMPLETE);
  EXPECT_TRUE(session.drain());
  EXPECT_THAT(waits, testing::ElementsAre(0, 1, 0));
}

}  // namespace clbench
