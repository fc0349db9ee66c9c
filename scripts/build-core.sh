#!/usr/bin/env bash
# Rebuilds the committed WASM in web/core and stamps it.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
build wasm
mkdir -p "$ROOT/web/core"
install -m 644 "$ROOT"/build/wasm/marrow.{js,wasm,d.ts} "$ROOT/web/core"
"$ROOT/scripts/stamp.sh" >"$ROOT/web/core/stamp"
