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

// There is no built-in of width 3, so three lanes travel in a vector of four.
#define PADDED_2 2
#define PADDED_3 4
#define PADDED_4 4
#define PADDED_8 8
#define PADDED_16 16
#define VECTOR_OF(type, width) JOIN(type, JOIN(PADDED_, width))
#define VECTOR(width) VECTOR_OF(BITS, width)
#define AS(type, width, value) JOIN(as_, VECTOR_OF(type, width))(value)

// Vector i of an array that has no padding. The fourth lane of width 3 starts as 0 and is never stored.
#define LOAD(width, i, array) JOIN(LOAD_, width)(i, array)
#define LOAD_2 vload2
#define LOAD_3(i, array) ((VECTOR(4))(array[3 * (i)], array[3 * (i) + 1], array[3 * (i) + 2], (BITS)0))
#define LOAD_4 vload4
#define LOAD_8 vload8
#define LOAD_16 vload16
#define STORE(width, v, i, array) JOIN(STORE_, width)(v, i, array)
#define STORE_2 vstore2
#define STORE_3(v, i, array) (array[3 * (i)] = v.s0, array[3 * (i) + 1] = v.s1, array[3 * (i) + 2] = v.s2)
#define STORE_4 vstore4
#define STORE_8 vstore8
#define STORE_16 vstore16

// A trial's inputs lie together in memory: x, and then y where there is one.
#define LOAD_X(in, trial, inputs) LOAD(in, trial * INPUTS, inputs)
#define LOAD_Y(in, trial, inputs) LOAD(in, trial * INPUTS + INPUTS - 1, inputs)

#if INPUTS == 1
#define BUILT_IN(x, y, mask) shuffle(x, mask)
#else
#define BUILT_IN(x, y, mask) shuffle2(x, y, mask)
#endif

// x and y have `in` lanes; the mask and the result have `out`.
#define SHUFFLE(in, out, x, y, mask) AS(BITS, out, BUILT_IN(AS(TYPE, in, x), AS(TYPE, in, y), mask))
