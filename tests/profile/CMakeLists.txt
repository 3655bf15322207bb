# An ordinary OpenCL application, for the tests of `profile` and for tools/dev/layer-overhead.
add_executable(application application.cpp)
target_compile_features(application PRIVATE cxx_std_20)
target_compile_options(application PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-Og>)
target_link_libraries(application PRIVATE OpenCL::OpenCL Threads::Threads)

# These stand in for NVIDIA's driver, and for a newer loader, below the layer under test.
foreach(layer switch_layer strict_layer)
  add_library(${layer} MODULE ${layer}.cpp)
  target_compile_features(${layer} PRIVATE cxx_std_20)
  target_link_libraries(${layer} PRIVATE ${CMAKE_DL_LIBS})
  target_include_directories(${layer} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
endforeach()

# Another, for the tests of `capture`.
add_executable(launches launches.cpp)
target_compile_features(launches PRIVATE cxx_std_20)
target_compile_options(launches PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-Og>)
target_link_libraries(launches PRIVATE OpenCL::OpenCL)
