cmake_minimum_required(VERSION 3.21)
project(clbench VERSION 0.1.0 DESCRIPTION "Verified benchmarks of OpenCL kernels" LANGUAGES CXX)

option(CLBENCH_SUITE "Build the clbench program, which needs CLBlast" ${PROJECT_IS_TOP_LEVEL})
option(CLBENCH_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(CLBENCH_TESTS "Build the tests" OFF)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Defaults.cmake)
endif()

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(benchmark 1.7.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
include(cmake/ClbenchEmbed.cmake)
add_compile_options(-Wall -Wextra -Wpedantic)

add_subdirectory(common)

# clbench::main adds what every program needs beside the harness: main(), the harness's own kernels, and
# the Peak family, which the ceilings come from.
add_library(clbench_main OBJECT bench/main.cpp bench/peak.cpp)
add_library(clbench::main ALIAS clbench_main)
target_link_libraries(clbench_main PUBLIC clbench::harness)
file(GLOB main_kernels CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/kernels"
     kernels/harness/*.cl kernels/common/*.cl kernels/peak/*.cl)
clbench_embed_kernels(clbench_main kernels NO_COMMIT FILES ${main_kernels})

if(CLBENCH_SUITE)
  find_package(CLBlast REQUIRED)
  file(GLOB families CONFIGURE_DEPENDS bench/*.cpp)
  list(FILTER families EXCLUDE REGEX "/(main|peak)\\.cpp$")
  add_executable(clbench ${families})
  target_link_libraries(clbench PRIVATE clbench::harness clbench::main clblast nlohmann_json::nlohmann_json)
  clbench_embed_kernels(clbench kernels)
  # The files of one family (lu.cpp, lu_check.cpp…) compile as one unit, to parse the headers once.
  if(NOT CMAKE_UNITY_BUILD)
    set_target_properties(clbench PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(file IN LISTS families)
      get_filename_component(name "${file}" NAME_WE)
      string(REGEX REPLACE "_.*" "" family "${name}")
      set_source_files_properties("${file}" PROPERTIES UNITY_GROUP "${family}")
    endforeach()
  endif()
endif()

if(CLBENCH_INSTALL)
  include(cmake/Install.cmake)
endif()

if(CLBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests/harness)
  add_subdirectory(tests/lu)
endif()
