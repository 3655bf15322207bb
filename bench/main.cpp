#include <clbench/clbench.hpp>

int main(int argc, char** argv) { return clbench::main(argc, argv); }
