#!/usr/bin/env bash
# explain --json gives what a caller must know of each arg and option.
source "$(dirname "$0")/../support/cli.sh"

cat >k.lua <<'END'
types "typedef struct { float mass; } body;"
kernel "k" {
  options = { ENERGY = { false, true }, TILE = { 16, 32 }, MODE = { "fast", "exact" } },
  args = {
    "layout_left random_access const float3 x(n, m + 1)", "layout_stride atomic int counts(4)",
    "aligned(16) body bodies(n)", "double step", "reduce(max) float energy if ENERGY", "int m",
  },
  range = "i < n",
  body = "bodies(i).mass = x(i, 0).x * step; counts(0)++;",
}
END
exits 0 "$tool" explain k.lua --json

# gives FILTER JSON
gives() { equal "$(jq --compact-output ".kernels[0] | $1" stdout)" "$2"; }

fields='[.name, .kind, .type, .rank, .extents, .layout, .traits]'
gives ".args[0] | $fields" '["x","view","float3",2,["n","m + 1"],"left",["const","random_access"]]'
gives ".args[1] | $fields" '["counts","view","int",1,["4"],"stride",["atomic"]]'
gives ".args[2] | $fields" '["bodies","view","body",1,["n"],"right",["aligned(16)"]]'
gives ".args[3] | $fields" '["step","scalar","double",0,[],null,[]]'
gives ".args[4] | $fields" '["energy","reduction","float",0,[],null,["reduce(max)"]]'
gives '[.options[] | [.name, .type, .values]] | sort' \
  '[["ENERGY","bool",[false,true]],["MODE","k_MODE",["fast","exact"]],["TILE","int",[16,32]]]'
gives '[.instances[] | [.options.ENERGY, any(.args[]; .name == "energy")]] | unique' '[[false,false],[true,true]]'
gives .launcher '"k_launch"'
