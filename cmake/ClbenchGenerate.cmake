# Run by clbench_embed_kernels at build time. Writes OUTPUT, a C++ file that registers either the FILES
# under FOLDER or the commit of REPOSITORY.
#
# Both go in arrays with room to spare. An edit or a commit then moves nothing else in the executable, so
# --describe can tell that the host's code is the same.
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
  string(APPEND text "const char stamp[96] = \"${commit}\";\nconst clbench::EmbeddedCommit commit(stamp);\n")
endif()

if(FILES)
  set(archive "")
  foreach(name IN LISTS FILES)
    file(SIZE "${FOLDER}/${name}" size)
    file(READ "${FOLDER}/${name}" bytes HEX)
    string(HEX "${name}" name)
    string(HEX "${size}" size)
    string(APPEND archive "${name}00${size}00${bytes}")
  endforeach()
  string(LENGTH "${archive}" digits)
  math(EXPR room "(${digits} / 2 / 65536 + 1) * 65536")
  string(REGEX REPLACE "(..)" "\\\\x\\1" archive "${archive}")
  string(APPEND text "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
         "const char archive[${room}] = \"${archive}\";\nconst clbench::EmbeddedFiles files(archive);\n")
endif()
string(APPEND text "}\n")
if(ANCHOR)
  string(APPEND text "void ${ANCHOR}() {}\n")
endif()

if(REPOSITORY AND EXISTS "${OUTPUT}")
  file(READ "${OUTPUT}" previous)
endif()
if(NOT text STREQUAL "${previous}")
  file(WRITE "${OUTPUT}" "${text}")
endif()
