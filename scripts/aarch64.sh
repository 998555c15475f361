# Sourced after setup.sh. What it takes to build for aarch64 on x86-64, and to run
# the result. conda-forge gives the compiler and glibc 2.34, and Debian gives LLVM.
# shellcheck shell=bash
arm_sysroot=$deps/aarch64/conda/aarch64-conda-linux-gnu/sysroot
arm_debian=$deps/aarch64/debian

# Unpacks Debian's arm64 packages without touching the system's own lists.
unpack_arm_packages() {
  [ "$(cat "$arm_debian/.packages" 2>/dev/null)" != "$*" ] || return 0
  have apt-get || die "the aarch64 wheel is built on Debian, whose packages hold its LLVM"
  say "unpacking Debian's arm64 packages in $arm_debian"
  local state=$arm_debian/.apt package
  rm -rf "$arm_debian"
  mkdir -p "$state/lists/partial" "$state/archives/partial"
  touch "$state/status"
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
    -o "APT::Sandbox::User=$(id -un)")
  # A source with no arm64 packages fails, and does no harm.
  "${apt[@]}" update >&2 || true
  (cd "$state" && "${apt[@]}" download "$@" >&2) ||
    die "apt has no arm64 packages of $*"
  for package in "$state"/*.deb; do dpkg-deb -x "$package" "$arm_debian"; done
  rm -rf "$state"
  echo "$*" >"$arm_debian/.packages"
}

install_arm_files() {
  conda_environment "$deps/aarch64/conda" sysroot_linux-aarch64=2.34 \
    libstdcxx-devel_linux-aarch64=14 libgcc-devel_linux-aarch64=14
  # The last five are the headers that the tests' C and C++ include.
  unpack_arm_packages "llvm-$llvm-dev" "libclang-$llvm-dev" "libclang-common-$llvm-dev" \
    zlib1g-dev zlib1g libzstd-dev libzstd1 \
    libarchive-dev libbz2-dev libbz2-1.0 liblzma-dev \
    libc6 libc6-dev linux-libc-dev libgcc-12-dev libstdc++-12-dev
}

# After use_conda_toolchain. Adds CMake's settings to the array cmake_defines.
use_arm_target() {
  install_arm_files
  local libraries=$arm_debian/usr/lib/aarch64-linux-gnu library
  # Apart from Debian's C headers, which would hide those of the older glibc.
  local headers=$arm_debian/libarchive-include
  mkdir -p "$headers"
  cp -p "$arm_debian"/usr/include/archive{,_entry}.h "$headers"
  export CMAKE_PREFIX_PATH=$arm_debian/usr/lib/llvm-$llvm
  export CFLAGS="--no-default-config --target=aarch64-conda-linux-gnu --sysroot=$arm_sysroot"
  export CFLAGS="$CFLAGS --gcc-toolchain=$deps/aarch64/conda"
  export CXXFLAGS=$CFLAGS _PYTHON_HOST_PLATFORM=linux-aarch64
  cmake_defines+=(CMAKE_SYSTEM_NAME=Linux CMAKE_SYSTEM_PROCESSOR=aarch64
    "CMAKE_STRIP=$prefix/bin/llvm-strip" "CUJIT_LIBARCHIVE_INCLUDE_DIR=$headers")
  for library in z zstd archive bz2 lzma; do
    cmake_defines+=("CUJIT_LIB_$library=$libraries/lib$library.a")
  done
}
