cmake_minimum_required(VERSION 3.20)
project(clbench VERSION 0.1.0 DESCRIPTION "Verified benchmarks of OpenCL kernels" LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(CLBENCH_TESTS "Build the tests" OFF)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(benchmark 1.7.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
include(cmake/ClbenchEmbed.cmake)
add_compile_options(-Wall -Wextra -Wpedantic)

# clbench::harness measures; clbench::main adds main() and the Peak family, which the ceilings come from.
file(GLOB harness_sources CONFIGURE_DEPENDS common/*.cpp)
add_library(clbench_harness STATIC ${harness_sources})
add_library(clbench::harness ALIAS clbench_harness)
target_compile_features(clbench_harness PUBLIC cxx_std_20)
target_include_directories(clbench_harness PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/common/include>)
target_compile_definitions(clbench_harness PRIVATE CLBENCH_VERSION="${PROJECT_VERSION}"
                                                   CLBENCH_BENCHMARK_VERSION="${benchmark_VERSION}")
target_link_libraries(
  clbench_harness
  PUBLIC OpenCL::OpenCL fmt::fmt
  PRIVATE benchmark::benchmark Threads::Threads ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:CLI11::CLI11>
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

add_library(clbench_main OBJECT bench/main.cpp bench/peak.cpp)
add_library(clbench::main ALIAS clbench_main)
target_link_libraries(clbench_main PUBLIC clbench::harness)
file(GLOB main_kernels CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/kernels"
     kernels/harness/*.cl kernels/common/*.cl kernels/peak/*.cl)
clbench_embed_kernels(clbench_main kernels NO_COMMIT FILES ${main_kernels})

find_package(CLBlast REQUIRED)
file(GLOB families CONFIGURE_DEPENDS bench/*.cpp)
list(FILTER families EXCLUDE REGEX "/(main|peak)\\.cpp$")
add_executable(clbench ${families})
target_link_libraries(clbench PRIVATE clbench::harness clbench::main clblast nlohmann_json::nlohmann_json)
clbench_embed_kernels(clbench kernels)

if(CLBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests/harness)
endif()
