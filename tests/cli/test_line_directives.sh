#!/usr/bin/env bash
# --line-directives: compilers blame the spec's line, and so does the table of lines that profilers read.
source "$(dirname "$0")/../support/cli.sh"

mkdir "my specs"
cat >"my specs/lines.lua" <<'END'
include "opaque.cuh"
helpers [[
  float twice(float v) {

    return first(v) * 2;
  }
]]
kernel "k" {
  args = { "float x(n)" },
  range = "i < n",
  body = [[
    const float v = twice(x(i));

    x(i) = second(v);
  ]],
}
END
: >opaque.cuh
exits 0 "$tool" generate "my specs/lines.lua" -o plain
lacks plain/lines.cu "#line"
exits 0 "$tool" generate "my specs/lines.lua" -o . --line-directives

exits 1 c++ -std=c++17 -x c++ -fsyntax-only -I "$prefix/include" lines.cu
complains "my specs/lines.lua:5:"
complains "my specs/lines.lua:14:"

command -v nvcc >/dev/null || skip "the host's compiler is right, but there is no nvcc"
nvcc -std=c++17 -ptx -I "$prefix/include" lines.cu >said 2>&1 && fail "nvcc compiled calls of nothing"
holds said "my specs/lines.lua(5): error"
holds said "my specs/lines.lua(14): error"

printf '#define first(v) (v + 1)\n#define second(v) (v * v)\n' >opaque.cuh
exits 0 nvcc -std=c++17 -ptx -lineinfo -I "$prefix/include" lines.cu
file=$(awk '$1 == ".file" && /my specs\/lines.lua/ { print $2 }' lines.ptx)
equal "$(awk -v file="$file" '$1 == ".loc" && $2 == file && $3 ~ /^(5|12|14)$/ { print $3 }' lines.ptx | sort -nu | xargs)" "5 12 14"
