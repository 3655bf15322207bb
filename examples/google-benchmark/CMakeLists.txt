cmake_minimum_required(VERSION 3.21)
project(with_google_benchmark LANGUAGES CXX)
find_package(clbench REQUIRED)

# Ordinary benchmarks, and a kernel registered with the library's macros, under clbench's main.
add_executable(mixed ordinary.cpp fixture.cpp)
target_link_libraries(mixed PRIVATE clbench::harness clbench::main)
clbench_embed_kernels(mixed kernels)

# A main of the program's own, which calls the harness.
add_executable(own_main own_main.cpp ordinary.cpp)
target_link_libraries(own_main PRIVATE clbench::harness clbench::main)

# The device timing alone.
add_executable(own_queue own_queue.cpp)
target_link_libraries(own_queue PRIVATE clbench::harness)
