#!/usr/bin/env bash
# precompile.sh FOLDER COMPILER FLAG...: precompiles what nearly every file would otherwise parse and instantiate
# again, and prints the result's path. It is kept outside the clone, since ccache would otherwise miss in every new one.
set -euo pipefail
header=$(dirname "$0")/precompiled.h
stem=$1/precompiled-$(cat "$header" - <<<"$*" | sha256sum | cut -c1-12)
if [ ! -e "$stem.pch" ]; then
  cp "$header" "$stem.h"
  "${@:2}" -c -x c++-header -fpch-instantiate-templates -Xclang -fno-pch-timestamp "$stem.h" -o "$stem.pch"
fi
echo "$stem.pch"
