cmake_minimum_required(VERSION 3.21)
project(blur LANGUAGES CXX)

find_package(clbench REQUIRED)

add_executable(blur blur.cpp)
target_link_libraries(blur PRIVATE clbench::harness clbench::main)
clbench_embed_kernels(blur kernels)  # with weights.h, which the kernel includes
