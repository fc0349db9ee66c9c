#!/usr/bin/env bash
# Lints, type-checks and tests the training code.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/python.sh -m ruff format --check
scripts/python.sh -m ruff check
scripts/python.sh -m mypy
scripts/python.sh -m pytest -q
