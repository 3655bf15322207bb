// One step of heat spreading over a square plate whose edge keeps its temperature.
#include "plate.h"

kernel void diffuse(global const float* old, global float* next) {
  const size_t i = (get_global_id(1) + 1) * (SIDE + 2) + get_global_id(0) + 1;
  next[i] = 0.25f * (old[i - 1] + old[i + 1] + old[i - (SIDE + 2)] + old[i + (SIDE + 2)]);
}
