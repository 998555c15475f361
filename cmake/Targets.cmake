# How the project's libraries and programs are declared.
add_library(cujit_options INTERFACE)
target_link_libraries(cujit_options INTERFACE llvm_headers
  # Here, LLVM's archives follow all of ours on the linker's command line.
  $<$<BOOL:$<TARGET_PROPERTY:CUJIT_LINKS_LLVM>>:llvm_static>)
target_include_directories(cujit_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(cujit_options INTERFACE -Wall -Wextra
  -Wno-missing-field-initializers $<$<BOOL:${CUJIT_WERROR}>:-Werror>)
# LLVM's ABI follows its own abi-breaking.h, and not NDEBUG.
target_compile_options(cujit_options INTERFACE
  $<$<BOOL:${CUJIT_ASSERTIONS}>:-UNDEBUG>)
# Clang 21 and later warn of the insides of libstdc++ 12's std::stable_sort.
target_compile_options(cujit_options INTERFACE
  $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

# cujit_library(cujit_name SOURCES file... [DEPENDS target...])
function(cujit_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC cujit_options ${arg_DEPENDS})
endfunction()

# cujit_executable(name SOURCES file... [DEPENDS target...])
# Links LLVM and Clang statically, and puts the program in bin/.
function(cujit_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE cujit_options ${arg_DEPENDS})
  set_target_properties(${name} PROPERTIES CUJIT_LINKS_LLVM ON)
endfunction()
