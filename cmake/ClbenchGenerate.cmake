# Run by clbench_embed_kernels at build time. Writes OUTPUT, a C++ file that registers either the FILES
# under FOLDER or the commit of REPOSITORY.
cmake_minimum_required(VERSION 3.20)
set(text "#include <clbench/embed.hpp>\n\nnamespace {\n")

if(REPOSITORY)
  # An unpacked archive inside someone else's repository has no tracked files, and so no commit.
  execute_process(COMMAND git ls-files CMakeLists.txt WORKING_DIRECTORY "${REPOSITORY}"
                  OUTPUT_VARIABLE tracked ERROR_QUIET)
  execute_process(COMMAND git rev-parse --verify -q HEAD WORKING_DIRECTORY "${REPOSITORY}"
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks status --porcelain --untracked-files=no -- :/ :!results
                  WORKING_DIRECTORY "${REPOSITORY}" OUTPUT_VARIABLE changes ERROR_QUIET)
  if(NOT tracked OR NOT commit)
    set(commit unknown)
  elseif(changes)
    string(APPEND commit -dirty)
  endif()
  string(APPEND text "const clbench::EmbeddedCommit commit(\"${commit}\");\n")
endif()

set(count 0)
foreach(name IN LISTS FILES)
  file(READ "${FOLDER}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  math(EXPR count "${count} + 1")
  string(APPEND text "const clbench::EmbeddedKernel kernel${count}(\"${name}\", \"${bytes}\");\n")
endforeach()
string(APPEND text "}\n")

if(REPOSITORY AND EXISTS "${OUTPUT}")
  file(READ "${OUTPUT}" previous)
endif()
if(NOT text STREQUAL "${previous}")
  file(WRITE "${OUTPUT}" "${text}")
endif()
