# The target tree_sitter: the parser library and its Python grammar, built from
# their makers' npm packages, which hold complete C sources.
set(CUJIT_ARCHIVE_DIR "${PROJECT_BINARY_DIR}/_deps" CACHE PATH
    "Where the npm archives are kept; fill it beforehand to build offline")

function(cujit_unpack_npm result name version sha256)
  set(archive "${CUJIT_ARCHIVE_DIR}/${name}-${version}.tgz")
  set(folder "${PROJECT_BINARY_DIR}/_deps/${name}-${version}")
  set(${result} "${folder}/package" PARENT_SCOPE)
  if(EXISTS "${folder}/unpacked")
    return()
  endif()
  if(NOT EXISTS "${archive}")
    find_program(CUJIT_NPM npm)
    if(NOT CUJIT_NPM)
      message(FATAL_ERROR "npm is needed to fetch ${name} ${version}. Install "
                          "it, or put that package's archive at ${archive}.")
    endif()
    message(STATUS "Fetching ${name} ${version} with npm")
    file(MAKE_DIRECTORY "${CUJIT_ARCHIVE_DIR}")
    execute_process(
      COMMAND "${CUJIT_NPM}" pack --ignore-scripts --prefer-offline
              --loglevel=error ${name}@${version}
      WORKING_DIRECTORY "${CUJIT_ARCHIVE_DIR}" OUTPUT_QUIET
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
  file(SHA256 "${archive}" actual)
  if(NOT actual STREQUAL sha256)
    message(FATAL_ERROR "${archive} has SHA-256 ${actual}, not ${sha256}.")
  endif()
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${folder}")
  file(TOUCH "${folder}/unpacked")
endfunction()

cujit_unpack_npm(CUJIT_TREE_SITTER_DIR tree-sitter 0.25.1
  07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3)
cujit_unpack_npm(CUJIT_TREE_SITTER_PYTHON_DIR tree-sitter-python 0.25.0
  63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096)

set(runtime "${CUJIT_TREE_SITTER_DIR}/vendor/tree-sitter/lib")
add_library(tree_sitter STATIC
  "${runtime}/src/lib.c"
  "${CUJIT_TREE_SITTER_PYTHON_DIR}/src/parser.c"
  "${CUJIT_TREE_SITTER_PYTHON_DIR}/src/scanner.c")
set_target_properties(tree_sitter PROPERTIES C_STANDARD 11)
target_compile_options(tree_sitter PRIVATE -w -fno-semantic-interposition)
target_include_directories(tree_sitter PRIVATE "${runtime}/src")
target_include_directories(tree_sitter SYSTEM PUBLIC "${runtime}/include")
if(CUJIT_SANITIZE MATCHES undefined AND CMAKE_C_COMPILER_ID MATCHES Clang)
  # The grammar's scanner defines a callback without a prototype.
  target_compile_options(tree_sitter PRIVATE -fno-sanitize=function)
endif()
