# clbench::harness. Most of a compiler's time here goes into the headers of OpenCL, CLI11 and JSON, so each
# part is compiled as one unit, and only the part that runs during a measurement is optimised for speed.

# What the parts, and the tests of their insides, compile with.
add_library(clbench_internals INTERFACE)
target_compile_features(clbench_internals INTERFACE cxx_std_20)
target_include_directories(clbench_internals INTERFACE . include)
target_compile_definitions(clbench_internals INTERFACE CLBENCH_VERSION="${PROJECT_VERSION}"
                                                       CLBENCH_BENCHMARK_VERSION="${benchmark_VERSION}")
target_link_libraries(clbench_internals INTERFACE OpenCL::OpenCL fmt::fmt benchmark::benchmark CLI11::CLI11
                                                  nlohmann_json::nlohmann_json Iconv::Iconv)

function(add_part name optimisation)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE clbench_internals)
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:${optimisation}>)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

file(GLOB core CONFIGURE_DEPENDS device/*.cpp measure/*.cpp support/*.cpp)
file(GLOB front CONFIGURE_DEPENDS cli/*.cpp library/*.cpp output/*.cpp)
set(flags "${CMAKE_CURRENT_SOURCE_DIR}/cli/options.cpp" "${CMAKE_CURRENT_SOURCE_DIR}/cli/values.cpp")
list(REMOVE_ITEM front ${flags} "${CMAKE_CURRENT_SOURCE_DIR}/cli/main.cpp")
add_part(clbench_core -O1 ${core})
add_part(clbench_front -Og ${front})
add_part(clbench_options -Og ${flags})

# The optimised part comes first, so that the linker keeps its copy of an inline function.
add_library(clbench_harness STATIC $<TARGET_OBJECTS:clbench_core> $<TARGET_OBJECTS:clbench_front>
                                   $<TARGET_OBJECTS:clbench_options>)
add_library(clbench::harness ALIAS clbench_harness)
target_compile_features(clbench_harness PUBLIC cxx_std_20)
target_include_directories(clbench_harness PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(clbench_harness PUBLIC OpenCL::OpenCL fmt::fmt benchmark::benchmark
                                      PRIVATE Threads::Threads Iconv::Iconv ${CMAKE_DL_LIBS})
file(GLOB own_kernels CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/kernels" ../kernels/harness/*.cl)
clbench_embed_kernels(clbench_harness ../kernels NO_COMMIT ANCHOR clbench_harness_kernels FILES ${own_kernels})
