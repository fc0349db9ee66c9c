#!/usr/bin/env bash
# Runs the pinned Python, with PyTorch and the native core. Both are installed or built when missing.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"

PACKAGES=(python=3.12 pytorch-cpu=2.10.0 numpy=2.4.6 scipy=1.17.1 scikit-image=0.26.0 onnx=1.21.0 onnxscript=0.5.6
  'onnxruntime=1.24.2=*cpu*' pytest=9.1.1 ruff=0.16.9 mypy=1.20.0)
PREFIX=$CACHE/python-$(sha256sum <<<"${PACKAGES[*]}" | cut -c1-12)
if [ ! -e "$PREFIX/complete" ]; then
  echo "Installing Python and PyTorch into $PREFIX (about 2 GB, once)" >&2
  rm -rf "$PREFIX"
  from_conda_forge "$PREFIX" "${PACKAGES[@]}" >&2
  touch "$PREFIX/complete"
fi
log=$(build python 2>&1) || fail "$log"

export PYTHONPATH=$ROOT PYTHONPYCACHEPREFIX=$CACHE/pycache MYPY_CACHE_DIR=$CACHE/mypy RUFF_NO_CACHE=true
# The networks are too small to gain from more threads; run several commands side by side instead.
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1}
exec "$PREFIX/bin/python" "$@"
