// Kernels with each kind of parameter.
#ifdef WIDE
#define REAL double
#else
#define REAL float
#endif
#ifndef NUMBER
#define NUMBER double
#endif
typedef unsigned int count_t;

kernel void scale(global const REAL* in, global float* out, float factor, count_t n) {
  if (get_global_id(0) < n) out[get_global_id(0)] = factor * in[get_global_id(0)];
}

typedef NUMBER number_t;
kernel void first(global const number_t* in, global float* out) { *out = *in; }

// Reverses each work-group's part.
kernel void reverse(global const float4* in, global float4* out, local float4* part) {
  const size_t size = get_local_size(0);
  part[get_local_id(0)] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = part[size - 1 - get_local_id(0)];
}

// Each pixel takes its right neighbour's value.
kernel void shift(read_only image2d_t in, sampler_t edges, write_only image2d_t out, int rows) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x < get_image_width(out) && at.y < rows) write_imagef(out, at, read_imagef(in, edges, at + (int2)(1, 0)));
}

#define FLATTEN(name, image_type)                                                                  \
  kernel void name(read_only image_type in, global uint4* out, uint4 size) {                       \
    const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);               \
    if (all(at < as_int4(size))) out[(at.z * size.y + at.y) * size.x + at.x] = read_imageui(in, at); \
  }
FLATTEN(flatten_solid, image3d_t)
FLATTEN(flatten_layers, image2d_array_t)
