// An application that knows nothing of clbench. Usage: application SCENARIO [NUMBER...]
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <vector>

namespace {

const char* source = R"(
  kernel void bump(global int* x) { atomic_inc(x); }
  kernel void idle(global int* x) {}
  kernel void spin(global int* x, int turns) {
    uint state = x[1];
    for (int i = 0; i < turns; ++i) state = (state ^ state >> 3) * 69069 + 1;
    x[1] = state;
  }
)";

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_program program;
cl_mem counter;

void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "OpenCL error %d\n", status);
  std::exit(9);
}

void build() {
  program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, "-DUNUSED=1", nullptr, nullptr));
  std::vector<int> zeros(1024);
  counter = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4096, zeros.data(), nullptr);
}

void start() {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  check(clGetPlatformIDs(16, platforms, &count));
  const cl_device_type type = std::getenv("ON_GPU") == nullptr ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
  for (cl_uint i = 0; i < count && device == nullptr; ++i)
    clGetDeviceIDs(platform = platforms[i], type, 1, &device, nullptr);
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  build();
}

cl_command_queue new_queue(cl_command_queue_properties properties = 0) {
  return clCreateCommandQueue(context, device, properties, nullptr);
}

cl_kernel new_kernel(const char* name = "bump", cl_program from = program) {
  cl_kernel made = clCreateKernel(from, name, nullptr);
  check(clSetKernelArg(made, 0, sizeof(cl_mem), &counter));
  return made;
}

void launch(cl_command_queue queue, cl_kernel code, size_t size = 8, cl_event* event = nullptr,
            const cl_event* after = nullptr) {
  const size_t group = 1;
  check(
      clEnqueueNDRangeKernel(queue, code, 1, nullptr, &size, &group, after == nullptr ? 0 : 1, after, event));
}

void print_counter(cl_command_queue queue) {
  int value = 0;
  check(clEnqueueReadBuffer(queue, counter, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
  std::printf("counted %d\n", value);
  std::fflush(stdout);
}

void count(long launches) {
  cl_command_queue queue = new_queue();
  cl_kernel bump = new_kernel();
  for (long i = 0; i < launches; ++i) launch(queue, bump);
  print_counter(queue);
}

// Prints each launch's time as the driver gives it.
void times(long launches) {
  cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
  cl_kernel bump = new_kernel();
  for (long i = 0; i < launches; ++i) {
    cl_event event = nullptr;
    launch(queue, bump, 8, &event);
    check(clWaitForEvents(1, &event));
    cl_ulong begin = 0;
    cl_ulong end = 0;
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof begin, &begin, nullptr));
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
    check(clReleaseEvent(event));
    std::printf("%llu\n", static_cast<unsigned long long>(end - begin));
  }
}

// Prints all by which it might tell that it is watched.
void inspect() {
  const cl_queue_properties empty[] = {0};
  const cl_queue_properties plain[] = {CL_QUEUE_PROPERTIES, 0, 0};
  const cl_queue_properties timed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  const cl_queue_properties unordered[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  const cl_queue_properties unknown[] = {0x7777, 1, 0};
  std::vector<cl_command_queue> queues = {new_queue(), new_queue(CL_QUEUE_PROFILING_ENABLE)};
  for (const auto* list :
       std::initializer_list<const cl_queue_properties*>{nullptr, empty, plain, timed, unordered, unknown}) {
    cl_int status = 1;
    if (cl_command_queue made = clCreateCommandQueueWithProperties(context, device, list, &status))
      queues.push_back(made);
    std::printf("created %d\n", status);
  }
  cl_kernel bump = new_kernel();
  for (cl_command_queue queue : queues) {
    cl_queue_properties list[8] = {};
    size_t size = 0;
    check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof list[0], list, nullptr));
    std::printf("flags %d, list", static_cast<int>(list[0]));
    check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size));
    for (size_t i = 0; i < size / sizeof list[0]; ++i) std::printf(" %d", static_cast<int>(list[i]));

    cl_event gate = clCreateUserEvent(context, nullptr);
    cl_event event = nullptr;
    launch(queue, bump, 8, &event, &gate);
    cl_uint references = 0;
    check(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, nullptr));
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clFinish(queue));
    cl_ulong end = 0;
    std::printf(", references %u, profiling %d", references,
                clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
    std::printf(", bad launch %d\n",
                clEnqueueNDRangeKernel(queue, bump, 7, nullptr, &size, nullptr, 0, nullptr, nullptr));
  }
  const int next = dup(0);
  std::printf("next descriptor %d\n", next);
}

void transfers() {
  cl_command_queue queue = new_queue();
  std::vector<char> host(4096);
  cl_mem other = clCreateBuffer(context, 0, 4096, nullptr, nullptr);
  const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
  cl_image_desc shape = {};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = shape.image_height = 8;
  cl_mem image = clCreateImage(context, 0, &format, &shape, nullptr, nullptr);
  const size_t origin[] = {0, 0, 0};
  const size_t region[] = {8, 4, 1};
  check(clEnqueueWriteBuffer(queue, other, CL_FALSE, 0, 4096, host.data(), 0, nullptr, nullptr));
  check(clEnqueueCopyBuffer(queue, other, counter, 0, 0, 2048, 0, nullptr, nullptr));
  check(clEnqueueFillBuffer(queue, counter, "\x07", 1, 0, 1, 0, nullptr, nullptr));
  check(clEnqueueWriteImage(queue, image, CL_FALSE, origin, region, 0, 0, host.data(), 0, nullptr, nullptr));
  check(clEnqueueCopyImageToBuffer(queue, image, other, origin, region, 0, 0, nullptr, nullptr));
  check(clEnqueueReadBufferRect(queue, other, CL_TRUE, origin, origin, region, 0, 0, 0, 0, host.data(), 0,
                                nullptr, nullptr));
  void* mapped =
      clEnqueueMapBuffer(queue, counter, CL_TRUE, CL_MAP_READ, 0, 64, 0, nullptr, nullptr, nullptr);
  check(clEnqueueUnmapMemObject(queue, counter, mapped, 0, nullptr, nullptr));
  print_counter(queue);
}

// Two threads share a queue, and two have one each, of which one is out of order.
void threads(long launches) {
  cl_command_queue shared = new_queue();
  std::vector<std::thread> team;
  for (cl_command_queue queue :
       {shared, shared, new_queue(), new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)}) {
    team.emplace_back([=, bump = new_kernel()] {
      for (long i = 1; i <= launches; ++i) {
        launch(queue, bump);
        if (i % 50 == 0 || i == launches) check(clFinish(queue));
      }
    });
  }
  for (std::thread& member : team) member.join();
  print_counter(shared);
}

// Three threads share a queue. Each launch has an event that the next waits for, and a few have a download
// after them. None of a thread's first 500 can start before all of those are enqueued.
void relay(long launches) {
  cl_command_queue queue = new_queue();
  std::vector<std::thread> team;
  for (cl_kernel bump : {new_kernel(), new_kernel(), new_kernel()}) {
    team.emplace_back([=] {
      cl_event gate = clCreateUserEvent(context, nullptr);
      cl_event last = gate;
      for (long i = 1; i <= launches; ++i) {
        cl_event before = last;
        launch(queue, bump, 8, &last, &before);
        if (before != gate) check(clReleaseEvent(before));
        if (i == 500) check(clSetUserEventStatus(gate, CL_COMPLETE));
        int value = 0;
        if (i % 1000 == 0)
          check(clEnqueueReadBuffer(queue, counter, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr));
      }
      check(clWaitForEvents(1, &last));
    });
  }
  for (std::thread& member : team) member.join();
  print_counter(queue);
}

// Turns profiling on and off as OpenCL 1.0 did, and prints what it sees after many launches each way.
void turn(long launches) {
  cl_command_queue queue = new_queue();
  cl_kernel bump = new_kernel();
  for (const cl_bool enable : {CL_FALSE, CL_TRUE, CL_FALSE}) {
    cl_command_queue_properties before = 0;
    check(clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, enable, &before));
    long stamped = 0;
    for (long i = 0; i < launches; ++i) {
      cl_event event = nullptr;
      launch(queue, bump, 8, &event);
      check(clWaitForEvents(1, &event));
      cl_ulong end = 0;
      stamped += clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr) == 0;
      check(clReleaseEvent(event));
    }
    cl_command_queue_properties after = 0;
    check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof after, &after, nullptr));
    std::printf("flags %d to %d, %ld stamped\n", static_cast<int>(before), static_cast<int>(after), stamped);
  }
}

// Forks while a command is under way. One child exits, and the other becomes a new application.
void children(char* self) {
  count(3);
  cl_command_queue queue = new_queue();
  cl_event gate = clCreateUserEvent(context, nullptr);
  launch(queue, new_kernel(), 8, nullptr, &gate);
  for (const bool replace : {false, true}) {
    if (fork() == 0) std::exit(replace ? execl(self, self, "count", "5", nullptr) : 0);
    wait(nullptr);
  }
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  print_counter(queue);
}

// One command never starts, and stands ahead of five that finish. Then it dies.
void die(int signal) {
  cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_event gate = clCreateUserEvent(context, nullptr);
  cl_kernel bump = new_kernel();
  launch(queue, bump, 8, nullptr, &gate);
  for (int i = 0; i < 5; ++i) {
    cl_event event = nullptr;
    launch(queue, bump, 8, &event);
    check(clWaitForEvents(1, &event));
  }
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// Learns from a callback that its launch is done, never waits in OpenCL, and skips the handlers of exit().
void callback() {
  static int ends[2];
  check(pipe(ends));
  cl_command_queue queue = new_queue();
  cl_event event = nullptr;
  launch(queue, new_kernel(), 8, &event);
  const auto done = [](cl_event, cl_int, void*) { check(write(ends[1], "", 1) != 1); };
  check(clSetEventCallback(event, CL_COMPLETE, done, nullptr));
  check(clFlush(queue));
  char byte = 0;
  check(read(ends[0], &byte, 1) != 1);
  _exit(0);
}

// Learns from a marker, which the layer takes no interest in, that its launch is done.
void unwaited() {
  cl_command_queue queue = new_queue();
  launch(queue, new_kernel());
  cl_event marker = nullptr;
  check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker));
  check(clFlush(queue));
  cl_uint references = 0;
  do {
    usleep(1000);
    check(clGetEventInfo(marker, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, nullptr));
  } while (references > 1);
}

// Lets go of everything while a launch is under way, and waits for the context's end.
void let_go() {
  static std::atomic<bool> gone = false;
  check(clSetContextDestructorCallback(
      context, [](cl_context, void*) { gone = true; }, nullptr));
  cl_command_queue queue = new_queue();
  cl_kernel bump = new_kernel();
  cl_event gate = clCreateUserEvent(context, nullptr);
  launch(queue, bump, 8, nullptr, &gate);
  check(clReleaseKernel(bump) | clReleaseProgram(program) | clReleaseMemObject(counter));
  check(clReleaseCommandQueue(queue) | clReleaseContext(context));
  check(clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate));
  for (int i = 0; i < 20'000 && !gone; ++i) usleep(1000);
  std::printf("gone %d\n", gone.load());
}

// Leaves a launch waiting in each of many queues, and then waits a hundred times for one more.
void crowd(long queues) {
  cl_event gate = clCreateUserEvent(context, nullptr);
  cl_kernel bump = new_kernel();
  cl_command_queue queue = new_queue();
  launch(queue, bump);
  check(clFinish(queue));
  for (long i = 0; i < queues; ++i) launch(new_queue(), bump, 8, nullptr, &gate);
  for (int i = 0; i < 100; ++i) check(clFinish(queue));
}

// Holds 4 KiB throughout, 7 KiB more at most, and 2 KiB more at the end. Two calls are refused.
void memory() {
  cl_mem whole = clCreateBuffer(context, 0, 2048, nullptr, nullptr);
  const cl_buffer_region part = {0, 128};
  clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &part, nullptr);
  check(clReleaseMemObject(whole));
  void* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 4096, 0);
  for (int i = 0; i < 3; ++i) {
    std::vector<char> host(1024);
    cl_mem brief = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 1024, host.data(), nullptr);
    check(clRetainMemObject(brief) | clReleaseMemObject(brief) | clReleaseMemObject(brief));
  }
  clSVMFree(context, shared);
  clSetKernelArg(new_kernel(), 9, sizeof(cl_mem), &counter);
  clCreateBuffer(context, 0, 0, nullptr, nullptr);
  count(1);
}

template <class Result, class... Arguments>
Result extension(const char* name, Arguments... arguments) {
  void* address = clGetExtensionFunctionAddressForPlatform(platform, name);
  return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
}

cl_kernel new_spinner(long turns) {
  cl_kernel spin = new_kernel("spin");
  const auto value = static_cast<cl_int>(turns);
  check(clSetKernelArg(spin, 1, sizeof value, &value));
  return spin;
}

// Replays a command buffer that holds one launch, three times.
void replay(long turns) {
  cl_command_queue queue = new_queue();
  cl_kernel spin = new_spinner(turns);
  const size_t one = 1;
  void* const none = nullptr;
  void* buffer = extension<void*>("clCreateCommandBufferKHR", 1, &queue, none, none);
  check(extension<cl_int>("clCommandNDRangeKernelKHR", buffer, none, none, spin, 1, none, &one, &one, 0, none,
                          none, none));
  check(extension<cl_int>("clFinalizeCommandBufferKHR", buffer));
  for (int i = 0; i < 3; ++i) {
    check(extension<cl_int>("clEnqueueCommandBufferKHR", 0, none, buffer, 0, none, none));
    check(clFinish(queue));
  }
}

// For the functions that strict_layer.cpp offers.
void extensions() {
  void* const none = nullptr;
  auto* queue =
      extension<cl_command_queue>("clCreateCommandQueueWithPropertiesKHR", context, device, none, none);
  void* shared = extension<void*>("clDeviceMemAllocINTEL", context, device, none, size_t{512}, 0, none);
  char host[512] = {};
  check(extension<cl_int>("clEnqueueMemcpyINTEL", queue, CL_TRUE, shared, +host, sizeof host, 0, none, none));
  check(extension<cl_int>("clMemFreeINTEL", context, shared));
  std::printf("%d\n", extension<cl_int>("clEnqueueSumACME", 1, 2, 3, 4, 5, 6, 7, 8, -36));
}

// One launch in a thousand has this many turns. It waits after every `between_waits`.
void rare(long turns, long between_waits) {
  cl_command_queue queue = new_queue();
  cl_kernel usual = new_spinner(1);
  for (long i = 1; i <= 1000; ++i) {
    launch(queue, i == 710 ? new_spinner(turns) : usual, 1);
    if (i % between_waits == 0) check(clFinish(queue));
  }
}

// Each step is a launch, and then this many turns of the same work on the host. It reads the result last.
void solve(long steps, long turns, long host_turns) {
  cl_command_queue queue = new_queue();
  cl_kernel spin = new_spinner(turns);
  for (long step = 0; step < steps; ++step) {
    launch(queue, spin, 1);
    check(clFinish(queue));
    for (volatile long i = 0; i < host_turns;) i = i + 1;
  }
  int state[2] = {};
  check(clEnqueueReadBuffer(queue, counter, CL_FALSE, 0, sizeof state, state, 0, nullptr, nullptr));
  check(clFinish(queue));
  std::printf("%d\n", state[1]);
}

// Three launches on the platform's second device, and then two on its first.
void two_devices() {
  cl_device_id both[2];
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, both, nullptr));
  for (long launches : {3, 2}) {
    context = clCreateContext(nullptr, 1, &(device = both[launches % 2]), nullptr, nullptr, nullptr);
    build();
    count(launches);
  }
}

// Enqueues launches that cannot start yet, and meanwhile waits for another queue.
void held_back(long launches) {
  cl_command_queue queue = new_queue();
  cl_event gate = clCreateUserEvent(context, nullptr);
  cl_kernel bump = new_kernel();
  for (long i = 0; i < launches; ++i) launch(queue, bump, 8, nullptr, &gate);
  check(clFinish(new_queue()));
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  print_counter(queue);
}

void shapes(long different) {
  cl_command_queue queue = new_queue();
  cl_kernel bump = new_kernel();
  for (long size = 1; size <= different; ++size) launch(queue, bump, size);
  print_counter(queue);
}

// The same kernel from source, from its binary, and through the linker.
void programs() {
  size_t size = 0;
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
  std::vector<unsigned char> binary(size);
  const unsigned char* bytes = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr));
  cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr);
  check(clBuildProgram(loaded, 0, nullptr, nullptr, nullptr, nullptr));
  cl_program part = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clCompileProgram(part, 0, nullptr, "-DPART", 0, nullptr, nullptr, nullptr, nullptr));
  cl_program linked = clLinkProgram(context, 0, nullptr, nullptr, 1, &part, nullptr, nullptr, nullptr);
  cl_command_queue queue = new_queue();
  for (cl_program from : {program, loaded, linked}) launch(queue, new_kernel("bump", from));
  print_counter(queue);
}

// A chain over two queues.
void chain() {
  cl_command_queue queues[] = {new_queue(), new_queue()};
  cl_kernel bump = new_kernel();
  cl_event events[4] = {};
  for (int i = 0; i < 4; ++i) launch(queues[i % 2], bump, 8, &events[i], i == 0 ? nullptr : &events[i - 1]);
  check(clWaitForEvents(1, &events[3]));
}

// Prints the nanoseconds for each launch of an empty kernel, and the most memory that it held, in KiB.
void speed(long launches, long between_waits, bool with_events) {
  cl_command_queue queue = new_queue();
  cl_kernel idle = new_kernel("idle");
  launch(queue, idle, 1);
  check(clFinish(queue));
  const auto begin = std::chrono::steady_clock::now();
  for (long i = 1; i <= launches; ++i) {
    cl_event event = nullptr;
    launch(queue, idle, 1, with_events ? &event : nullptr);
    if (with_events) check(clReleaseEvent(event));
    if (i % between_waits == 0 || i == launches) check(clFinish(queue));
  }
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - begin;
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%f %ld\n", taken.count() / static_cast<double>(launches), usage.ru_maxrss);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view scenario = argc > 1 ? argv[1] : "";
  const auto argument = [&](int place, long otherwise) {
    return argc > place ? std::atol(argv[place]) : otherwise;
  };
  const long number = argument(2, 1);
  if (scenario == "includes") source = "#if 0\n#include \"0.h\"\n#endif\nkernel void bump(global int* x) {}";
  start();
  if (scenario == "count" || scenario == "includes") count(number);
  if (scenario == "times") times(number);
  if (scenario == "inspect") inspect();
  if (scenario == "transfers") transfers();
  if (scenario == "threads") threads(number);
  if (scenario == "relay") relay(number);
  if (scenario == "turn") turn(number);
  if (scenario == "children") children(argv[0]);
  if (scenario == "die") die(static_cast<int>(number));
  if (scenario == "callback") callback();
  if (scenario == "unwaited") unwaited();
  if (scenario == "let_go") let_go();
  if (scenario == "crowd") crowd(number);
  if (scenario == "memory") memory();
  if (scenario == "replay") replay(number);
  if (scenario == "extensions") extensions();
  if (scenario == "rare") rare(number, argument(3, 1));
  if (scenario == "solve") solve(number, argument(3, 1), argument(4, 0));
  if (scenario == "two_devices") two_devices();
  if (scenario == "held_back") held_back(number);
  if (scenario == "shapes") shapes(number);
  if (scenario == "programs") programs();
  if (scenario == "chain") chain();
  if (scenario == "speed" || scenario == "events") speed(number, argument(3, 100), scenario == "events");
}
