# Sourced by setup.sh. Toolchains from conda-forge, for systems without LLVM and
# for wheels that run on old ones.
# shellcheck shell=bash

# Prints micromamba, mamba or conda, whichever is installed.
conda_program() {
  command -v micromamba || command -v mamba || command -v "${CONDA_EXE:-conda}"
}
have_conda() { conda_program >/dev/null; }

# conda_environment FOLDER PACKAGE...; does nothing if it has just those.
conda_environment() {
  local folder=$1
  shift
  [ "$(cat "$folder/.packages" 2>/dev/null)" != "$*" ] || return 0
  have_conda || die "install micromamba or conda, to fetch $*"
  say "installing $* from conda-forge in $folder"
  rm -rf "$folder"
  "$(conda_program)" create -qy -p "$folder" --override-channels -c conda-forge "$@" >&2 ||
    die "conda-forge's packages could not be installed"
  echo "$*" >"$folder/.packages"
}

# Puts Clang, LLVM and the build tools on the PATH. Programs built with them need
# glibc 2.28, and no other shared library.
use_conda_toolchain() {
  [ "$(uname -m)" = x86_64 ] ||
    die "conda-forge's toolchain is set up for x86-64 only; see docs/install.md"
  conda_environment "$prefix" "clangdev=$llvm" "llvmdev=$llvm" "lld=$llvm" \
    sysroot_linux-64=2.28 libstdcxx-devel_linux-64=14 libgcc-devel_linux-64=14 \
    zlib zstd-static 'libarchive=*=lgpl*' bzip2 liblzma-static cmake ninja nodejs
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix
  # Clang's default configuration would tie the program to this folder.
  export CFLAGS="--no-default-config --sysroot=$prefix/x86_64-conda-linux-gnu/sysroot"
  export CXXFLAGS=$CFLAGS LDFLAGS="-static-libstdc++ -static-libgcc -fuse-ld=lld"
}
