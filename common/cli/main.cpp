#include <clbench/clbench.hpp>

#include "worker/build_ahead.hpp"

// Weak, so that a program's own main takes its place.
__attribute__((weak)) int main(int argc, char** argv) {
  clbench::allow_helpers(argv);
  return clbench::main(argc, argv);
}
