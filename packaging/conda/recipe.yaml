# The command, the plugin and its launcher. scripts/build-conda builds this.
context:
  version: "0.1.0"
  llvm: "22"

package:
  name: cujit-tidy
  version: ${{ version }}

source:
  path: ../..

build:
  script:
    # Clang's default configuration would tie the programs to the build's folder.
    - export CFLAGS="--no-default-config --sysroot=$BUILD_PREFIX/x86_64-conda-linux-gnu/sysroot"
    - export CXXFLAGS="$CFLAGS" LDFLAGS="-fuse-ld=lld -L$PREFIX/lib -Wl,-rpath,$PREFIX/lib"
    - >-
      CC=clang CXX=clang++ cmake -B build-conda -G Ninja
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
      -DCUJIT_ASSERTIONS=OFF -DCUJIT_BUILD_TESTS=OFF -DCUJIT_REQUIRE_NOTICES=ON
    - cmake --build build-conda -j "$CPU_COUNT"
    - cmake --install build-conda --strip

requirements:
  build:
    - clangxx ${{ llvm }}.*
    - lld ${{ llvm }}.*
    - sysroot_linux-64 2.28.*
    - libstdcxx-devel_linux-64 14.*
    - libgcc-devel_linux-64 14.*
    - cmake
    - ninja
    - nodejs
  host:
    - clangdev ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - clang-tools ${{ llvm }}.*
    - zlib
    - zstd-static
    - libarchive * lgpl*
    - bzip2
    - liblzma-static
  ignore_run_exports:
    by_name:
      - libarchive
      - bzip2
      - liblzma
  run:
    - __glibc >=2.28
    - libgcc >=14
    - libstdcxx >=14
    # LLVM keeps its ABI within a minor version.
    - ${{ pin_compatible("clang-tools", upper_bound="x.x") }}

tests:
  - script:
      - cujit-tidy --version
      - cujit-clang-tidy --list-checks | grep cujit-undersized-buffer

about:
  summary: Finds and fixes faults in host code that calls CUDA's JIT libraries
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
