#!/usr/bin/env bash
# test_bench.sh TOOL [--gpu]: `bench`, and `tune` on bench blocks. No check here depends on a time.
source "$(dirname "$0")/../support/cli.sh"
backend=(--cpu) n=1000
if [[ ${2:-} == --gpu ]]; then backend=() n=16777216; fi

cat >work.lua <<END
local n = $n
kernel "scale" {
  args = { "float a", "const float x(n)", "float y(n)" }, range = "i < n", body = "y(i) = a * x(i);", block = 128,
}
bench "scale" { kernel = "scale", given = { a = 2, x = random(n) } }

-- Unless the counter and the data start afresh, a second launch writes past the end or trips the assertion.
kernel "append" {
  args = { "int x(n)", "atomic int count()", "int list(n)" }, range = "i < n", block = 128,
  body = "assert(x(i) < 100); x(i) += 100; list(atomic_add(count(), 1)) = i;",
}
bench 'a "list"' { kernel = "append", given = { x = random(n) } }

kernel "sum" {
  args = { "const float y(n)", "reduce(sum) double total" }, range = "i < n", body = "total += y(i);",
  variants = { { name = "odd", when = "n % 2 == 1" }, { name = "any" }, { name = "other" } }, block = 128,
}
bench "both" { kernel = { "scale", "sum" }, given = { a = 2, x = random(n) } }
END

exits 0 "$tool" bench work.lua --json "${backend[@]}"
equal "$(jq -c '[.benches[].name]' stdout)" '["scale","a \"list\"","both"]'
equal "$(jq -c '[.benches[].bytes]' stdout)" "[$((8 * n)),$((12 * n + 8)),$((12 * n + 8))]"
equal "$(jq -c '.benches[2].kernels' stdout)" \
  '[{"name":"scale","schedule":"plain","variant":null},{"name":"sum","schedule":"plain","variant":"any"}]'
equal "$(jq '[.benches[] | .microseconds > 0 and .copy_microseconds > 0 and .ratio > 0] | all' stdout)" true

WW_VARIANT=sum=other exits 0 "$tool" bench work.lua --filter both "${backend[@]}"
prints "bytes moved"
prints "scale: plain, sum: plain (variant other)"
lacks stdout list

# The variant that is not legal costs the search nothing else.
exits 0 "$tool" tune work.lua --search variants --repeats 1 --keep logs "${backend[@]}"
prints "set sum on"
holds work.tuning.lua 'untimed = { "odd" }'
equal "$(find logs -type f ! -name '*.log')" ""
exits 0 "$tool" generate work.lua -o out -Werror
rm work.tuning.lua

# A block that fails is reported, and the others still run.
cat >>work.lua <<'END'
bench "vast" { kernel = "scale", given = { a = 2, x = random(2 ^ 40) } }
bench "after" { kernel = "scale", given = { a = 2, x = random(7) } }
END
exits 1 "$tool" bench work.lua --filter a --json "${backend[@]}"
complains 'work.lua:19:1: error: the bench "vast" failed'
complains "the data needs 8796093022208 bytes (8796.1 GB), but the device has"
equal "$(jq -r '.benches[-1].name' stdout)" after
[[ ${2:-} != --gpu ]] || exit 0

exits 1 "$tool" tune work.lua --cpu --filter vast
complains "the data needs 8796093022208 bytes"
[[ ! -e work.tuning.lua ]] || fail "a failed search wrote a file"

# Without a GPU, with or without nvcc.
for command in bench tune; do
  CUDA_VISIBLE_DEVICES='' exits 1 "$tool" "$command" work.lua --filter after
  grep -Eq "no usable GPU|timed on a GPU|lacks the cuda back end" stderr || fail "$command did not miss the GPU"
done

exits 1 "$tool" bench work.lua --cpu --filter nothing
complains 'no bench block has "nothing" in its name'

# refused COMMAND TEXT BLOCK
refused() {
  echo 'kernel "k" { args = { "int s", "int x(n)" }, range = "i < n", body = "x(i) = s;" }' "$3" >bad.lua
  read -ra words <<<"$1"
  exits 1 "$tool" "${words[@]}" bad.lua
  complains "$2"
}
refused bench "there is no bench block to time" ''
refused tune "there is no bench block to time" ''
refused "generate -o out" "there is no kernel 'kk'" 'bench "b" { kernel = "kk" }'
refused bench "this bench needs a 'kernel'" 'bench "b" {}'
refused bench "unknown field 'expect' in a bench" 'bench "b" { kernel = "k", expect = { x = { 1 } } }'
refused bench "this bench must give 's'" 'bench "b" { kernel = "k", given = { n = 1 } }'
refused tune "nothing in this bench says how large 'x' is" 'bench "b" { kernel = "k", given = { s = 1 } }'
