-- The body of a switch is any statement, so its braces may be left out.
kernel "k" {
  args = { "int out(n)" },
  range = "i < n",
  body = [[
    switch (i) case 1: out(i) += 1;
    switch (i) case 0: case 2: { out(i) += 10; break; }
    switch (i) default: out(i) += 100;
    switch (2) case 1: out(i) = -1;
    if (i < 3) switch (i) case 2: out(i) += 1000; else out(i) += 2000;
    switch (i) case 3: switch (n) case 4: out(i) += 10000;
  ]],
}
test "only the labelled statement belongs to it" {
  kernel = "k", given = { out = { 0, 0, 0, 0 } }, expect = { out = { 110, 101, 1110, 12100 } },
}
