#!/usr/bin/env bash
# precompile.sh FOLDER COMPILER FLAG...: precompiles the headers that take half of each file's time, and prints
# the result's path. It is kept outside the clone, since ccache would otherwise miss in every new one.
set -euo pipefail
headers=(Eigen/Core Eigen/Geometry nlohmann/json.hpp algorithm functional map optional ranges span string vector)
stem=$1/precompiled-$(sha256sum <<<"${headers[*]} $*" | cut -c1-12)
if [ ! -e "$stem.pch" ]; then
  printf '#include <%s>\n' "${headers[@]}" >"$stem.h"
  "${@:2}" -c -x c++-header -fpch-instantiate-templates -Xclang -fno-pch-timestamp "$stem.h" -o "$stem.pch"
fi
echo "$stem.pch"
