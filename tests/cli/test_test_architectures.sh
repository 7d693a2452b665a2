#!/usr/bin/env bash
# On the CPU, `test` puts the code for each class of architectures under the checker.
source "$(dirname "$0")/../support/cli.sh"

cat >arms.lua <<'END'
kernel "k" { args = { "int past", "int out(1)" }, range = "i < 1", body = [[
#if __CUDA_ARCH__ >= 1000
  out(0) = 100;
#elif __CUDA_ARCH__ >= 800
  out(0) = 80;
#else
  out(past) = 75;
#endif
]] }
test "sound" { kernel = "k", given = { past = 0 }, expect = { out = { 80 } } }
test "faulty on Turing" { kernel = "k", given = { past = 1 }, expect = { out = { 80 } } }
END
exits 1 "$tool" test arms.lua
prints 'ok   "sound" (own choice, sm_75, sm_100)'
prints 'the test "faulty on Turing" failed with __CUDA_ARCH__ = 750'
equal "$(grep -c "error: the test" stdout)" 1

WW_CPU_ARCH=1200 exits 1 "$tool" test arms.lua --filter sound
prints '(own choice, sm_75, sm_80)'
prints "out(0) is 100, expected 80"
