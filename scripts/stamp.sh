#!/usr/bin/env bash
# Prints the stamp that ties the committed WASM to its sources: one hash over both.
set -euo pipefail
cd "$(dirname "$0")/.."
{
  find wasm CMakeLists.txt CMakePresets.json -type f -not -path 'wasm/bindings/python/*'
  find web/core -type f -name 'marrow.*'
} | LC_ALL=C sort | xargs sha256sum | cat - <(grep -E '^(COMPILERS|LIBRARIES|TINYGLTF|UFBX|FAST_FLOAT|BOOST)=' scripts/toolchain.sh) |
  sha256sum | cut -d' ' -f1
