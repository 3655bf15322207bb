find_package(GTest REQUIRED)
include(GoogleTest)
# Nothing here is timed, and these headers compile several times faster unoptimised.
add_compile_options($<$<CONFIG:Release,RelWithDebInfo>:-Og>)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(harness_tests ${tests})
set_target_properties(harness_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(harness_tests PRIVATE clbench::harness clbench_internals GTest::gmock GTest::gtest_main)
clbench_embed_kernels(harness_tests kernels NO_COMMIT)
gtest_discover_tests(harness_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)

# The tests in tests/suite run these, and preload the shim.
foreach(program probes macros)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE clbench::harness clbench::main)
  clbench_embed_kernels(${program} kernels)
endforeach()

add_library(shim MODULE shim.cpp)
target_compile_features(shim PRIVATE cxx_std_20)
target_include_directories(shim PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(shim PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(shim PRIVATE -fno-sanitize=all)
target_link_options(shim PRIVATE -fno-sanitize=all)

# A program as it was written against the released API.
add_executable(released_program ../released/program.cpp)
target_link_libraries(released_program PRIVATE clbench::harness clbench::main)
clbench_embed_kernels(released_program ../released/kernels NO_COMMIT)
