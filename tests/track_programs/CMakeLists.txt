# tests/track/test_with_clbench.py edits this program's work, and swaps its library for the other one.
foreach(version 1 2)
  add_library(edit_${version} SHARED library.cpp)
  target_compile_definitions(edit_${version} PRIVATE LIBRARY_VERSION=${version})
endforeach()

add_executable(edits edits.cpp)
set_target_properties(edits PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
target_compile_options(edits PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-Og>)
target_link_libraries(edits PRIVATE clbench::harness clbench::main edit_1)
clbench_embed_kernels(edits kernels)
