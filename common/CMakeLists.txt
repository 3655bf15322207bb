# clbench::harness. Most of a compiler's time here goes into the headers of OpenCL, CLI11 and JSON, so the
# files of a folder are compiled together, and only those that run during a measurement are optimised.
# A folder has several parts where that keeps the rebuild after an edit under 15 seconds.
# Names in anonymous namespaces must therefore differ between the files of a folder.

# What the parts, and the tests of their insides, compile with.
add_library(clbench_internals INTERFACE)
target_compile_features(clbench_internals INTERFACE cxx_std_20)
target_include_directories(clbench_internals INTERFACE . include)
target_compile_definitions(clbench_internals INTERFACE CL_TARGET_OPENCL_VERSION=120 CLBENCH_VERSION="${PROJECT_VERSION}"
                                                       CLBENCH_BENCHMARK_VERSION="${benchmark_VERSION}")
target_link_libraries(clbench_internals INTERFACE OpenCL::OpenCL fmt::fmt benchmark::benchmark CLI11::CLI11
                                                  nlohmann_json::nlohmann_json Iconv::Iconv)

add_library(clbench_harness STATIC)

# Makes a unit of the files that match, and that no earlier part has taken.
set(taken "${CMAKE_CURRENT_SOURCE_DIR}/cli/main.cpp")
macro(add_part name optimisation)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(REMOVE_ITEM sources ${taken})
  list(APPEND taken ${sources})
  add_library(clbench_${name} OBJECT ${sources})
  target_link_libraries(clbench_${name} PRIVATE clbench_internals)
  target_compile_options(clbench_${name} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:${optimisation}>)
  set_target_properties(clbench_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_sources(clbench_harness PRIVATE $<TARGET_OBJECTS:clbench_${name}>)
endmacro()

# The optimised parts come first, so that the linker keeps their copy of an inline function.
add_part(memory -O1 memory/*.cpp)
add_part(timed -O1 compile/run.cpp compile/kernel.cpp compile/signature.cpp measure/stopwatch.cpp measure/timeline.cpp
         measure/plain_calls.cpp)
add_part(tuning -O0 measure/tuning.cpp)
add_part(options -O0 cli/options.cpp)
add_part(json -O0 measure/simulator.cpp output/json.cpp output/trace.cpp)
add_part(protocol -O0 worker/channel.cpp worker/protocol.cpp)
add_part(toml -O0 cases/toml.cpp)
target_include_directories(clbench_toml SYSTEM PRIVATE "${CLBENCH_TOML_INCLUDE}")
add_part(case_arrays -O1 cases/array.cpp cases/element_type.cpp)
foreach(folder support device compile measure cases output library worker cli)
  add_part(${folder} -Og ${folder}/*.cpp)
endforeach()

add_library(clbench::harness ALIAS clbench_harness)
target_compile_features(clbench_harness PUBLIC cxx_std_20)
target_include_directories(clbench_harness PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(clbench_harness PUBLIC OpenCL::OpenCL fmt::fmt benchmark::benchmark
                                      PRIVATE Threads::Threads Iconv::Iconv ${CMAKE_DL_LIBS})
file(GLOB own_kernels CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/kernels" ../kernels/harness/*.cl)
clbench_embed_kernels(clbench_harness ../kernels NO_COMMIT ANCHOR clbench_harness_kernels FILES ${own_kernels})
