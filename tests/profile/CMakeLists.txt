# An ordinary OpenCL application, for the tests of `profile` and for tools/dev/layer-overhead.
add_executable(application application.cpp)
target_compile_features(application PRIVATE cxx_std_20)
target_compile_options(application PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-Og>)
target_link_libraries(application PRIVATE OpenCL::OpenCL Threads::Threads)

# Stands in for NVIDIA's driver, below the layer under test.
add_library(switch_layer MODULE switch_layer.cpp)
target_compile_features(switch_layer PRIVATE cxx_std_20)
target_include_directories(switch_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
