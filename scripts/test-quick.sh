#!/usr/bin/env bash
# The checks worth running after every change. It compiles no C++, and starts neither Python nor Blender.
set -euo pipefail
cd "$(dirname "$0")/.."

[ "$(scripts/stamp.sh)" = "$(cat web/core/stamp)" ] || { echo "web/core is stale: run npm run build:core." >&2; exit 1; }
npm run --silent build >/dev/null
export MARROW_IS_BUILT=1
npm run --silent lint
# Left out: those that start Blender or many processes, or fit a video.
npx vitest run tests/web --maxWorkers 2 --exclude '**/{command,evidence-command,batch,importers,fbx,presets,networks,video,discovery}.test.ts'
npx playwright test journey --grep 'drop a file'
