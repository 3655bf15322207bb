# find_package(clbench) gives the targets clbench::harness and clbench::main, and clbench_embed_kernels().
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(Threads)
find_dependency(Iconv)
find_dependency(benchmark 1.7.1)
find_dependency(fmt)

include("${CMAKE_CURRENT_LIST_DIR}/clbenchTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ClbenchEmbed.cmake")
