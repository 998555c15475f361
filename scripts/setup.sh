# Sourced by scripts/run, scripts/test and .ci/run. Sets root, deps, build, llvm,
# toolchain (system or conda; CUJIT_TOOLCHAIN chooses) and prefix, which is its folder.
# shellcheck shell=bash
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${CUJIT_BUILD_DIR:-$root/build}
deps=${CUJIT_DEPS:-$root/.deps}
missing=()

say() { echo "cujit-tidy: $*" >&2; }
die() { say "$*"; exit 2; }
have() { command -v "$1" >/dev/null; }
. "$root/scripts/conda.sh"

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

can_install() { have apt-get && { [ "$(id -u)" -eq 0 ] || have sudo; }; }

update_package_lists() {
  [ -n "${lists_updated:-}" ] || as_root apt-get update -qq >&2 || true
  lists_updated=1
}

# The newest LLVM that is installed in full, or else that apt offers.
find_system_llvm() {
  local version versions=${llvm:-22 21 20 19}
  for version in $versions; do
    [ -d "/usr/lib/llvm-$version/include/clang-tidy" ] && llvm=$version && return
  done
  can_install || return 1
  update_package_lists
  for version in $versions; do
    apt-cache show "clang-tidy-$version" 2>/dev/null | grep '^Filename:' >/dev/null &&
      llvm=$version && return
  done
  return 1
}

choose_toolchain() {
  llvm=${CUJIT_LLVM_VERSION:-}
  toolchain=${CUJIT_TOOLCHAIN:-}
  if [ -z "$toolchain" ] && [ "${CUJIT_PREFERRED_TOOLCHAIN:-}" = conda ] &&
    [ "$(uname -m)" = x86_64 ] && have_conda; then
    toolchain=conda
  fi
  # An existing build keeps what it was configured with.
  case $(grep -s '^LLVM_DIR:' "$build/CMakeCache.txt") in
  *"=$deps/toolchain/"*) toolchain=${toolchain:-conda} ;;
  *=/usr/lib/llvm-*)
    [ "$toolchain" = conda ] ||
      llvm=${llvm:-$(sed -n 's|^LLVM_DIR:.*llvm-\([0-9]*\).*|\1|p' "$build/CMakeCache.txt")}
    ;;
  esac
  if [ "$toolchain" != conda ] && find_system_llvm; then
    toolchain=system prefix=/usr/lib/llvm-$llvm
  elif [ "$toolchain" != system ] && have_conda; then
    toolchain=conda prefix=$deps/toolchain llvm=${llvm:-22}
  else
    die "found no LLVM ${llvm:-19 to 22} in this system's packages; install micromamba or" \
      "conda, and this fetches one from conda-forge. docs/install.md has other ways."
  fi
}

# need PACKAGE PROGRAM-OR-PATH
need() { [ -e "$2" ] || have "$2" || missing+=("$1"); }

need_build_tools() {
  if [ "$toolchain" = conda ]; then
    use_conda_toolchain
    return
  fi
  need cmake cmake
  need ninja-build ninja
  need npm npm
  need g++ g++
  need "clang-$llvm" "$prefix/bin/clang++"
  need "lld-$llvm" "$prefix/bin/ld.lld"
  need "clang-tidy-$llvm" "$prefix/bin/clang-tidy"
  need "llvm-$llvm-dev" "$prefix/lib/libLLVMSupport.a"
  need "libclang-$llvm-dev" "$prefix/lib/libclangAST.a"
  need zlib1g-dev /usr/include/zlib.h
  need libzstd-dev /usr/include/zstd.h
  need libarchive-dev /usr/include/archive.h
  need libbz2-dev /usr/include/bzlib.h
  need liblzma-dev /usr/include/lzma.h
}

need_test_tools() {
  [ "$toolchain" = system ] || die "the tests need the LLVM packages of Debian or Ubuntu"
  need git git
  need patch patch
  need "llvm-$llvm-tools" "$prefix/bin/FileCheck"
  need "libclang-rt-$llvm-dev" "$prefix/lib/clang/$llvm/include/fuzzer"
  need libgmock-dev /usr/include/gmock/gmock.h
  python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
  python3 -c 'import os, sysconfig as s; os.stat(s.get_path("include") + "/Python.h")' \
    2>/dev/null || missing+=(python3-dev)
}

install_missing() {
  [ ${#missing[@]} -gt 0 ] || return 0
  can_install ||
    die "cannot install here. These Debian packages, or their like, are missing: ${missing[*]}"
  say "installing ${missing[*]}"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2 ||
    die "apt-get could not install ${missing[*]}"
  missing=()
}

# build_targets [TARGET...]; says nothing when there is nothing to do.
build_targets() {
  mkdir -p "$build"
  (
    flock 9
    if [ ! -f "$build/build.ninja" ] && [ ! -f "$build/Makefile" ]; then
      say "building in $build, which takes some minutes the first time"
      # The tests need Debian's packages, so conda's toolchain builds for use alone.
      for_tests=$([ "$toolchain" = system ] && echo ON || echo OFF)
      cmake -S "$root" -B "$build" -G Ninja -DCUJIT_LLVM_VERSION="$llvm" \
        -DCUJIT_ASSERTIONS="$for_tests" -DCUJIT_BUILD_TESTS="$for_tests" \
        -DCMAKE_C_COMPILER="${CC:-$prefix/bin/clang}" \
        -DCMAKE_CXX_COMPILER="${CXX:-$prefix/bin/clang++}"
    fi
    cmake --build "$build" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:-all}" |
      sed -u '/Re-checking globbed/d; /no work to do/d'
  ) 9>"$build/.lock" >&2 || die "the build failed"
}

choose_toolchain
