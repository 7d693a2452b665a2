#!/usr/bin/env bash
# Choices that only change speed, where they show in the generated file as a whole, in its comments or in its PTX.
source "$(dirname "$0")/../support/cli.sh"

# generates ARGS RANGE BODY: makes k.cu.
generates() {
  echo "kernel 'k' { args = { $1 }, range = { $2 }, body = [=[ $3 ]=] }" >k.lua
  exits 0 "$tool" generate k.lua -o .
}

# Coalescing is claimed only where every access has it.

plane() { generates "'const float a(n, m)', 'float b(p, q)'" "'i < n', 'j < m'" "$1"; }
plane 'b(i, j) = a(i, j);'
holds k.cu "j varies fastest, so that accesses coalesce"
plane 'b(j, i) = a(i, j);'
lacks k.cu "so that accesses coalesce"
holds k.cu "does not coalesce, since"
plane 'b(i, 32 * j) = a(i, j);'
lacks k.cu "so that accesses coalesce"
holds k.cu "moves 32 elements with each j"

# A thread takes four planes just if it reads their neighbours, however that is spelt.

volume() { generates "'const float u(a, b, c)', 'float v(a, b, c)'" "'1 <= z < a', 'y < b', 'x < c'" "$1"; }
for body in 'v(z, y, x) = u(z - 1, y, x) + u(z, y, x);' \
  'const int below = z - 1; v(z, y, x) = u(below, y, x) + u(z, y, x);' \
  'int k = z; float sum = u(k, y, x); k--; v(z, y, x) = sum + u(k, y, x);' \
  'float sum = 0; for (int k = -1; k <= 0; k++) sum += u(z + k, y, x); v(z, y, x) = sum;'; do
  volume "$body"
  holds k.cu "plane < 4"
done
for body in 'v(z, y, x) = u(z + 0, y, x) + u(z, y, x);' 'v(z, y, x) = u(z, y, x) + u(z, y, x + 1);'; do
  volume "$body"
  lacks k.cu "plane < 4"
done

# The comment on a tuned block names the sizes that run. A body that can see its block is not tuned.

tuned() {
  echo 'return { format = 1, { capability = 90, kernel = "k", block = 32 } }' >k.tuning.lua
  generates "'int y(n)'" "'i < n'" "$1"
  rm k.tuning.lua
}
tuned 'y(i) = i;'
holds k.cu "{90, -1, 32,"
holds k.cu "block: 32 threads where the tuning file says so, and else 256"
lacks k.cu "blocks of 256"
for body in 'y(i) = threadIdx.x;' 'y(i) = blockIdx.x;' 'y(i) = blockDim.x;' 'y(i) = gridDim.x;'; do
  tuned "$body"
  lacks k.cu "{90, -1, 32,"
  lacks k.cu WW_KERNEL_OPEN_BLOCK
done

# The paths of loads and stores reach the PTX.

command -v nvcc >/dev/null || exit 0

# instructions PATTERN: the distinct ones in k.cu's PTX.
instructions() { nvcc -std=c++17 -arch=sm_90 -ptx k.cu -I "$prefix/include" -o - | grep -oE "$1" | sort -u | xargs; }

generates "'random_access const float x(m)', 'streaming const int idx(n)', 'streaming float y(n)'" "'i < n'" \
  'y[i] = x[idx[i]];'
lacks k.cu "past L1"
equal "$(instructions '(ld|st)\.global\.[a-z]+\.')" "ld.global.cs. ld.global.nc. st.global.cs."

# Restrict lets nvcc take the read-only path by itself, also beside atomics, collectives and reductions.
for body in 'y(i) = x(i);' 'atomicAdd(&y(0), x(i));' 'y(i) = warp_sum(x(i));' 'y(i) = x(i); total += x(i);'; do
  generates "'const float x(n)', 'float y(n)', 'reduce(sum) float total'" "'i < n'" "$body"
  equal "$(instructions 'ld\.global\.nc')" ld.global.nc
done
