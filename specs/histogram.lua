local tabulate = require "lib.tabulate"

kernel "histogram" {
  doc = "Adds to counts the samples in each of its equal bins, from low up to high. Other samples are ignored.",
  args = { "streaming const float x(n)", "float low", "float high", "accumulate unsigned counts(bins)" },
  requires = { "low < high", "bins > 0" },
  defines = { THREADS = 512, BATCH = 8, CHUNK = 32768 },
  shared = { "atomic unsigned local(bins)" },
  grid = { "(n + CHUNK - 1) / CHUNK" },
  block = { "THREADS" },
  body = [[
    for (int bin = threadIdx.x; bin < bins; bin += THREADS) local(bin) = 0;
    block_sync();

    const int start = blockIdx.x * CHUNK, count = min(n - start, CHUNK);
    const float scale = bins / (high - low);
    for (int i = threadIdx.x; i < count; i += THREADS * BATCH) {
      // All of a batch's loads are in flight before the first is needed.
      float samples[BATCH];
      #pragma unroll
      for (int k = 0; k < BATCH; k++) samples[k] = i + k * THREADS < count ? x(start + i + k * THREADS) : NAN;
      #pragma unroll
      for (int k = 0; k < BATCH; k++)
        if (samples[k] >= low && samples[k] < high) local(min(int((samples[k] - low) * scale), bins - 1))++;
    }
    block_sync();

    for (int bin = threadIdx.x; bin < bins; bin += THREADS) {
      const unsigned found = local(bin);
      if (found != 0) counts(bin) += found;
    }
  ]],
}

test "a bin holds its lower edge and not its upper one" {
  kernel = "histogram",
  given = { x = { -1, 0, 0.5, 1, 3.5, 4, math.huge, 0 / 0 }, low = 0, high = 4, counts = { 10, 0, 0, 0 } },
  expect = { counts = { 12, 1, 0, 1 } },
}

test "two blocks, and more bins than threads" {
  kernel = "histogram",
  given = { x = tabulate({ 600 * 60 }, function(i) return i % 600 + 0.5 end), low = 0, high = 600 },
  expect = { counts = tabulate({ 600 }, function() return 60 end) },
}

test "an empty interval" {
  kernel = "histogram",
  given = { x = { 1 }, low = 1, high = 1, counts = { 0 } },
  fails = "low < high",
}
