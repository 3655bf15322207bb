# clbench_embed_kernels(<target> <folder> [FILES <file>...] [INCLUDE_DIRECTORIES <folder>...] [NO_COMMIT]
#                       [ANCHOR <function>])
#
# Builds the .cl files under <folder> into <target>, named by their paths relative to it. FILES gives other
# files in their place. Every file that these include goes in too, from beside the including file, from
# <folder> or from INCLUDE_DIRECTORIES. Unless NO_COMMIT, results also record the git commit of the calling
# project. ANCHOR defines `void <function>()` beside them: a static library calls it, or the linker would
# drop them.
cmake_policy(VERSION 3.21)
function(clbench_embed_kernels target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "NO_COMMIT" "ANCHOR" "FILES;INCLUDE_DIRECTORIES")
  set(header_folders "")
  foreach(header_folder IN LISTS arg_INCLUDE_DIRECTORIES)
    get_filename_component(header_folder "${header_folder}" ABSOLUTE)
    list(APPEND header_folders "${header_folder}")
  endforeach()
  get_filename_component(folder "${folder}" ABSOLUTE)
  if(NOT arg_FILES)
    file(GLOB_RECURSE arg_FILES CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.cl")
  endif()
  if(NOT arg_FILES)
    message(FATAL_ERROR "clbench_embed_kernels: ${folder} holds no .cl file")
  endif()
  list(TRANSFORM arg_FILES PREPEND "${folder}/" OUTPUT_VARIABLE paths)
  string(MD5 id "${folder}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ClbenchGenerate.cmake")

  add_custom_command(
    OUTPUT "${stem}_${id}.cpp"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${stem}_${id}.cpp" "-DFOLDER=${folder}" "-DFILES=${arg_FILES}"
            "-DHEADER_FOLDERS=${header_folders}" "-DANCHOR=${arg_ANCHOR}" -P "${script}"
    DEPENDS ${paths} "${script}"
    DEPFILE "${stem}_${id}.cpp.d"
    COMMENT "Embedding the kernels of ${target}"
    VERBATIM)
  set(generated "${stem}_${id}.cpp")

  # This runs at every build, and touches its file only when the commit has changed.
  if(NOT arg_NO_COMMIT AND NOT TARGET ${target}_commit)
    add_custom_target(
      ${target}_commit
      COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${stem}_commit.cpp" "-DREPOSITORY=${CMAKE_CURRENT_SOURCE_DIR}"
              -P "${script}"
      BYPRODUCTS "${stem}_commit.cpp"
      VERBATIM)
    add_dependencies(${target} ${target}_commit)
    list(APPEND generated "${stem}_commit.cpp")
  endif()
  set_source_files_properties(${generated} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
  target_sources(${target} PRIVATE ${generated})
endfunction()
