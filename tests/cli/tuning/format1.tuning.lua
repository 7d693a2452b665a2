-- Written by `warpwright tune`. An entry holds for sizes greater than its `above`, up to the next entry's.
-- Its times are medians in microseconds, measured at `size`.
return {
  format = 1,
  {
    capability = 90, set = "path", variant = "small",
    size = 5000, times = { ["small"] = 12, ["large"] = 15, ["tiled"] = 20 },
  },
  {
    capability = 90, set = "path", above = 11000, variant = "large",
    size = 40000, times = { ["tiled"] = 35.6, ["large"] = 36, ["small"] = 52 },
  },
  {
    capability = 90, set = "path", above = 40000, variant = "tiled",
    size = 400000, times = { ["tiled"] = 135, ["large"] = 290, ["small"] = 480 },
  },
}
