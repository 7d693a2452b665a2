-- The two warnings about warps, beside the uses that draw none.
kernel "masks" {
  args = { "int out(32)" }, grid = { 1 }, block = { 32 },
  body = [[
    const int t = threadIdx.x;
    out(t) = __shfl_xor_sync(__activemask(), t, 1); // expect: warning "use warp_shuffle_xor,"
    const unsigned active = __activemask();
    out(t) += __ballot_sync(active, t < 3); // expect: warning "use warp_ballot,"
    unsigned low;
    low = active & 0xffff;
    if (t < 16) out(t) += __reduce_or_sync(low, 1u); // expect: warning "use warp_ballot(true) for the mask"
    out(t) += __popc(active) + __any_sync(warp_ballot(true), t);
  ]],
}

kernel "sums" {
  args = { "const int x(n, 4)", "reduce(sum) int total", "reduce(max) int most" }, range = "i < n", lanes = "lane < 4",
  body = [[
    total += warp_sum(x(i, lane), 4); // expect: warning "counts it once for each"
    const int sum = warp_sum(x(i, lane), 4);
    for (int k = 0; k < n; k++) total += sum; // expect: warning "the reduction 'total'"
    most = max(most, sum);
    total += sum * x(i, lane);
    total += lane == 0 ? sum : 0;
    if (lane == 0) total += sum;
    for (int k = lane; k < 1; k++) total += sum;
    if (lane) return;
    total += sum;
  ]],
}
