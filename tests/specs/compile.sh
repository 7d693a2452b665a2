#!/usr/bin/env bash
# compile.sh NVCC FILE [FLAG...]: FILE compiles without a warning for sm_75, sm_90 and the toolkit's newest target.
set -euo pipefail

nvcc=$1
shift
if [[ ! -x $nvcc ]]; then
  echo "skipped: the build found no nvcc"
  exit 77
fi

newest=$("$nvcc" --list-gpu-code | sort --version-sort | tail -n 1)
targets=()
for target in sm_75 sm_90 "$newest"; do
  targets+=("-gencode=arch=compute_${target#sm_},code=$target")
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$nvcc" "${targets[@]}" -Werror=all-warnings -Xcompiler=-Wall,-Wextra,-Werror -c -o "$work/module.o" "$@"
