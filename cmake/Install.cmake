# The installed tree, and the wheel's contents. The programs find everything
# relative to themselves, so bin/ and lib/ are fixed and the tree can be moved.
option(CUJIT_REQUIRE_NOTICES "Fail if a bundled library's notice is missing" OFF)

if(SKBUILD)
  # pip puts these two at bin/ and at the root of the environment.
  set(bin "${SKBUILD_SCRIPTS_DIR}")
  set(lib "${SKBUILD_DATA_DIR}/lib")
  set(notices "${SKBUILD_METADATA_DIR}/licenses/bundled")
else()
  set(bin bin)
  set(lib lib)
  set(notices share/doc/cujit-tidy/bundled)
  install(FILES LICENSE DESTINATION share/doc/cujit-tidy)
endif()

if(CUJIT_BUILD_PLUGIN)
  install(TARGETS cujit-clang-tidy RUNTIME DESTINATION "${bin}")
  install(TARGETS cujit-plugin LIBRARY DESTINATION "${lib}")
endif()
if(NOT CUJIT_BUILD_COMMAND)
  return()
endif()

install(TARGETS cujit-tidy RUNTIME DESTINATION "${bin}")
install(DIRECTORY "${CUJIT_CLANG_RESOURCE_DIR}/include/"
        DESTINATION "${lib}/cujit-tidy/clang/include")

# The command links these statically, so their notices travel with it.
function(cujit_install_notice name debian_package conda_package)
  set(default "/usr/share/doc/${debian_package}/copyright")
  file(GLOB records "${LLVM_INSTALL_PREFIX}/conda-meta/${conda_package}-[0-9]*.json")
  if(records)
    file(READ "${records}" record)
    string(JSON folder ERROR_VARIABLE unknown GET "${record}" extracted_package_dir)
    file(GLOB_RECURSE default "${folder}/info/licenses/LICENSE*")
    if(NOT default)
      set(default "${folder}/info/licenses/COPYING")
    endif()
  elseif(EXISTS "${LLVM_INSTALL_PREFIX}/../../..${default}")
    # Debian's packages may be unpacked in another root.
    set(default "${LLVM_INSTALL_PREFIX}/../../..${default}")
  endif()
  set(CUJIT_NOTICE_${name} "${default}" CACHE FILEPATH "The notice of ${name}")
  if(EXISTS "${CUJIT_NOTICE_${name}}")
    file(REAL_PATH "${CUJIT_NOTICE_${name}}" notice)
    install(FILES "${notice}" DESTINATION "${notices}" RENAME ${name}.txt)
    return()
  endif()
  set(level STATUS)
  if(CUJIT_REQUIRE_NOTICES)
    set(level FATAL_ERROR)
  endif()
  message(${level} "The notice of ${name} is not at ${CUJIT_NOTICE_${name}}. "
                   "Set CUJIT_NOTICE_${name} before you pass the command on.")
endfunction()

# Some parts of LLVM have a notice of their own, at the top of their header.
function(cujit_install_header_notice name)
  file(READ "${CUJIT_CLANG_INCLUDE_DIR}/llvm/Support/${name}.h" text)
  string(REGEX REPLACE "\n#ifndef.*" "" text "${text}")
  set(notice "${PROJECT_BINARY_DIR}/notices/llvm-${name}.txt")
  file(WRITE "${notice}" "${text}")
  install(FILES "${notice}" DESTINATION "${notices}")
endfunction()

cujit_install_notice(llvm llvm-${LLVM_VERSION_MAJOR}-dev llvmdev)
cujit_install_header_notice(ConvertUTF)
cujit_install_header_notice(xxhash)
cujit_install_notice(zlib zlib1g-dev zlib)
cujit_install_notice(zstd libzstd-dev zstd-static)
if(CUJIT_LIB_archive MATCHES "\\.a$")
  cujit_install_notice(libarchive libarchive-dev libarchive)
  cujit_install_notice(bzip2 libbz2-dev bzip2)
  cujit_install_notice(liblzma liblzma-dev liblzma-static)
endif()
install(FILES "${CUJIT_TREE_SITTER_DIR}/LICENSE"
        DESTINATION "${notices}" RENAME tree-sitter.txt)
install(FILES "${CUJIT_TREE_SITTER_DIR}/vendor/tree-sitter/lib/src/unicode/LICENSE"
        DESTINATION "${notices}" RENAME tree-sitter-icu.txt)
install(FILES "${CUJIT_TREE_SITTER_PYTHON_DIR}/LICENSE"
        DESTINATION "${notices}" RENAME tree-sitter-python.txt)
