#!/usr/bin/env bash
# on_gpu.sh COMMAND [ARG...]: runs a test that needs nvcc and a GPU, or says which is missing and exits as skipped.

skip() {
  echo "skipped: $1"
  exit 77
}

command -v nvcc >/dev/null || skip "nvcc is not on the PATH"
nvidia-smi -L >/dev/null 2>&1 || skip "there is no GPU"
exec "$@"
