#!/usr/bin/env bash
# Runs a Python that has Blender as a module, which is installed when missing.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"

BPY=bpy==5.0.1
PREFIX=$CACHE/${BPY/==/-}
if [ ! -e "$PREFIX/complete" ]; then
  echo "Installing Blender's Python module into $PREFIX (about 1 GB, once)" >&2
  rm -rf "$PREFIX"
  from_conda_forge "$PREFIX" python=3.11 pip >&2
  "$PREFIX/bin/python" -m pip install --quiet --no-cache-dir --root-user-action=ignore "$BPY" >&2
  touch "$PREFIX/complete"
fi
exec "$PREFIX/bin/python" "$@"
