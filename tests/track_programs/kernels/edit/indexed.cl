#include "edit/index.cl"

kernel void scale(global const float* in, global float* out, float factor) {
  out[INDEX] = factor * in[INDEX];
}
