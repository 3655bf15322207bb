// For tests of the parts that need a device, on the CPU's.
#pragma once

#include "device/devices.hpp"
#include "measure/instance.hpp"
#include "support.hpp"

namespace clbench {

class OnDevice : public testing::Test {
 protected:
  // A fixture that is only a function, for tests that set their arrays up themselves.
  class Scripted : public Fixture {
   public:
    explicit Scripted(const Stopwatch::Enqueue& script) : script_(script) {}
    [[nodiscard]] Work work() const override { return {}; }
    void enqueue(clbench::Run& run) override { script_(run); }
    void check() override {}

   private:
    const Stopwatch::Enqueue& script_;
  };

  std::unique_ptr<Instance> instantiate(const std::function<void(clbench::Setup&)>& declare,
                                        Instance::Purpose purpose = Instance::Purpose::measure) {
    Case item;
    item.make = [&](clbench::Setup& setup) {
      declare(setup);
      return std::make_unique<Scripted>(script);
    };
    return std::make_unique<Instance>(rig, item, purpose);
  }

  Kernel compile(const std::string& source) {
    cl::Program program(session.context, source);
    program.build();
    return {cl::Kernel(program, "k"), device, {}};
  }

  Device device = choose_device(find_devices(), "cpu");
  Rig rig{device, {}, {}};
  Session& session = rig.session;
  Stopwatch::Enqueue script;
};

}  // namespace clbench
