#!/usr/bin/env bash
# Runs clang-format and clang-tidy on the given C++ files, or on all of them. --fix reformats first.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
cd "$ROOT"

format=(--dry-run --Werror)
if [ "${1:-}" = --fix ]; then
  format=(-i)
  shift
fi
files=("$@")
[ $# -gt 0 ] || mapfile -t files < <(find wasm tests/core scripts -name '*.h' -o -name '*.cpp' | sort)
"$TOOLCHAIN/linters/bin/clang-format" "${format[@]}" "${files[@]}"

# A pass is remembered under a hash of the file, its project headers, the checks and the toolchain.
tidy() {
  local flags=(-std=c++20 -Iwasm -Itests/core -isystem "$MARROW_LIBRARIES/include" -isystem "$MARROW_LIBRARIES/include/eigen3")
  local speed=(-include-pch "$PRECOMPILED")
  if [[ $1 == wasm/bindings/js/* ]]; then
    read -ra flags <<<"${flags[*]} $(em++ --cflags -fwasm-exceptions)"
    speed=()
  fi
  local passed
  passed=$PASSES/$(clang++ "${flags[@]}" -MM -MT '' "$1" | tr -d ':\\' |
    xargs sha256sum scripts/lint-core.sh .clang-tidy tests/core/.clang-tidy | sha256sum | cut -d' ' -f1)
  [ -e "$passed" ] || { "$TIDY" --quiet "$1" -- "${flags[@]}" "${speed[@]}" 2> >(grep -v 'warnings generated' >&2) && touch "$passed"; }
}
PRECOMPILED=$(scripts/precompile.sh "$TOOLCHAIN/linters" "$TOOLCHAIN/linters/bin/clang++" -std=c++20 -DHEADERS_ONLY \
  -isystem "$TOOLCHAIN/libraries/include" -isystem "$TOOLCHAIN/libraries/include/eigen3")
export -f tidy
export PRECOMPILED
export TIDY=$TOOLCHAIN/linters/bin/clang-tidy PASSES=$TOOLCHAIN/clang-tidy-passes
mkdir -p "$PASSES"
printf '%s\n' "${files[@]}" | { grep '\.cpp$' || true; } |
  pinned xargs -r -P "$(nproc)" -n 1 bash -o pipefail -c 'tidy "$0"'
