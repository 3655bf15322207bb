# The program behind --simulate. It is a process of its own, since PoCL brings another version of LLVM.
find_library(OCLGRIND_LIBRARY oclgrind)
find_path(OCLGRIND_INCLUDE_DIR oclgrind/Plugin.h)
if(OCLGRIND_LIBRARY AND OCLGRIND_INCLUDE_DIR)
  # It must use the very LLVM that Oclgrind was built with.
  file(STRINGS "${OCLGRIND_LIBRARY}" needed REGEX "^libLLVM[-.]" LIMIT_COUNT 1)
  string(REGEX MATCH "[0-9]+" llvm_major "${needed}")
  find_program(LLVM_CONFIG NAMES llvm-config-${llvm_major} llvm-config)
endif()
if(LLVM_CONFIG)
  execute_process(COMMAND "${LLVM_CONFIG}" --version --includedir --libdir OUTPUT_VARIABLE llvm)
  string(REPLACE "\n" ";" llvm "${llvm}")
  list(POP_FRONT llvm llvm_version llvm_headers llvm_libraries)
endif()
if(NOT llvm_version MATCHES "^${llvm_major}\\." OR NOT EXISTS "${llvm_headers}/llvm/IR/Module.h")
  message(STATUS "No simulator: it needs the headers of Oclgrind and of its LLVM (tools/install-deps simulate)")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clbench_simulator ${sources})
target_compile_features(clbench_simulator PRIVATE cxx_std_20)
target_compile_options(clbench_simulator PRIVATE -O1 -fno-rtti -ffp-contract=off) # as Oclgrind; the same sums everywhere
target_include_directories(clbench_simulator SYSTEM PRIVATE "${OCLGRIND_INCLUDE_DIR}" "${llvm_headers}"
                                                            ${OpenCL_INCLUDE_DIRS})
target_link_directories(clbench_simulator PRIVATE "${llvm_libraries}")
target_link_libraries(clbench_simulator PRIVATE "${OCLGRIND_LIBRARY}" LLVM-${llvm_major} fmt::fmt
                                                nlohmann_json::nlohmann_json)
set_target_properties(clbench_simulator PROPERTIES OUTPUT_NAME clbench-simulator UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                                                   RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
                                                   INSTALL_RPATH_USE_LINK_PATH ON)
# It looks for the recorded devices in ../share/clbench/results, and then in this link beside it.
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/results" "${PROJECT_BINARY_DIR}/recorded" SYMBOLIC)
