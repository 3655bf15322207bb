// A program's own main prepares what it needs, and then hands over to the harness.
#include <benchmark/benchmark.h>
#include <clbench/clbench.hpp>

int main(int argc, char** argv) {
  benchmark::AddCustomContext("data_set", "synthetic");
  return clbench::main(argc, argv);
}
