// An application with every kind of argument, for the tests of `capture`. Usage: launches SCENARIO...
// It prints a hash of all its buffers at the end.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace {

const char* const kSource = R"(
  typedef struct { int add; float times; } Step;
  typedef struct { float x, y; } Point;
  typedef short Level;
  kernel void mixed(global const float4* in, global Point* points, global Level* levels, local int* shared,
                    global int* absent, Step by, float2 shift, ulong large) {
    size_t i = get_global_id(0) - get_global_offset(0);
    shared[get_local_id(0)] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    points[i].x = in[i].x * by.times + shift.x;
    points[i].y = in[i].w + shift.y;
    levels[i] += shared[15 - get_local_id(0)] + by.add + (absent == 0) + (large >> 62) + get_global_id(0);
  }
  kernel void twice(global int* from, global int* to) { to[get_global_id(0)] = 2 * from[get_global_id(0)] + 1; }
  kernel void blur(read_only image2d_t in, sampler_t how, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0) % 16, get_global_id(0) / 16);
    write_imagef(out, at, read_imagef(in, how, (convert_float2(at) + 3.75f) / 16));
  }
  kernel void follow(global ulong* table, global int* to) { to[get_global_id(0)] = table[0] != 0; }
)";

constexpr size_t kItems = 256;

cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_program program;
std::vector<cl_mem> buffers;

void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "OpenCL error %d\n", status);
  std::exit(9);
}

cl_program build(const char* source, const char* options) {
  cl_program made = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(made, 0, nullptr, options, nullptr, nullptr));
  return made;
}

template <class T>
cl_mem ramp(size_t count = kItems, cl_mem_flags flags = 0) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(i % 251);
  cl_mem made =
      clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof(T), values.data(), nullptr);
  if (flags == 0) buffers.push_back(made);
  return made;
}

cl_mem part(cl_mem whole, size_t first, size_t count) {
  const cl_buffer_region region{first * sizeof(int), count * sizeof(int)};
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
}

struct Local {
  size_t bytes;
};

cl_int set(cl_kernel kernel, cl_uint index, Local local) {
  return clSetKernelArg(kernel, index, local.bytes, nullptr);
}

template <class T>
cl_int set(cl_kernel kernel, cl_uint index, T value) {
  return clSetKernelArg(kernel, index, sizeof value, &value);  // NOLINT(bugprone-sizeof-expression): a handle
}

template <class... Arguments>
cl_kernel bound(const char* name, Arguments... arguments) {
  cl_kernel kernel = clCreateKernel(program, name, nullptr);
  [[maybe_unused]] cl_uint index = 0;
  (check(set(kernel, index++, arguments)), ...);
  return kernel;
}

void launch(cl_kernel kernel, size_t items = kItems, size_t offset = 0, cl_event after = nullptr) {
  const size_t group = 16;
  check(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &items, &group, after == nullptr ? 0 : 1,
                               after == nullptr ? nullptr : &after, nullptr));
}

void mixed() {
  struct Step {
    int add;
    float times;
  };
  launch(bound("mixed", ramp<float>(4 * kItems, CL_MEM_HOST_NO_ACCESS), ramp<float>(2 * kItems),
               ramp<short>(), Local{64}, cl_mem{}, Step{3, 1.5F}, cl_float2{{0.1F, -2}}, ~cl_ulong{0}),
         kItems, 32);
}

void steady() {
  cl_kernel kernel = bound("twice", ramp<int>(), ramp<int>());
  launch(kernel, 16);
  for (int i = 0; i < 2000; ++i) launch(kernel);
}

void overlap() {
  cl_mem whole = ramp<int>(64 * kItems);
  launch(bound("twice", part(whole, kItems, 2 * kItems), part(whole, 2 * kItems, 2 * kItems)));
}

void same() {
  cl_mem both = ramp<int>();
  launch(bound("twice", both, both));
}

void image() {
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  std::vector<unsigned char> pixels(4 * kItems);
  for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = i * i / 7;
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = shape.image_height = 16;
  const auto make = [&] {
    return clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(), nullptr);
  };
  launch(bound("blur", make(),
               clCreateSampler(context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, nullptr), make()));
}

// The scenarios after this one use the binary.
void binary() {
  size_t size = 0;
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
  std::vector<unsigned char> bytes(size);
  const unsigned char* start = bytes.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr));
  program = clCreateProgramWithBinary(context, 1, &device, &size, &start, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
}

void svm() {
  cl_kernel kernel = bound("twice", ramp<int>(), ramp<int>());
  check(clSetKernelArgSVMPointer(kernel, 1, clSVMAlloc(context, CL_MEM_READ_WRITE, kItems * sizeof(int), 0)));
  launch(kernel);
}

void pointers() {
  void* pointer = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);
  launch(bound("follow", clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof pointer, &pointer, nullptr),
               ramp<int>()));
}

void gated() {
  cl_event gate = clCreateUserEvent(context, nullptr);
  launch(bound("twice", ramp<int>(), ramp<int>()), kItems, 0, gate);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
}

void from_environment() {
  program = build(std::getenv("SOURCE"), std::getenv("OPTIONS"));
  cl_kernel kernel = bound("own");
  cl_uint count = 0;
  check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr));
  for (cl_uint i = 0; i < count; ++i) check(set(kernel, i, ramp<int>()));
  launch(kernel);
}

}  // namespace

int main(int argc, char** argv) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  check(clGetPlatformIDs(16, platforms, &count));
  const cl_device_type type = std::getenv("ON_GPU") == nullptr ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
  for (cl_uint i = 0; i < count && device == nullptr; ++i)
    clGetDeviceIDs(platforms[i], type, 1, &device, nullptr);
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  queue = clCreateCommandQueue(context, device, 0, nullptr);
  program = build(kSource, "");

  const std::map<std::string, std::function<void()>> scenarios = {
      {"mixed", mixed}, {"steady", steady},       {"overlap", overlap}, {"same", same},
      {"image", image}, {"binary", binary},       {"svm", svm},         {"pointers", pointers},
      {"gated", gated}, {"own", from_environment}};
  for (int i = 1; i < argc; ++i) {
    if (scenarios.contains(argv[i])) scenarios.at(argv[i])();
  }

  std::string all;
  for (cl_mem buffer : buffers) {
    size_t size = 0;
    check(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr));
    all.resize(all.size() + size);
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, &all[all.size() - size], 0, nullptr, nullptr));
  }
  check(clFinish(queue));
  std::printf("%zx\n", std::hash<std::string>()(all));
}
