# libFuzzer comes with Clang; without it, the tests in this folder are skipped.
include(CheckSourceCompiles)
set(fuzz_flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set(CMAKE_REQUIRED_LINK_OPTIONS ${fuzz_flags})
# It may have been installed since the last look.
if(NOT CUJIT_HAVE_LIBFUZZER)
  unset(CUJIT_HAVE_LIBFUZZER CACHE)
endif()
check_source_compiles(CXX
  "extern \"C\" int LLVMFuzzerTestOneInput() { return 0; }" CUJIT_HAVE_LIBFUZZER)
if(NOT CUJIT_HAVE_LIBFUZZER OR CUJIT_SANITIZE)
  return()
endif()

# cujit_fuzzer(name SOURCES file... [DEPENDS target...])
# Only SOURCES are instrumented, so name the code under test there.
function(cujit_fuzzer name)
  cujit_executable(${name} ${ARGN})
  target_compile_options(${name} PRIVATE ${fuzz_flags} -O1 -gline-tables-only
                         -UNDEBUG)
  target_link_options(${name} PRIVATE ${fuzz_flags})
endfunction()

set(python "${PROJECT_SOURCE_DIR}/lib/python")
cujit_fuzzer(cujit-fuzz-cython
  SOURCES CythonFuzzer.cpp ${python}/Cython.cpp ${python}/Declarator.cpp
          ${python}/Tempita.cpp ${python}/Tokens.cpp)
cujit_fuzzer(cujit-fuzz-notebook
  SOURCES NotebookFuzzer.cpp ${python}/Notebook.cpp ${python}/NotebookJson.cpp
          ${python}/Tokens.cpp)

set(lib "${PROJECT_SOURCE_DIR}/lib")
cujit_fuzzer(cujit-fuzz-flags
  SOURCES FlagsFuzzer.cpp ${lib}/flags/Flags.cpp ${lib}/flags/Nvcc.cpp)
cujit_fuzzer(cujit-fuzz-edits SOURCES EditsFuzzer.cpp ${lib}/fix/Apply.cpp)

if(NOT CUJIT_BUILD_COMMAND)
  return()
endif()
# The files that use Clang's classes are left out, since Clang itself is not
# built with the sanitizers.
cujit_fuzzer(cujit-fuzz-kernel
  SOURCES KernelFuzzer.cpp ${lib}/kernel/Lookup.cpp ${lib}/kernel/Options.cpp
          ${lib}/kernel/Outline.cpp ${lib}/kernel/Parameters.cpp
  DEPENDS cujit_kernel)
target_compile_options(cujit-fuzz-kernel PRIVATE -O0)

set(lowering_and_analysis)
foreach(library IN ITEMS cujit_python cujit_ir cujit_analysis)
  get_target_property(folder ${library} SOURCE_DIR)
  get_target_property(files ${library} SOURCES)
  list(TRANSFORM files PREPEND "${folder}/" REGEX "^[^/]")
  list(APPEND lowering_and_analysis ${files})
endforeach()
cujit_fuzzer(cujit-fuzz-python
  SOURCES PythonFuzzer.cpp ${lowering_and_analysis}
  DEPENDS cujit_checks cujit_pytext tree_sitter)
# Optimising that much instrumented code takes longer than the test runs.
target_compile_options(cujit-fuzz-python PRIVATE -O0)
