// One call of shuffle or shuffle2, for any type and any two widths. Both kernels of this folder make it.
//
//   shuffle(x, mask)[i]     = x[mask[i] % width of x]
//   shuffle2(x, y, mask)[i] = the same, over x followed by y
//
// The host defines TYPE, BITS (the unsigned type of its size, which masks have) and INPUTS (1 or 2).
// Data stays in BITS outside the call, so that one host routine checks every type, half included.

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)  // expands a and b first

#define VECTOR(width) JOIN(BITS, width)
#define LOAD(width, index, array) JOIN(vload, width)(index, array)
#define STORE(width, value, index, array) JOIN(vstore, width)(value, index, array)

// From a vector of bits to an argument of the built-in, and back from its result. There is no built-in of
// width 3, so such a vector gains a fourth lane on the way in and loses it on the way out.
#define AS(type, width, value) JOIN(as_, JOIN(type, width))(value)
#define ARGUMENT_2(type, v) AS(type, 2, v)
#define ARGUMENT_3(type, v) AS(type, 4, (VECTOR(4))(v, (BITS)0))
#define ARGUMENT_4(type, v) AS(type, 4, v)
#define ARGUMENT_8(type, v) AS(type, 8, v)
#define ARGUMENT_16(type, v) AS(type, 16, v)
#define ARGUMENT(type, width, v) JOIN(ARGUMENT_, width)(type, v)
#define RESULT_2(v) AS(BITS, 2, v)
#define RESULT_3(v) (AS(BITS, 4, v)).s012
#define RESULT_4(v) AS(BITS, 4, v)
#define RESULT_8(v) AS(BITS, 8, v)
#define RESULT_16(v) AS(BITS, 16, v)
#define RESULT(width, v) JOIN(RESULT_, width)(v)

#if INPUTS == 1
#define BUILT_IN(x, y, mask) shuffle(x, mask)
#else
#define BUILT_IN(x, y, mask) shuffle2(x, y, mask)
#endif

// x and y have `in` lanes; the mask and the result have `out`.
#define SHUFFLE(in, out, x, y, mask) \
  RESULT(out, BUILT_IN(ARGUMENT(TYPE, in, x), ARGUMENT(TYPE, in, y), ARGUMENT(BITS, out, mask)))

// A trial's inputs lie together in memory: x, and then y where there is one.
#define LOAD_X(in, trial, inputs) LOAD(in, (trial) * INPUTS, inputs)
#define LOAD_Y(in, trial, inputs) LOAD(in, (trial) * INPUTS + INPUTS - 1, inputs)
