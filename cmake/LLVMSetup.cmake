# Finds LLVM, Clang and clang-tidy's headers, all of one version.
set(CUJIT_LLVM_VERSION "" CACHE STRING
    "LLVM's major version, 19 to 22 (default: the newest that is installed)")

set(versions 22 21 20 19)
if(CUJIT_LLVM_VERSION)
  set(versions ${CUJIT_LLVM_VERSION})
endif()
set(prefixes)
foreach(version IN LISTS versions)
  if(EXISTS /usr/lib/llvm-${version}/include/clang-tidy)
    list(APPEND prefixes /usr/lib/llvm-${version})
  endif()
endforeach()
if(EXISTS "$ENV{CONDA_PREFIX}/include/clang-tidy")
  list(PREPEND prefixes "$ENV{CONDA_PREFIX}")
endif()

string(CONCAT advice
  "cujit-tidy needs the development files of LLVM, Clang and clang-tidy 19 to "
  "22. On Debian or Ubuntu install llvm-22-dev, libclang-22-dev and "
  "clang-tidy-22; elsewhere set CMAKE_PREFIX_PATH to LLVM's folder.")

# With this target defined, LLVM skips its imported ones. They are not used, and
# they need every tool of LLVM to be installed.
add_library(LLVMSupport INTERFACE IMPORTED)
find_package(LLVM CONFIG QUIET HINTS ${prefixes})
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "LLVM was not found. ${advice}")
elseif(NOT LLVM_VERSION_MAJOR IN_LIST versions)
  message(FATAL_ERROR "${LLVM_DIR} holds LLVM ${LLVM_VERSION}. ${advice}")
endif()
find_path(CUJIT_CLANG_INCLUDE_DIR clang-tidy/ClangTidyCheck.h
          HINTS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(NOT CUJIT_CLANG_INCLUDE_DIR)
  message(FATAL_ERROR "clang-tidy's headers were not found. ${advice}")
endif()
message(STATUS "Using LLVM ${LLVM_VERSION} in ${LLVM_INSTALL_PREFIX}")

# Clang's own headers (stddef.h and the like) are in its include/.
find_path(CUJIT_CLANG_RESOURCE_DIR include/stddef.h NO_DEFAULT_PATH
          HINTS "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

# Headers and definitions only: the plugin takes LLVM's code from clang-tidy.
add_library(llvm_headers INTERFACE)
target_include_directories(llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
separate_arguments(definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_compile_options(llvm_headers INTERFACE ${definitions} -fno-exceptions
                       $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

# Archives are named directly, because LLVM's imported targets drag in the
# Static Analyzer and libz3. The linker takes only the members in use.
file(GLOB clang_archives "${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a")
list(FILTER clang_archives EXCLUDE REGEX "Module\\.a$|Main\\.a$|Plugin\\.a$")
file(GLOB llvm_archives "${LLVM_LIBRARY_DIR}/libLLVM[A-Z]*.a")
find_package(Threads REQUIRED)
add_library(llvm_static INTERFACE)
target_link_libraries(llvm_static INTERFACE
  -Wl,--start-group ${clang_archives} ${llvm_archives} -Wl,--end-group
  Threads::Threads ${CMAKE_DL_LIBS})
foreach(library IN ITEMS z zstd)
  find_library(CUJIT_LIB_${library} NAMES lib${library}.a ${library}
               HINTS "${LLVM_LIBRARY_DIR}")
  if(CUJIT_LIB_${library})
    target_link_libraries(llvm_static INTERFACE ${CUJIT_LIB_${library}})
  endif()
endforeach()

# An LLVM that was built on glibc 2.36 or later calls arc4random.
include(CheckSymbolExists)
check_symbol_exists(arc4random stdlib.h CUJIT_HAVE_ARC4RANDOM)
if(NOT CUJIT_HAVE_ARC4RANDOM)
  add_library(old_glibc STATIC "${PROJECT_SOURCE_DIR}/packaging/OldGlibc.cpp")
  target_link_libraries(llvm_static INTERFACE old_glibc)
endif()
