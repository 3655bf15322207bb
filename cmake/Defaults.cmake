# Choices that are ours to make only when clbench is the top-level project.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# With paths relative to the tree, the copies that `tools/track ab` builds share their objects.
# Python may set LC_CTYPE for its children, which ccache would otherwise count as a difference.
find_program(CLBENCH_CCACHE ccache)
if(CLBENCH_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  cmake_path(IS_PREFIX PROJECT_SOURCE_DIR "${PROJECT_BINARY_DIR}" inside_source)
  set(base "${PROJECT_BINARY_DIR}")
  if(inside_source)
    set(base "${PROJECT_SOURCE_DIR}")
  endif()
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${base}" CCACHE_SLOPPINESS=locale "${CLBENCH_CCACHE}")
endif()
