// For tests of the parts that need a device, on the CPU's or on that of CLBENCH_TEST_DEVICE.
#pragma once

#include "device/devices.hpp"
#include "measure/instance.hpp"
#include "support.hpp"

namespace clbench {

class OnDevice : public testing::Test {
 protected:
  // A fixture that is only the test's functions, for tests that set their arrays up themselves.
  class Scripted : public Fixture {
   public:
    explicit Scripted(const OnDevice& test) : test_(test) {}
    [[nodiscard]] Work work() const override { return {}; }
    void enqueue(clbench::Run& run) override { test_.script(run); }
    void enqueue_reference(clbench::Run& run) override {
      if (test_.reference) test_.reference(run);
    }
    void check() override { test_.checks(); }

   private:
    const OnDevice& test_;
  };

  std::unique_ptr<Instance> instantiate(const std::function<void(clbench::Setup&)>& declare,
                                        Instance::Purpose purpose = Instance::Purpose::measure) {
    Case item;
    item.make = [&](clbench::Setup& setup) {
      declare(setup);
      return std::make_unique<Scripted>(*this);
    };
    return std::make_unique<Instance>(session, item, purpose);
  }

  Kernel compile(const std::string& source) {
    cl::Program program(session.context, source);
    program.build();
    return Program{program}.kernel("k", device);
  }

  const char* wanted_device = std::getenv("CLBENCH_TEST_DEVICE");
  Device device = choose_device(find_devices(), wanted_device == nullptr ? "cpu" : wanted_device);
  Session session{device, {}, {}};
  Stopwatch::Enqueue script;
  Stopwatch::Enqueue reference;
  std::function<void()> checks = [] {};
};

}  // namespace clbench
