#!/usr/bin/env bash
# Whatever a doc, a test's name or a path holds, it stays text in the C, the JSON, the depfile and command lines.
source "$(dirname "$0")/../support/specs.sh"

cat >texts.lua <<'END'
local texts = {
  "*/ #error escaped /*", "\"quoted\" 'too'", "ends in \\", "ends in \\ ", "trigraph ??/", "two\n#error escaped",
  "two\r#error escaped", "\\\n#error escaped", "%s%n ${it.name}", "% error 'escaped'", "\27[2J\1\127\f", "\255\192",
  "\226\128\174", ("long\\ "):rep(60), ("\\"):rep(300), "",
}
for i, text in ipairs(texts) do
  kernel("k" .. i) {
    doc = text, args = { "int y(n)" }, range = "i < n", requires = { [[n != '"' && n != '\\' /* " */]] },
    body = [[ y(i) = '"'; // */ "]],
  }
  test(text) { kernel = "k" .. i, expect = { y = { 34 } } }
end
END

# shellcheck disable=SC2016
for folder in 'a b' 'a$(touch ran)`touch ran`' "a'b\"c" 'a\b*' 'a#b,c;d' 'a??' $'a\nb'; do
  mkdir "$folder"
  cp texts.lua "$folder"
  exits 0 "$tool" generate "$folder/texts.lua" -o "$folder" --line-directives
  c++ -std=c++17 -trigraphs -Wall -Werror -fsyntax-only -I "$prefix/include" -x c++ "$folder/texts.cu"
  exits 0 "$tool" explain "$folder/texts.lua" --json
  equal "$(iconv -f UTF-8 -t UTF-8 stdout | jq '.kernels | length')" 16
done
cc -std=c99 -pedantic -Wall -Werror -fsyntax-only -I "$prefix/include" -x c "a b/texts.h"
equal "$(cc -std=c99 -E -P -I "$prefix/include" -x c "a b/texts.h" | grep -c '_launch(')" 16

# shellcheck disable=SC2016
folder='a$(touch ran)`touch ran`'
exits 0 env TMPDIR="$work/a'b\"c" "$tool" test "$folder/texts.lua" -I $'a\nb'
prints "16 passed, 0 failed"
equal "$(grep -c '^ok   ".*" (own choice, plain, wide)$' stdout)" 16
lacks stdout $'\033'
[[ ! -e ran ]] || fail "a path was run as a command"

# Make reads each path of a depfile back as it was.
# shellcheck disable=SC2016
for folder in 'a b' 'a#b,c' 'e$(f)' 'g:h' 'i%j' 'k=l' 'été'; do
  mkdir -p "$folder"
  echo 'return 1' >"$folder/needed.lua"
  spec 'require "needed"'
  touch -d '2001-01-01' s.lua "$folder/needed.lua"
  exits 0 "$tool" generate s.lua -I "$folder" -o out --depfile s.d
  printf 'include s.d\nout/s.cu:\n\ttrue\n' >Makefile
  exits 0 make -q out/s.cu
  touch -d '2002-01-01' out/s.cu
  touch "$folder/needed.lua"
  exits 1 make -q out/s.cu
done
echo 'return 1' >$'a\nb/needed.lua'
exits 1 "$tool" generate s.lua -I $'a\nb' -o out --depfile s.d
complains "a depfile cannot name"

refuses 'include "a\"\n#error escaped"' "an included name cannot"
refuses 'kernel "k(); int x" { range = "i < 1", body = "" }' "must be a C identifier"
refuses 'k("", { options = { O = { "a, b" } } })' "letters, digits and underscores"
refuses 'k("", { variants = { { name = "a\"" } } })' "must be a C identifier"
refuses 'k("", { doc = "a\0b" })' "holds a NUL"
