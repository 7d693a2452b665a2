-- Kernels whose faults depend on their data.

kernel "gather" {
  args = { "const int place(n)", "const int table(k)", "int out(n)" },
  range = "i < n",
  body = [[ out(i) = table(place(i)); ]],
}

for _, scope in ipairs { "warp", "block" } do
  kernel("promise_" .. scope) {
    args = { "const int flag(64)", "int out(64)" },
    grid = { "1" },
    block = { 64 },
    body = "if (" .. scope .. "_uniform(flag(threadIdx.x))) out(threadIdx.x) = " .. scope .. "_sum(1);",
  }
end
