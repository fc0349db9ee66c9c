#!/usr/bin/env bash
# Every check. Installs the toolchain, three browsers, Blender, Assimp and ffmpeg when they are missing.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
cd "$ROOT"

step() { printf '\n== %s\n' "$1"; }

install_chromium() {
  if command -v apt-get >/dev/null && as_root apt-get update && as_root apt-get install -y chromium; then return; fi
  npx playwright install chromium
}

PROGRAMS=(blender assimp ffmpeg firefox-esr WebKitWebDriver xvfb-run)

# Other programs judge the files that Marrow writes. The benchmark and the corpus run Debian's Blender, whose
# glTF add-on needs the system's NumPy, and whose libraries also serve the current one of scripts/bpy.sh.
install_judges() {
  command -v apt-get >/dev/null || fail "The tests need ${PROGRAMS[*]} on PATH."
  as_root apt-get update
  as_root apt-get install -y --no-install-recommends blender python3-numpy assimp-utils ffmpeg \
    firefox-esr webkit2gtk-driver xvfb xauth
}

step "The committed WASM matches its sources"
[ "$(scripts/stamp.sh)" = "$(cat web/core/stamp)" ] || fail "web/core is stale: run npm run build:core and commit it."

# Once, and before anything reads dist/. The test runners would otherwise each rebuild it.
step "Build"
npm run --silent build >/dev/null
export MARROW_IS_BUILT=1

step "Biome and tsc"
npm run --silent lint

hash "${PROGRAMS[@]}" 2>/dev/null || install_judges
scripts/bpy.sh -c 'import bpy'
scripts/geckodriver.sh --version >/dev/null

# The C++ and Python checks write no file that the rest read, so they run beside it and report last. They can fill
# every core and the rest cannot, so they give way to it.
core_log=$(mktemp)
(
  renice -n 19 -p "$BASHPID" >/dev/null

  step "Native tests, with sanitizers"
  scripts/test-core.sh

  step "Training code: ruff, mypy and pytest"
  scripts/test-models.sh

  step "WASM rebuild"
  build wasm

  step "clang-format and clang-tidy"
  scripts/lint-core.sh
) >"$core_log" 2>&1 &
core_checks=$!
trap 'status=$?; wait "$core_checks" || status=$?; cat "$core_log"; rm "$core_log"; exit "$status"' EXIT

step "Library and command"
npx vitest run

step "Page"
[ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || install_chromium
npx playwright test
