#!/usr/bin/env bash
# nvcc.sh TOOL NVCC: nvcc takes what the tool makes of cases/porting without a warning, and the headers are C99.
set -euo pipefail

tool=$1 nvcc=$2
cases=$(dirname "${BASH_SOURCE[0]}")/../cases/porting
if [[ ! -x $nvcc ]]; then
  echo "skipped: the build found no nvcc"
  exit 77
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$tool" generate "$cases"/*.lua -I "$cases/.." -o "$work"
includes=(-I "$cases/../../../runtime/include" -I "$cases")
for source in "$work"/*.cu; do
  "$nvcc" -arch=sm_80 -Werror=all-warnings "${includes[@]}" -ptx -o "$work/module.ptx" "$source"
  cc -std=c99 -pedantic -Wall -Werror "${includes[@]}" -fsyntax-only -x c "${source%.cu}.h"
done
