# The target libarchive: static where there is such a build, else shared.
find_path(CUJIT_LIBARCHIVE_INCLUDE_DIR archive.h HINTS ${LLVM_INCLUDE_DIRS})
find_library(CUJIT_LIB_archive NAMES libarchive.a archive
             HINTS "${LLVM_LIBRARY_DIR}")
if(NOT CUJIT_LIBARCHIVE_INCLUDE_DIR OR NOT CUJIT_LIB_archive)
  message(FATAL_ERROR "libarchive was not found. On Debian or Ubuntu install "
                      "libarchive-dev, libbz2-dev and liblzma-dev.")
endif()

add_library(libarchive INTERFACE)
target_include_directories(libarchive SYSTEM INTERFACE
                           "${CUJIT_LIBARCHIVE_INCLUDE_DIR}")
if(NOT CUJIT_LIB_archive MATCHES "\\.a$")
  target_link_libraries(libarchive INTERFACE "${CUJIT_LIB_archive}")
  return()
endif()

# An object file, so that the linker meets it before libarchive's own tables.
add_library(no_crypto OBJECT "${PROJECT_SOURCE_DIR}/packaging/NoCrypto.c")
target_link_libraries(libarchive INTERFACE $<TARGET_OBJECTS:no_crypto> no_crypto
                      "${CUJIT_LIB_archive}")
foreach(library IN ITEMS bz2 lzma z zstd)
  find_library(CUJIT_LIB_${library} NAMES lib${library}.a ${library}
               HINTS "${LLVM_LIBRARY_DIR}")
  if(NOT CUJIT_LIB_${library})
    message(FATAL_ERROR "libarchive needs lib${library}, which was not found. "
                        "docs/install.md lists the packages to install.")
  endif()
  target_link_libraries(libarchive INTERFACE "${CUJIT_LIB_${library}}")
endforeach()
