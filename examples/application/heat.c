// An ordinary OpenCL application, which knows nothing of clbench. It reads its kernel when it starts.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernels/plate.h"

static float plate[SIDE + 2][SIDE + 2];

static void check(cl_int status, const char* step) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "heat: cannot %s: OpenCL error %d\n", step, status);
  exit(1);
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL), "find a device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "make a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

  const char* source = "#include \"diffuse.cl\"";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 0, NULL, "-I kernels", NULL, NULL), "build kernels/diffuse.cl");
  cl_kernel diffuse = clCreateKernel(program, "diffuse", NULL);

  for (int x = 0; x < SIDE + 2; ++x) plate[0][x] = 100;
  cl_mem plates[2];
  for (int i = 0; i < 2; ++i) {
    plates[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof plate, NULL, NULL);
    check(clEnqueueWriteBuffer(queue, plates[i], CL_TRUE, 0, sizeof plate, plate, 0, NULL, NULL), "upload");
  }
  const size_t grid[] = {SIDE, SIDE}, group[] = {64, 1};
  for (int step = 0; step < STEPS; ++step) {
    clSetKernelArg(diffuse, 0, sizeof(cl_mem), &plates[step % 2]);
    clSetKernelArg(diffuse, 1, sizeof(cl_mem), &plates[1 - step % 2]);
    check(clEnqueueNDRangeKernel(queue, diffuse, 2, NULL, grid, group, 0, NULL, NULL), "launch");
  }
  check(clEnqueueReadBuffer(queue, plates[STEPS % 2], CL_TRUE, 0, sizeof plate, plate, 0, NULL, NULL),
        "download");
  printf("%.2f degrees, 5 cells from the hot edge\n", plate[5][SIDE / 2]);
}
