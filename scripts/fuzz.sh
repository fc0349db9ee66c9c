#!/usr/bin/env bash
# fuzz.sh [TARGET...]: fuzzes each target, or all, for $MINUTES (10) of CPU time. It goes on after a finding, and
# fails at the end if there was one. Corpora, logs and findings stay in the cache, in fuzz/TARGET.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
cd "$ROOT"
targets=("$@")
[ $# -gt 0 ] || targets=(obj stl ply splat bvh fbx gltf gltf-rig web)

# The words that the readers compare their input with.
dictionary() {
  grep -rhoE "[\"'][A-Za-z_][A-Za-z0-9_:=/.-]{1,40}[\"']" "$@" | tr "'" '"' | grep -vE '\.(h|js)"$' | sort -u
}

sources_of() {
  case $1 in
    obj | ply | stl | bvh) echo "wasm/formats/$1" wasm/gltf/text.cpp ;;
    splat | fbx) echo tests/core/fuzz/seeds.cpp ;;
    gltf | gltf-rig) echo wasm/gltf wasm/asset wasm/formats/vrm ;;
    web) echo web/worker/files ;;
    *) fail "There is no target named $1." ;;
  esac
}

# run TARGET FOLDER FLAG...
run() {
  if [ "$1" = web ]; then
    FUZZ_CORPUS=$2/corpus scripts/fuzz-web.sh "${@:3}"
  else
    UBSAN_OPTIONS=print_stacktrace=1 FUZZ_TARGET=$1 FUZZ_CORPUS=$2/corpus build/fuzz/fuzzer "${@:3}"
  fi
}

[ "${targets[*]}" = web ] || build fuzz
TIMEFORMAT='%0U + %0S'
status=0
for target in "${targets[@]}"; do
  folder=$CACHE/fuzz/$target
  sources=$(sources_of "$target")
  mkdir -p "$folder"/{corpus,findings}
  # shellcheck disable=SC2086
  dictionary $sources >"$folder/words"
  : >"$folder/log"
  findings=0
  # libFuzzer counts time on the clock, of which a busy machine gives it only a share.
  for ((spent = 0; (left = ${MINUTES:-10} * 60 - spent) > 0; )); do
    { time run "$target" "$folder" -max_total_time=$((left + 10)) -timeout=20 -rss_limit_mb=2048 -max_len=32768 \
      -len_control=100 -dict="$folder/words" -artifact_prefix="$folder/findings/" -print_final_stats=1 \
      "$folder/corpus" >>"$folder/log" 2>&1; } 2>"$folder/time" || { status=1 && findings=$((findings + 1)); }
    spent=$((spent + $(<"$folder/time")))
    [ "$findings" -lt 20 ] || break
  done
  awk -v start="$target: $spent s of CPU, $findings findings" '/number_of_executed_units/ { runs += $2 }
    $3 == "cov:" { edges = $4 } END { print start ", " runs " inputs, " edges " edges" }' "$folder/log"
done
exit $status
