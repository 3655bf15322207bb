#include "measure/audit.hpp"

#include "on_device.hpp"

namespace clbench {

class Auditing : public OnDevice {
 protected:
  template <class T>
  void expect_spoiling_spares_the_poison(size_t count) {
    Buffer<T> out;
    const auto instance = instantiate([&](clbench::Setup& setup) { out = setup.output<T>("out", count); });
    const std::vector<T> zeros(count - 3);
    script = [&](clbench::Run& run) {
      run.enqueue("write", [&](const cl::CommandQueue& queue, auto waits, auto event) {
        queue.enqueueWriteBuffer(out.memory(), CL_FALSE, 3 * sizeof(T), zeros.size() * sizeof(T),
                                 zeros.data(), waits, event);
      });
    };
    instance->run_first();
    const std::vector<T> before = out.read();
    instance->audit()->spoil_outputs();
    const std::vector<T> after = out.read();
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(before).first(3)),
                                   std::as_bytes(std::span(after).first(3))));
    EXPECT_EQ(std::count_if(after.begin() + 3, after.end(), [](T value) { return value > 0; }), count - 3);
  }
};

TEST_F(Auditing, TheKernelsAgreeWithTheHost) { EXPECT_TRUE(session.array_tools.kernels_work()); }

TEST_F(Auditing, SpoilingReplacesJustWhatWasWritten) {
  for (const size_t count : {size_t{13}, size_t{400'013}}) {
    expect_spoiling_spares_the_poison<cl_uchar>(count);
    expect_spoiling_spares_the_poison<float>(count);
    expect_spoiling_spares_the_poison<double>(count);
  }
}

TEST_F(Auditing, DataThatTheFixturePutInAnOutputStays) {
  Buffer<float> table;
  const auto instance = instantiate([&](clbench::Setup& setup) {
    table = setup.output<float>("table", 4, Place::pageable);
    std::fill_n(table.host(), 4, 7.0F);
  });
  script = [](clbench::Run& run) { run.library("nothing", [](cl_command_queue*) {}); };
  instance->run_first();
  instance->audit()->spoil_outputs();
  EXPECT_THAT(table.read(), testing::Each(7));
}

TEST(Digest, SeesAnyBitAndAnyExchange) {
  std::vector<std::byte> bytes(43);
  bytes[0] = std::byte{1};
  std::set<std::array<uint32_t, 2>> seen = {Digest::of(bytes, 0).sums};
  for (size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    auto changed = bytes;
    changed[bit / 8] ^= std::byte{1} << bit % 8;
    EXPECT_TRUE(seen.insert(Digest::of(changed, 0).sums).second) << bit;
  }
  Digest parts = Digest::of(std::span(bytes).first(16), 0);
  EXPECT_EQ(parts += Digest::of(std::span(bytes).subspan(16), 16), Digest::of(bytes, 0));
  std::swap(bytes[0], bytes[8]);
  EXPECT_FALSE(seen.contains(Digest::of(bytes, 0).sums));
}

}  // namespace clbench
