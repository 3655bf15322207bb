#include <clbench/clbench.hpp>

// Weak, so that a program's own main takes its place.
__attribute__((weak)) int main(int argc, char** argv) { return clbench::main(argc, argv); }
