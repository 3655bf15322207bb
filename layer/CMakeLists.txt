# The library that `clbench-track profile` puts between an application and its OpenCL driver.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# It names a device and reads #include lines as the harness does.
add_library(clbench_layer MODULE ${sources} ../common/device/identity.cpp ../common/compile/c_text.cpp)
target_include_directories(clbench_layer PRIVATE ../common ../common/include)
target_compile_features(clbench_layer PRIVATE cxx_std_20)
target_compile_definitions(clbench_layer PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_0_APIS
                                                 CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)
# It takes OpenCL's headers alone: the application chooses the loader.
target_include_directories(clbench_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clbench_layer PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# In every build type, since dlsym() in preload.cpp must end in a jump.
target_compile_options(clbench_layer PRIVATE -O2)
set_target_properties(clbench_layer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                                               LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# Its functions share their names with the loader's, and it has work to do at exit.
target_link_options(clbench_layer PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

# Preloaded, the system's C++ library would take the place of a newer one that the application brings.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ CLBENCH_STATIC_LIBSTDCXX)
if(CLBENCH_STATIC_LIBSTDCXX)
  target_link_options(clbench_layer PRIVATE -static-libstdc++ -static-libgcc)
endif()
