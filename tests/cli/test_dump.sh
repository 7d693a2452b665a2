#!/usr/bin/env bash
# --dump prints the result of each stage, and writes no file.
source "$(dirname "$0")/../support/cli.sh"

cat >k.lua <<'END'
kernel "k" {
  args = { "const float a(n, m)", "float y(n)", "int skip" }, range = "skip + 1 <= i < n", lanes = "lane < 32",
  body = [[
    const float *row = &a(i, 0);
    float sum = 0;
    for (int c = lane; c < m; c += 32) if (true && row[c] > 0) sum += row[c];
    y(i) = warp_sum(sum);
  ]],
}
END

# dumps STAGE TEXT...
dumps() {
  exits 0 "$tool" generate k.lua --dump "$1" -o out
  [[ ! -e out ]] || fail "--dump $1 wrote files"
  mv stdout generated
  exits 0 "$tool" explain k.lua --dump "$1"
  same generated stdout
  for text in "${@:2}"; do prints "$text"; done
}

dumps check "range skip + 1 <= i < n" "if (row[c] > 0) sum += row[c];"
dumps accesses "c from lane by 32 up to m" "read a(i, lane + 32 * trip0) by pointer, loop at 6, if at 6" "write y(i)"
dumps schedule "== k, schedule plain" "axes i" "block 256 x 1 x 1, open"
dumps apply "launch value i_begin = skip + 1"
dumps facts "is the same in: lane" "warp_sum is reached by: block"
dumps plan "view a: plain loads, protocol none, restrict" "warp_sum: full" "parameters a, y, n, m, i_begin"
dumps lower "const int lane = threadIdx.x % 32;" "ww_warp_sum(WW_FULL_WARP, sum)"

exits 2 "$tool" explain k.lua --dump parse
complains "check, accesses, schedule"
