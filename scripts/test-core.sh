#!/usr/bin/env bash
# Builds the native tests with the address and undefined-behaviour sanitizers and runs them.
# Arguments go to doctest, such as --test-case='*mirror*'.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
build sanitized
"$ROOT/build/sanitized/core_tests" "$@"
