#!/usr/bin/env bash
# The example in docs/runtime.md runs, and that page and docs/limits.md leave nothing out.
source "$(dirname "$0")/../support/cli.sh"

excerpts_are_current docs/runtime.md
exits 0 "$tool" generate "$root/tests/runtime/manual/row_sums.lua" -o out
build_on_cpu example out/row_sums.cu "$root/tests/runtime/manual/main.c"
equal "$(./example)" "6 15"

for name in $(grep -oE '\bww_[a-z0-9_]+\(|WW_ERROR_[A-Z_]+' "$root/runtime/include/warpwright.h" | tr -d '('); do
  holds "$root/docs/runtime.md" "$name"
done
while read -r name; do
  holds "$root/docs/limits.md" "\`$name\`"
done < <(sed -n 's/^#define LIMIT_\([A-Z_]*\) .*/\1/p' "$root/generator/base/limits.h")
