#include "clbench/timer.hpp"

#include "on_device.hpp"

namespace clbench {

using Timer = OnDevice;

TEST_F(Timer, GivesTheEventsOwnTimeAndCoversSeveralCommands) {
  const Kernel slow = session.programs.internal("harness/delay.cl", "delay");
  const cl::Buffer sink(session.context, CL_MEM_WRITE_ONLY, sizeof(cl_uint));
  clbench::Run own(session.queue);
  DeviceTimer timer(session.queue.handle());
  const double one = timer.command([&](cl_event* event) {
    *event = own.commands().at(own.launch(slow, {1, 1}, 100'000U, sink)).event();
    clRetainEvent(*event);
  });
  EXPECT_DOUBLE_EQ(one, static_cast<double>(duration_ns(read_timeline(own))) * 1e-9);

  clbench::Run two(session.queue);
  const double both = timer.commands([&] {
    for (const cl_uint steps : {100'000U, 1U}) two.launch(slow, {1, 1}, steps, sink);
  });
  EXPECT_GE(both, static_cast<double>(duration_ns(read_timeline(two))) * 1e-9);
}

TEST_F(Timer, SaysWhatIsWrongWithTheQueueOrTheCommand) {
  const cl::CommandQueue plain(session.context, device.handle);
  EXPECT_THAT([&] { const DeviceTimer timer(plain()); },
              fails_with<std::runtime_error>("CL_QUEUE_PROFILING_ENABLE"));
  EXPECT_THAT([&] { const DeviceTimer timer(session.named_queue("any", false).handle()); },
              fails_with<std::runtime_error>("must be in order"));
  EXPECT_THAT([&] { DeviceTimer(session.queue.handle()).command([](cl_event*) {}); },
              fails_with<std::runtime_error>("gave no event"));
}

}  // namespace clbench
