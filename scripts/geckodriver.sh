#!/usr/bin/env bash
# Runs Firefox's WebDriver server, which Debian lacks and which is installed when missing.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"

PREFIX=$CACHE/geckodriver
[ -x "$PREFIX/bin/geckodriver" ] || from_conda_forge "$PREFIX" geckodriver >&2
exec "$PREFIX/bin/geckodriver" "$@"
