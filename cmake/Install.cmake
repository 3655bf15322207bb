# The installed tree, its CMake package and the Debian package. Nothing in them holds an absolute path.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/clbench")

if(CLBENCH_SUITE)
  # Libraries from outside the system's folders, such as conda's, must still be found after installation.
  set_target_properties(clbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS clbench)
endif()
if(CLBENCH_LAYER)
  install(TARGETS clbench_layer LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/clbench")
endif()
if(TARGET clbench_simulator)
  install(TARGETS clbench_simulator OPTIONAL) # tools/run builds it only for --simulate
endif()
if(PROJECT_IS_TOP_LEVEL)
  # clbench-track, and the recorded devices that it and the simulator name. They lie as in a checkout.
  set(data_dir "${CMAKE_INSTALL_DATADIR}/clbench")
  install(DIRECTORY results DESTINATION "${data_dir}")
  install(DIRECTORY tools/clbench_track DESTINATION "${data_dir}/tools" PATTERN __pycache__ EXCLUDE)
  install(PROGRAMS tools/track DESTINATION "${data_dir}/tools")
  file(RELATIVE_PATH track "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/clbench/tools/track")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
  file(CREATE_LINK "${track}" "${PROJECT_BINARY_DIR}/links/clbench-track" SYMBOLIC)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/links/" TYPE BIN)
endif()
set_target_properties(clbench_harness PROPERTIES EXPORT_NAME harness)
set_target_properties(clbench_main PROPERTIES EXPORT_NAME main)
install(TARGETS clbench_harness clbench_main EXPORT clbench
        OBJECTS DESTINATION "${CMAKE_INSTALL_LIBDIR}/clbench"
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY common/include/ TYPE INCLUDE)
# To copy and edit for --kernel-dir.
install(DIRECTORY kernels DESTINATION "${CMAKE_INSTALL_DATADIR}/clbench")

install(EXPORT clbench NAMESPACE clbench:: FILE clbenchTargets.cmake DESTINATION "${package_dir}")
write_basic_package_version_file(clbenchConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/clbenchConfig.cmake cmake/ClbenchEmbed.cmake cmake/ClbenchGenerate.cmake
              "${PROJECT_BINARY_DIR}/clbenchConfigVersion.cmake"
        DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The clbench developers" CACHE STRING "The package's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION
      "A suite of OpenCL benchmarks, its harness as a C++ library, and clbench-track, which profiles and gates.")
  set(CPACK_STRIP_FILES bin/clbench)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  # dpkg-shlibdeps finds the libraries. It cannot see the driver, which the ICD loader opens at run time.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
      "python3 (>= 3.11), python3-numpy, python3-scipy, python3-rich, python3-charset-normalizer")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "pocl-opencl-icd | opencl-icd, libbenchmark-dev, libfmt-dev, ocl-icd-opencl-dev, opencl-clhpp-headers")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", git, python3-jinja2, python3-plotly")
  include(CPack)
endif()
