#include "measure/work_id.hpp"

#include "compile/compiled.hpp"
#include "on_device.hpp"

namespace clbench {

// A small pipeline, in which each field is one thing that the device is asked to do.
struct Request {
  std::string defines;
  size_t count = 70'003;  // large enough to be hashed on the device, with a tail for the host
  size_t odd_element = 0;
  size_t argument = 100;
  size_t group = 4;
  bool swapped = false;
  bool side_queue = false;
  bool waits = false;
  std::string name = "copy";
  std::function<void(clbench::Run&)> more = [](clbench::Run&) {};
};

class WorkId : public OnDevice {
 protected:
  std::string id_of(const Request& request, Instance::Purpose purpose = Instance::Purpose::describe) {
    Kernel copy;
    Buffer<float> in;
    std::array<Buffer<float>, 2> outs;
    const Queue* queue = nullptr;
    script = [&](clbench::Run& run) {
      const Grid grid{128, request.group};
      const Step first =
          run.named(request.name).launch(copy, grid, in, outs[request.swapped], request.argument);
      run.on(*queue).after(request.waits ? std::vector{first} : std::vector<Step>());
      run.launch(copy, grid, in, outs[!request.swapped], size_t{1});
      request.more(run);
    };
    const auto declare = [&](clbench::Setup& setup) {
      copy = setup.kernel("probe/copy.cl", "copy", request.defines);
      in =
          setup.input<float>(request.name, request.count, [=](size_t i) { return i == request.odd_element; });
      outs = {setup.output<float>("a", 128), setup.output<float>("b", 128)};
      queue = request.side_queue ? &setup.queue("side", true) : &setup.main_queue();
    };
    const auto instance = instantiate(declare, purpose);
    if (purpose == Instance::Purpose::measure) instance->run_first();
    return instance->workload().id;
  }
};

TEST_F(WorkId, FollowsEverythingThatTheDeviceIsAsked) {
  std::set<std::string> seen;
  for (const auto& change : std::vector<std::function<void(Request&)>>{
           [](Request&) {}, [](Request& r) { r.defines = "-cl-mad-enable"; }, [](Request& r) { ++r.count; },
           [](Request& r) { r.odd_element = 40'000; }, [](Request& r) { r.odd_element = r.count - 1; },
           [](Request& r) { ++r.argument; }, [](Request& r) { r.group = 8; },
           [](Request& r) { r.swapped = true; }, [](Request& r) { r.side_queue = true; },
           [](Request& r) { r.waits = true; }}) {
    Request request;
    change(request);
    const std::string id = id_of(request);
    EXPECT_TRUE(seen.insert(id).second) << "change " << seen.size();
    EXPECT_EQ(id, id_of(request, Instance::Purpose::measure)) << "change " << seen.size();
  }
  EXPECT_FALSE(seen.contains(""));
}

TEST_F(WorkId, IgnoresNames) {
  Request renamed;
  renamed.name = "other";
  EXPECT_EQ(id_of(renamed), id_of({}));
}

TEST_F(WorkId, AnOpaqueCallHasNoneUnlessItIsVouchedFor) {
  const auto with = [&](const std::function<void(clbench::Run&)>& more) {
    Request request;
    request.more = more;
    return id_of(request);
  };
  const auto call = [](cl_command_queue*) { FAIL() << "describing must run nothing"; };
  EXPECT_EQ(with([&](clbench::Run& run) { run.library("call", call); }), "");
  const auto vouching = [&](int version) {
    return with([&](clbench::Run& run) { run.vouch("library", version).library("call", call); });
  };
  EXPECT_NE(vouching(1), "");
  EXPECT_NE(vouching(1), vouching(2));

  const Kernel copy = session.programs.internal("probe/copy.cl", "copy");
  const cl::Buffer own(session.context, CL_MEM_READ_WRITE, 4);
  EXPECT_EQ(with([&](clbench::Run& run) { run.launch(copy, {1}, own, own, size_t{1}); }), "");
  EXPECT_EQ(with([&](clbench::Run& run) { run.launch(copy, {1}); }), "");  // arguments set through the handle
  const Kernel unknown = compile("kernel void k(void) {}");
  EXPECT_EQ(with([&](clbench::Run& run) { run.launch(unknown, {1}); }), "");
}

TEST_F(WorkId, CoversEveryFormThatTheDeviceMayChoose) {
  const auto id_with = [&](size_t last_group, Instance::Purpose purpose) {
    Kernel twice;
    Buffer<float> data;
    size_t best = 0;
    const auto launch = [&](clbench::Run& run, size_t form) {
      run.launch(twice, {form == 0 ? 4 : last_group, 1}, data, size_t{1});
    };
    script = [&](clbench::Run& run) { launch(run, best); };
    const auto instance = instantiate(
        [&](clbench::Setup& setup) {
          twice = setup.kernel("probe/twice.cl", "twice");
          data = setup.inout<float>("data", 1);
          best = setup.fastest(2, launch);
        },
        purpose);
    if (purpose == Instance::Purpose::measure) instance->run_first();
    return instance->workload().id;
  };
  using enum Instance::Purpose;
  EXPECT_NE(id_with(1, describe), id_with(2, describe));
  EXPECT_EQ(id_with(1, describe), id_with(1, measure));
}

TEST(Layout, OnlyCommentsAndSpacingGo) {
  EXPECT_EQ(
      without_layout("#line 7 \"f\"\n a  /* b\n */ c // d \\\n e\n\n#define S \"//  \\\" /*\" '\"' // x\n"),
      "a c\n#define S \"//  \\\" /*\" '\"'\n");
  EXPECT_NE(without_layout("#define F(x) x"), without_layout("#define F (x) x"));
  EXPECT_EQ(without_layout("a /* never closed"), "a\n");
}

TEST(Options, GiveUpTheirFolders) {
  std::string options = R"(-I a -DX-I1  -I"b c" -Id -w -I)";
  EXPECT_THAT(take_folders(options), testing::ElementsAre("a", "b c", "d", ""));
  EXPECT_EQ(options, " -DX-I1 -w");
}

TEST(Usage, IsReadForEachKernelOfNvidiasLog) {
  const std::string log =
      "ptxas info    : Compiling entry function 'wide' for 'sm_90'\n"
      "ptxas         .     24 bytes stack frame, 16 bytes spill stores, 20 bytes spill loads\n"
      "ptxas info    : Used 255 registers, 4096 bytes smem\n"
      "ptxas info    : Compiling entry function 'wid' for 'sm_90'\n"
      "ptxas info    : Used 8 registers\n";
  const auto usage = [&](const char* name) {
    Kernel::Code code;
    read_usage(log, name, code);
    return std::pair(code.registers, code.spill_bytes);
  };
  EXPECT_THAT(usage("wide"), testing::Pair(255U, 16U));
  EXPECT_THAT(usage("wid"), testing::Pair(8U, std::nullopt));
  EXPECT_THAT(usage("absent"), testing::Pair(std::nullopt, std::nullopt));
}

}  // namespace clbench
