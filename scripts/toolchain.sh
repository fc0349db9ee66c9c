# shellcheck shell=bash
# Sourced by the other scripts: installs the pinned C++ toolchain once a machine and points at it.

COMPILERS=(emscripten=4.0.9 clangxx=21.1.8 cmake=4.4.4 ninja=1.13.2 ccache=4.14)
# A prefix of their own, for two reasons: Emscripten must not see the compilers' host headers, and
# its package pins binaryen 117, which lacks options that an optimised link passes.
LIBRARIES=(eigen=5.0.1 nlohmann_json=3.12.0 nanoflann=1.6.1 doctest=2.5.2 binaryen=121)
# Newer than Emscripten's clang: from 22, clang-tidy skips system headers and is five times faster on Eigen.
LINTERS=(clang-tools=22.1.0 clangxx=22.1.0)
# conda-forge has no tinygltf, so its one header comes out of Debian's package.
TINYGLTF=libtinygltf-dev=2.7.0+dfsg-2
# ufbx is two C files, which its author publishes inside this crate. The hash is of both, joined.
UFBX=(0.11.5 c5dc3e45a7004214b3b9bbcd1d2c7bb4bdb8af4c7457285f8aef26eebfa46e39)
FAST_FLOAT=fast_float=8.1.0
BOOST=libboost-headers=1.91.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${MARROW_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/marrow}
PINS="${COMPILERS[*]} ${LIBRARIES[*]} ${LINTERS[*]} $TINYGLTF"
TOOLCHAIN=$CACHE/toolchain-$(sha256sum <<<"$PINS" | cut -c1-12)

fail() {
  echo "$*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_tinygltf() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
  if [ -n "${TINYGLTF_HEADER:-}" ]; then
    cp "$TINYGLTF_HEADER" "$1/tiny_gltf.h"
    return
  fi
  command -v apt-get >/dev/null || fail "Set TINYGLTF_HEADER to tiny_gltf.h from tinygltf 2.7.0."
  apt-get download "$TINYGLTF" 2>/dev/null || { as_root apt-get update && apt-get download "$TINYGLTF"; } ||
    fail "apt has no $TINYGLTF. Set TINYGLTF_HEADER to tiny_gltf.h from tinygltf 2.7.0."
  dpkg-deb --extract ./*.deb .
  cp usr/include/tiny_gltf.h "$1"
)

# from_conda_forge PREFIX PACKAGE...
from_conda_forge() {
  local conda
  conda=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "The toolchain comes from conda-forge: install micromamba, mamba or conda first."
  "$conda" create -q -y -p "$1" --override-channels -c conda-forge "${@:2}"
}

install_ufbx() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
  if ! command -v cargo >/dev/null; then
    from_conda_forge "$scratch/rust" rust
    PATH=$scratch/rust/bin:$PATH
  fi
  printf '[package]\nname = "fetch"\nedition = "2021"\n[lib]\npath = "none.rs"\n[dependencies]\nufbx = "=%s"\n' \
    "${UFBX[0]}" >Cargo.toml
  cargo vendor --quiet >/dev/null || fail "cargo could not fetch ufbx ${UFBX[0]}."
  [ "$(cat vendor/ufbx/ufbx/ufbx.{c,h} | sha256sum | cut -d' ' -f1)" = "${UFBX[1]}" ] ||
    fail "ufbx ${UFBX[0]} does not have the pinned hash."
  rm -rf "$1"
  cp -r vendor/ufbx/ufbx "$1"
  touch "$1/${UFBX[1]}"
)

# install_headers FOLDER PACKAGE: one folder of a conda-forge package's headers, unless it is there.
install_headers() (
  target=$TOOLCHAIN/libraries/include/$1
  [ -e "$target/$2" ] && return
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  from_conda_forge "$scratch/prefix" --no-deps "$2" >&2
  rm -rf "$target"
  cp -r "$scratch/prefix/include/$1" "$target"
  touch "$target/$2"
)

install_toolchain() {
  echo "Installing the C++ toolchain into $TOOLCHAIN (about 4 GB, once)"
  rm -rf "$TOOLCHAIN"
  from_conda_forge "$TOOLCHAIN/compilers" "${COMPILERS[@]}"
  from_conda_forge "$TOOLCHAIN/libraries" "${LIBRARIES[@]}"
  from_conda_forge "$TOOLCHAIN/linters" "${LINTERS[@]}"
  install_tinygltf "$TOOLCHAIN/libraries/include"
  touch "$TOOLCHAIN/complete"
}

[ -e "$TOOLCHAIN/complete" ] || install_toolchain
# These have markers of their own, so that a new pin leaves the compilers and their caches alone.
[ -e "$TOOLCHAIN/libraries/include/ufbx/${UFBX[1]}" ] || install_ufbx "$TOOLCHAIN/libraries/include/ufbx"
install_headers fast_float "$FAST_FLOAT"
install_headers boost "$BOOST"

export EM_BINARYEN_ROOT=$TOOLCHAIN/libraries
export CCACHE_DIR=$CACHE/ccache CCACHE_BASEDIR=$ROOT CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=pch_defines,time_macros

# Runs a command with the pinned tools first on PATH. They include a second Node, so PATH is not exported.
pinned() {
  PATH=$TOOLCHAIN/compilers/bin:$PATH MARROW_LIBRARIES=$TOOLCHAIN/libraries "$@"
}

# build PRESET: configures and builds one of CMakePresets.json into build/PRESET.
build() {
  local configure=(cmake)
  [ "$1" = wasm ] && configure=(emcmake cmake)
  # CMake remembers its compiler, so new pins need a fresh start.
  grep -qsF "$TOOLCHAIN" "$ROOT/build/$1/CMakeCache.txt" || rm -rf "${ROOT:?}/build/$1"
  pinned "${configure[@]}" -S "$ROOT" --preset "$1" --log-level=WARNING >/dev/null
  pinned cmake --build "$ROOT/build/$1" --parallel "$(nproc)"
}
