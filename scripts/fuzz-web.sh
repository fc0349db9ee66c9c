#!/usr/bin/env bash
# For fuzz.sh: runs Jazzer.js, which is libFuzzer for Node, with these flags. It first writes the seeds into
# $FUZZ_CORPUS. Jazzer has a hundred packages that nothing else needs, so it is kept in the cache.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
cd "$ROOT"
version=4.0.0
jazzer=$CACHE/jazzer-$version
[ -e "$jazzer/node_modules/.bin/jazzer" ] ||
  npm install --prefix "$jazzer" --no-save --ignore-scripts "@jazzer.js/core@$version"
# Its binary needs a newer C library than Debian 12 has.
[ -e "$jazzer/system" ] || from_conda_forge "$jazzer/system" sysroot_linux-64=2.39 libstdcxx
libc=$jazzer/system/x86_64-conda-linux-gnu/sysroot/lib64

node --input-type=module <<'JS'
import { writeFileSync } from 'node:fs';
import { build } from 'rolldown';

await build({
  input: 'tests/web/support/fuzz-target.ts',
  platform: 'node',
  external: /^[^./]+(\/.*)?(?<!\.ts)$/,
  output: { file: 'build/fuzz-web/target.cjs', format: 'cjs', codeSplitting: false },
});
const { seeds } = await import('./build/fuzz-web/target.cjs');
for (const [index, seed] of (await seeds()).entries()) writeFileSync(`${process.env.FUZZ_CORPUS}/seed-${index}`, seed);
JS
"$libc/ld-linux-x86-64.so.2" --library-path "$libc:$jazzer/system/lib" "$(node -p process.execPath)" \
  "$jazzer/node_modules/.bin/jazzer" "$ROOT/build/fuzz-web/target.cjs" --includes build/fuzz-web --timeout 20000 \
  --disableBugDetectors '.*' -- "$@"
