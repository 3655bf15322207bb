// The least that a kernel can do and still show that it ran.
kernel void touch(global uint* out, uint value) { *out = value; }
