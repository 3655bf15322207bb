// What lies between the host and the device: a launch, and the bus.
#pragma once

#include <array>

#include "peak/forms.hpp"

namespace bench::peak {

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

inline constexpr std::array kRoutes = {Route{"pageable", Place::pageable, false},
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

}  // namespace bench::peak
