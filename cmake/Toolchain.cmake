# Compiler and linker settings for every target.
include(CheckLinkerFlag)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# -O3 builds more slowly, and the time goes in Clang's libraries anyway.
foreach(language C CXX)
  string(REPLACE "-O3" "-O2" CMAKE_${language}_FLAGS_RELEASE
                 "${CMAKE_${language}_FLAGS_RELEASE}")
endforeach()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)
if(CUJIT_SANITIZE)
  add_compile_options(-fsanitize=${CUJIT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${CUJIT_SANITIZE})
endif()

find_program(CUJIT_CCACHE ccache)
if(CUJIT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base folder, several checkouts share their cached objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}"
                                  "${CUJIT_CCACHE}")
  set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

check_linker_flag(CXX -fuse-ld=lld CUJIT_HAVE_LLD)
if(CUJIT_HAVE_LLD)
  add_link_options(-fuse-ld=lld)
endif()
