#!/usr/bin/env bash
# A spec gives the same output however an editor saved it and whatever it is called, and carets line up.
source "$(dirname "$0")/../support/specs.sh"

mkdir clean
cat >clean/shared.lua <<'END'
return [[
  #define TWICE(x) \
    (2 * (x))
]]
END
cat >clean/s.lua <<'END'
-- Größen, 大きさ
helpers((require "shared"))
kernel "k" {
  doc = [[Double la durée.
  Deuxième ligne.]],
  args = { "int y(n)" },
  range = "i < n",
  body = [[
    // déjà vu
    y(i) = TWICE(i); /* à
    suivre */
  ]],
}
END
exits 0 "$tool" generate clean/s.lua -o clean
holds clean/s.cu "// déjà vu"
holds clean/s.h "// Double la durée."

crlf() { sed 's/$/\r/'; }
cr() { tr '\n' '\r'; }
bom() { printf '\357\273\277' && cat; }
windows() { bom | crlf; }
no_final_newline() { head -c -1; }
blank_lines() { printf '\n\n' && cat && printf '\n \n'; }
shebang() { echo '#!/usr/bin/env warpwright' && cat; }
tabs() { sed 's/^    /\t\t/; s/^  /\t/'; }
trailing_blanks() { sed '/\\$\|\/\*/!s/$/  /'; }

for form in crlf cr bom windows no_final_newline blank_lines shebang tabs trailing_blanks; do
  folder="dossier été $form"
  mkdir "$folder"
  for file in s shared; do $form <clean/$file.lua >"$folder/$file.lua"; done
  exits 0 "$tool" generate "$folder/s.lua" -o "$folder"
  same clean/s.cu "$folder/s.cu"
  same clean/s.h "$folder/s.h"
done

for form in cat crlf cr windows; do
  printf 'kernel "k" { range = "i < 1", body = [[\n\t/* é */ oops = 1;\n]] }\n' | $form >s.lua
  exits 1 "$tool" generate s.lua -o out
  complains "s.lua:2:10: error:"
  equal "$(tail -n 2 stderr)" $'\t/* é */ oops = 1;\n\t        ^'
done
printf 'kernel "k" { range = "i < 1", body = "oops;" }' | bom >s.lua
exits 1 "$tool" generate s.lua -o out
complains "s.lua:1:39: error:"

printf '\nkernel "k" { doc = "a" \302\240 }' >s.lua
exits 1 "$tool" generate s.lua -o out
complains "s.lua:2:1: error:"
if grep -qF '<\194>' stderr; then complains "such as a no-break space"; fi # LuaJIT reads it as a name

iconv -f UTF-8 -t UTF-16 clean/s.lua >s.lua
exits 1 "$tool" generate s.lua -o out
complains "save it as UTF-8"
grep -v 大 clean/s.lua | iconv -f UTF-8 -t LATIN1 >clean/latin.lua
exits 0 "$tool" generate clean/latin.lua -o out
exits 1 "$tool" generate clean -o out
complains "cannot read clean: Is a directory"
exits 1 "$tool" generate missing.lua -o out
complains "cannot read missing.lua"
: >empty.lua
exits 0 "$tool" generate empty.lua -o out

# File names.
spec 'k "y(i) = 7;" test "t" { kernel = "k", expect = { y = { 7 } } }'
while read -r symbol stem; do
  cp s.lua "./$stem.lua"
  exits 0 "$tool" generate -o out -- "$stem.lua"
  holds "out/$stem.h" " ${symbol}_prepare(void);"
  exits 0 "$tool" test -- "$stem.lua"
done <<'END'
my_kernels my-kernels
module_2d 2d
module__x -x
module_ww ww
module_ww_x ww-x
a_b_c a.b c
module___t__ été
it_s___x_ it's $(x)
program program
END
for stem in 'a"b' 'a\b' $'a\nb' warpwright; do
  cp s.lua "$stem.lua"
  exits 1 "$tool" generate "$stem.lua" -o refused
  complains "a spec"
done
exits 1 "$tool" generate s.lua clean/s.lua -o out
complains "would both write s.cu"
