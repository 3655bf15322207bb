# tests/suite/test_lu.py runs this.
set(bench "${PROJECT_SOURCE_DIR}/bench")
file(GLOB lu_sources CONFIGURE_DEPENDS "${bench}/lu_*.cpp")
add_executable(lu_from_file lu_from_file.cpp "${bench}/gemm.cpp" ${lu_sources})
set_target_properties(lu_from_file PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(lu_from_file PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-Og>)
target_include_directories(lu_from_file PRIVATE "${bench}")
target_link_libraries(lu_from_file PRIVATE clbench::harness clbench::main)
clbench_embed_kernels(lu_from_file ../../kernels)
