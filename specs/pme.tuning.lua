-- Written by `warpwright tune`. An entry holds for sizes greater than its `above`, up to the next entry's.
-- Its times are medians in microseconds, measured at `size`.
return {
  format = 1,
  {
    capability = 90, set = "pme_path", variant = "small",
    size = 5184, times = { ["large"] = 9.326, ["small"] = 9.597, ["tiled"] = 19.58 },
  },
  {
    capability = 90, set = "pme_path", above = 5184, variant = "large",
    size = 7776, times = { ["large"] = 10.94, ["small"] = 11.36, ["tiled"] = 20.48 },
  },
  {
    capability = 90, set = "pme_path", above = 9700, variant = "large",
    size = 11664, times = { ["large"] = 12.57, ["small"] = 13.28, ["tiled"] = 20.64 },
  },
  {
    capability = 90, set = "pme_path", above = 15000, variant = "large",
    size = 17496, times = { ["large"] = 15.04, ["small"] = 16.18, ["tiled"] = 20.73 },
  },
  {
    capability = 90, set = "pme_path", above = 20000, variant = "large",
    size = 23328, times = { ["large"] = 16.75, ["small"] = 18.94, ["tiled"] = 20.83 },
  },
  {
    capability = 90, set = "pme_path", above = 27000, variant = "large",
    size = 31104, times = { ["large"] = 19.81, ["tiled"] = 20.83, ["small"] = 23.37 },
  },
  {
    capability = 90, set = "pme_path", above = 34000, variant = "tiled",
    size = 41472, times = { ["tiled"] = 20.93, ["large"] = 23.57, ["small"] = 27.9 },
  },
  {
    capability = 90, set = "pme_path", above = 69000, variant = "tiled",
    size = 97200, times = { ["tiled"] = 26.34, ["large"] = 45.71, ["small"] = 55.26 },
  },
  {
    capability = 90, set = "pme_path", above = 240000, variant = "tiled",
    size = 373248, times = { ["tiled"] = 49.6, ["large"] = 155.9, ["small"] = 201.2 },
  },
  {
    capability = 90, set = "pme_path", above = 950000, variant = "tiled",
    size = 1524096, times = { ["tiled"] = 162.9, ["large"] = 592.5, ["small"] = 773.6 },
  },
  {
    capability = 90, kernel = "pme_bin", variant = "tiled",
    size = 5184, times = { ["128"] = 2.688, ["32"] = 2.72, ["256"] = 2.752, ["64"] = 2.752, ["512"] = 2.879,
      ["1024"] = 2.943 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 6500, variant = "tiled",
    size = 7776, times = { ["64"] = 2.88, ["128"] = 2.912, ["32"] = 2.975, ["1024"] = 3.071, ["512"] = 3.072,
      ["256"] = 3.135 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 9700, variant = "tiled",
    size = 11664, times = { ["64"] = 3.007, ["128"] = 3.039, ["32"] = 3.039, ["512"] = 3.135, ["256"] = 3.168,
      ["1024"] = 3.263 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 11664, variant = "tiled", block = 64,
    size = 17496, times = { ["64"] = 3.167, ["128"] = 3.2, ["32"] = 3.263, ["512"] = 3.359, ["1024"] = 3.36,
      ["256"] = 3.391 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 23327, variant = "tiled",
    size = 23328, times = { ["64"] = 3.071, ["128"] = 3.072, ["32"] = 3.136, ["512"] = 3.167, ["1024"] = 3.168,
      ["256"] = 3.2 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 27000, variant = "tiled",
    size = 31104, times = { ["64"] = 3.039, ["128"] = 3.04, ["512"] = 3.136, ["32"] = 3.167, ["1024"] = 3.168,
      ["256"] = 3.2 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 36000, variant = "tiled",
    size = 41472, times = { ["64"] = 3.199, ["128"] = 3.231, ["512"] = 3.359, ["256"] = 3.36, ["1024"] = 3.423,
      ["32"] = 3.424 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 69000, variant = "tiled",
    size = 97200, times = { ["512"] = 3.616, ["64"] = 3.647, ["1024"] = 3.679, ["256"] = 3.743, ["128"] = 3.744,
      ["32"] = 4.447 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 240000, variant = "tiled",
    size = 373248, times = { ["128"] = 6.016, ["1024"] = 6.048, ["512"] = 6.159, ["256"] = 6.207, ["64"] = 6.575,
      ["32"] = 9.855 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 950000, variant = "tiled",
    size = 1524096, times = { ["512"] = 21.04, ["256"] = 21.12, ["1024"] = 21.18, ["128"] = 21.21, ["64"] = 21.23,
      ["32"] = 32.64 },
  },
  {
    capability = 90, kernel = "pme_clear", variant = "large",
    size = 8192, times = { ["256"] = 2.015, ["512"] = 2.047, ["32"] = 2.08, ["64"] = 2.08, ["128"] = 2.144,
      ["1024"] = 2.272 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 10000, variant = "large",
    size = 12288, times = { ["256"] = 2.144, ["64"] = 2.16, ["128"] = 2.176, ["512"] = 2.192, ["32"] = 2.208,
      ["1024"] = 2.496 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 15000, variant = "large",
    size = 18432, times = { ["512"] = 2.128, ["128"] = 2.176, ["256"] = 2.176, ["64"] = 2.24, ["32"] = 2.432,
      ["1024"] = 2.464 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 23000, variant = "large",
    size = 27648, times = { ["128"] = 2.176, ["256"] = 2.176, ["512"] = 2.176, ["64"] = 2.272, ["1024"] = 2.352,
      ["32"] = 2.559 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 32000, variant = "large",
    size = 36864, times = { ["512"] = 2.128, ["256"] = 2.16, ["128"] = 2.176, ["64"] = 2.432, ["1024"] = 2.464,
      ["32"] = 2.784 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 43000, variant = "large",
    size = 49152, times = { ["256"] = 2.176, ["512"] = 2.176, ["128"] = 2.288, ["1024"] = 2.432, ["64"] = 2.528,
      ["32"] = 2.975 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 57000, variant = "large",
    size = 65536, times = { ["512"] = 2.24, ["256"] = 2.272, ["128"] = 2.4, ["1024"] = 2.48, ["64"] = 2.656,
      ["32"] = 3.312 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 110000, variant = "large",
    size = 153600, times = { ["512"] = 2.559, ["256"] = 2.655, ["1024"] = 2.752, ["128"] = 2.816, ["64"] = 3.52,
      ["32"] = 4.959 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 370000, variant = "large",
    size = 589824, times = { ["512"] = 4.383, ["256"] = 4.448, ["1024"] = 4.576, ["128"] = 4.96, ["64"] = 7.648,
      ["32"] = 13.18 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 1500000, variant = "large",
    size = 2408448, times = { ["512"] = 11.78, ["256"] = 11.84, ["1024"] = 11.89, ["128"] = 13.5, ["64"] = 24.77,
      ["32"] = 47.38 },
  },
  {
    capability = 90, kernel = "pme_clear", variant = "small",
    size = 8192, times = { ["128"] = 1.919, ["512"] = 1.967, ["1024"] = 2.047, ["256"] = 2.047, ["32"] = 2.047,
      ["64"] = 2.08 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 10000, variant = "small",
    size = 12288, times = { ["512"] = 2.015, ["256"] = 2.112, ["128"] = 2.144, ["64"] = 2.16, ["1024"] = 2.24,
      ["32"] = 2.24 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 15000, variant = "small",
    size = 18432, times = { ["512"] = 2.08, ["256"] = 2.112, ["128"] = 2.128, ["64"] = 2.176, ["1024"] = 2.208,
      ["32"] = 2.4 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 23000, variant = "small",
    size = 27648, times = { ["512"] = 2.08, ["256"] = 2.128, ["128"] = 2.16, ["1024"] = 2.24, ["64"] = 2.304,
      ["32"] = 2.591 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 32000, variant = "small",
    size = 36864, times = { ["256"] = 2.112, ["512"] = 2.112, ["128"] = 2.144, ["1024"] = 2.24, ["64"] = 2.384,
      ["32"] = 2.752 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 43000, variant = "small",
    size = 49152, times = { ["128"] = 2.144, ["256"] = 2.144, ["512"] = 2.144, ["1024"] = 2.24, ["64"] = 2.528,
      ["32"] = 2.943 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 57000, variant = "small",
    size = 65536, times = { ["256"] = 2.176, ["512"] = 2.224, ["1024"] = 2.24, ["128"] = 2.336, ["64"] = 2.607,
      ["32"] = 3.263 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 110000, variant = "small",
    size = 153600, times = { ["512"] = 2.527, ["1024"] = 2.559, ["256"] = 2.591, ["128"] = 2.752, ["64"] = 3.487,
      ["32"] = 4.816 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 370000, variant = "small",
    size = 589824, times = { ["1024"] = 4.416, ["512"] = 4.479, ["256"] = 4.48, ["128"] = 4.912, ["64"] = 7.743,
      ["32"] = 13.22 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 1500000, variant = "small",
    size = 2408448, times = { ["1024"] = 11.62, ["256"] = 11.68, ["512"] = 11.68, ["128"] = 13.54, ["64"] = 24.77,
      ["32"] = 47.36 },
  },
  {
    capability = 90, kernel = "pme_clear", variant = "tiled",
    size = 8192, times = { ["256"] = 1.983, ["64"] = 1.983, ["128"] = 2.08, ["32"] = 2.112, ["512"] = 2.112,
      ["1024"] = 2.208 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 10000, variant = "tiled",
    size = 12288, times = { ["64"] = 1.983, ["128"] = 2.112, ["256"] = 2.144, ["512"] = 2.144, ["1024"] = 2.24,
      ["32"] = 2.304 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 15000, variant = "tiled",
    size = 18432, times = { ["128"] = 2.112, ["64"] = 2.144, ["256"] = 2.176, ["1024"] = 2.24, ["512"] = 2.24,
      ["32"] = 2.528 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 23000, variant = "tiled",
    size = 27648, times = { ["128"] = 2.08, ["64"] = 2.144, ["1024"] = 2.208, ["256"] = 2.208, ["512"] = 2.256,
      ["32"] = 2.736 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 32000, variant = "tiled",
    size = 36864, times = { ["128"] = 2.176, ["256"] = 2.208, ["1024"] = 2.304, ["64"] = 2.304, ["512"] = 2.336,
      ["32"] = 3.007 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 43000, variant = "tiled",
    size = 49152, times = { ["128"] = 2.24, ["256"] = 2.24, ["1024"] = 2.336, ["512"] = 2.336, ["64"] = 2.336,
      ["32"] = 3.232 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 57000, variant = "tiled",
    size = 65536, times = { ["128"] = 2.304, ["256"] = 2.304, ["1024"] = 2.336, ["512"] = 2.336, ["64"] = 2.464,
      ["32"] = 3.391 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 110000, variant = "tiled",
    size = 153600, times = { ["256"] = 2.72, ["512"] = 2.816, ["1024"] = 2.88, ["128"] = 2.976, ["64"] = 3.327,
      ["32"] = 5.152 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 370000, variant = "tiled",
    size = 589824, times = { ["1024"] = 4.511, ["256"] = 4.544, ["512"] = 4.576, ["128"] = 5.008, ["64"] = 7.552,
      ["32"] = 13.38 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 1500000, variant = "tiled",
    size = 2408448, times = { ["1024"] = 13.95, ["256"] = 14.08, ["512"] = 14.19, ["128"] = 14.3, ["64"] = 24.74,
      ["32"] = 47.62 },
  },
  {
    capability = 90, kernel = "pme_gather", variant = "large",
    size = 5184, times = { ["64"] = 3.231, ["256"] = 3.312, ["128"] = 3.328, ["32"] = 3.391, ["512"] = 3.744,
      ["1024"] = 4.848 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 6500, variant = "large",
    size = 7776, times = { ["128"] = 3.52, ["64"] = 3.52, ["256"] = 3.647, ["32"] = 3.808, ["512"] = 3.903,
      ["1024"] = 5.056 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 9700, variant = "large",
    size = 11664, times = { ["128"] = 3.727, ["64"] = 3.775, ["256"] = 3.936, ["512"] = 3.999, ["32"] = 4.288,
      ["1024"] = 5.072 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 15000, variant = "large",
    size = 17496, times = { ["128"] = 4.16, ["64"] = 4.319, ["256"] = 4.32, ["512"] = 4.672, ["1024"] = 4.832,
      ["32"] = 5.104 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 20000, variant = "large",
    size = 23328, times = { ["128"] = 4.479, ["256"] = 4.479, ["512"] = 4.767, ["64"] = 4.8, ["1024"] = 4.992,
      ["32"] = 5.647 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 27000, variant = "large",
    size = 31104, times = { ["512"] = 4.8, ["256"] = 4.959, ["1024"] = 5.024, ["128"] = 5.024, ["64"] = 5.311,
      ["32"] = 6.479 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 36000, variant = "large",
    size = 41472, times = { ["128"] = 5.568, ["256"] = 5.664, ["64"] = 5.888, ["512"] = 5.983, ["32"] = 7.263,
      ["1024"] = 7.903 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 69000, variant = "large",
    size = 97200, times = { ["128"] = 9.375, ["256"] = 9.503, ["512"] = 9.52, ["64"] = 9.696, ["1024"] = 10.8,
      ["32"] = 11.5 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 240000, variant = "large",
    size = 373248, times = { ["256"] = 27.97, ["128"] = 28.03, ["64"] = 28.54, ["512"] = 28.67, ["32"] = 32.38,
      ["1024"] = 36.34 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 950000, variant = "large",
    size = 1524096, times = { ["256"] = 108.6, ["128"] = 110, ["64"] = 111.5, ["512"] = 113.7, ["32"] = 125.9,
      ["1024"] = 156 },
  },
  {
    capability = 90, kernel = "pme_gather", variant = "small", block = 128,
    size = 5184, times = { ["128"] = 3.295, ["64"] = 3.407, ["256"] = 3.456, ["512"] = 3.759, ["1024"] = 3.968,
      ["32"] = 4.224 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 6500, variant = "small", block = 128,
    size = 7776, times = { ["128"] = 3.648, ["256"] = 3.807, ["512"] = 3.807, ["64"] = 3.999, ["1024"] = 4.096,
      ["32"] = 5.04 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 9700, variant = "small", block = 128,
    size = 11664, times = { ["128"] = 4.128, ["256"] = 4.224, ["512"] = 4.288, ["64"] = 4.607, ["1024"] = 5.04,
      ["32"] = 6.304 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 15000, variant = "small", block = 128,
    size = 17496, times = { ["128"] = 4.8, ["256"] = 4.991, ["512"] = 5.247, ["64"] = 5.552, ["1024"] = 6.176,
      ["32"] = 7.999 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 23327, variant = "small",
    size = 23328, times = { ["128"] = 5.52, ["256"] = 5.663, ["512"] = 5.92, ["1024"] = 6.319, ["64"] = 6.431,
      ["32"] = 9.823 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 27000, variant = "small",
    size = 31104, times = { ["128"] = 6.591, ["256"] = 6.655, ["512"] = 7.008, ["64"] = 7.616, ["1024"] = 7.759,
      ["32"] = 12.13 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 36000, variant = "small",
    size = 41472, times = { ["128"] = 8.031, ["256"] = 8.128, ["512"] = 8.368, ["64"] = 9.184, ["1024"] = 9.456,
      ["32"] = 15.26 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 69000, variant = "small",
    size = 97200, times = { ["128"] = 15.17, ["256"] = 15.23, ["512"] = 15.65, ["64"] = 17.57, ["1024"] = 17.89,
      ["32"] = 32 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 240000, variant = "small",
    size = 373248, times = { ["256"] = 54.29, ["128"] = 55.42, ["512"] = 56.61, ["64"] = 59.39, ["1024"] = 66.09,
      ["32"] = 115.3 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 950000, variant = "small",
    size = 1524096, times = { ["256"] = 208.7, ["128"] = 213.8, ["512"] = 217.7, ["64"] = 232.7, ["1024"] = 259.2,
      ["32"] = 461.4 },
  },
  {
    capability = 90, kernel = "pme_solve", block = 32,
    size = 4352, times = { ["256"] = 2.688, ["32"] = 2.688, ["128"] = 2.72, ["64"] = 2.752, ["512"] = 2.879,
      ["1024"] = 3.488 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 6527,
    size = 6528, times = { ["256"] = 2.752, ["32"] = 2.848, ["128"] = 2.879, ["512"] = 2.911, ["64"] = 2.975,
      ["1024"] = 3.52 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 6528, block = 256,
    size = 9792, times = { ["256"] = 2.848, ["128"] = 2.911, ["512"] = 2.96, ["32"] = 2.975, ["64"] = 2.975,
      ["1024"] = 3.52 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 12000, block = 256,
    size = 14400, times = { ["256"] = 2.848, ["512"] = 2.944, ["128"] = 2.976, ["32"] = 3.039, ["64"] = 3.2,
      ["1024"] = 3.52 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 17000, block = 256,
    size = 19200, times = { ["128"] = 2.896, ["256"] = 3.008, ["32"] = 3.04, ["512"] = 3.072, ["64"] = 3.2,
      ["1024"] = 3.52 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 22000, block = 256,
    size = 25600, times = { ["256"] = 2.911, ["128"] = 3.039, ["512"] = 3.104, ["64"] = 3.231, ["32"] = 3.232,
      ["1024"] = 3.68 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 30000, block = 256,
    size = 33792, times = { ["256"] = 3.072, ["512"] = 3.088, ["128"] = 3.2, ["64"] = 3.231, ["32"] = 3.423,
      ["1024"] = 3.68 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 56000, block = 256,
    size = 78720, times = { ["256"] = 3.776, ["1024"] = 3.872, ["128"] = 3.904, ["64"] = 3.936, ["512"] = 3.967,
      ["32"] = 4.383 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 230000,
    size = 299520, times = { ["128"] = 6.399, ["512"] = 6.447, ["256"] = 6.528, ["64"] = 6.655, ["1024"] = 6.928,
      ["32"] = 8.576 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 760000,
    size = 1216768, times = { ["128"] = 20.88, ["512"] = 20.98, ["256"] = 21.15, ["1024"] = 21.25, ["64"] = 21.42,
      ["32"] = 25.78 },
  },
  {
    capability = 90, kernel = "pme_spread", variant = "large", block = 32,
    size = 5184, times = { ["32"] = 4, ["64"] = 4.192, ["256"] = 4.576, ["128"] = 4.639, ["512"] = 5.92,
      ["1024"] = 9.568 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 6500, variant = "large", block = 32,
    size = 7776, times = { ["64"] = 5.087, ["32"] = 5.152, ["256"] = 5.247, ["128"] = 5.344, ["512"] = 6.624,
      ["1024"] = 9.792 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 9700, variant = "large", block = 32,
    size = 11664, times = { ["32"] = 6.463, ["64"] = 6.752, ["128"] = 6.832, ["256"] = 7.712, ["512"] = 7.856,
      ["1024"] = 9.792 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 15000, variant = "large", block = 64,
    size = 17496, times = { ["64"] = 8.543, ["32"] = 8.751, ["128"] = 9.215, ["256"] = 9.856, ["512"] = 11.14,
      ["1024"] = 12.16 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 20000, variant = "large", block = 64,
    size = 23328, times = { ["64"] = 10.11, ["32"] = 10.24, ["128"] = 10.3, ["256"] = 11.36, ["512"] = 12.18,
      ["1024"] = 14.02 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 27000, variant = "large", block = 64,
    size = 31104, times = { ["64"] = 12.67, ["32"] = 12.82, ["128"] = 13.65, ["256"] = 14.18, ["512"] = 14.94,
      ["1024"] = 16.38 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 34000, variant = "large", block = 32,
    size = 41472, times = { ["32"] = 15.63, ["128"] = 15.71, ["64"] = 16, ["256"] = 16.38, ["512"] = 18,
      ["1024"] = 22.19 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 69000, variant = "large", block = 32,
    size = 97200, times = { ["32"] = 33.55, ["64"] = 33.6, ["128"] = 33.78, ["512"] = 35.94, ["256"] = 36.18,
      ["1024"] = 37.14 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 250000, variant = "large",
    size = 373248, times = { ["64"] = 122.5, ["128"] = 122.6, ["256"] = 123.5, ["512"] = 124.7, ["32"] = 125.5,
      ["1024"] = 126.8 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 950000, variant = "large",
    size = 1524096, times = { ["64"] = 470.2, ["128"] = 470.8, ["256"] = 472, ["32"] = 474.1, ["512"] = 475.8,
      ["1024"] = 483.2 },
  },
  {
    capability = 90, kernel = "pme_spread", variant = "small", block = 32,
    size = 5184, times = { ["32"] = 4.255, ["128"] = 4.352, ["64"] = 4.352, ["256"] = 4.511, ["512"] = 4.959,
      ["1024"] = 5.247 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 7775, variant = "small",
    size = 7776, times = { ["128"] = 5.439, ["64"] = 5.439, ["32"] = 5.504, ["256"] = 5.6, ["512"] = 5.632,
      ["1024"] = 5.76 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 7776, variant = "small", block = 128,
    size = 11664, times = { ["128"] = 7.04, ["32"] = 7.136, ["64"] = 7.167, ["256"] = 7.392, ["512"] = 7.632,
      ["1024"] = 8.367 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 13000, variant = "small", block = 32,
    size = 17496, times = { ["32"] = 9.247, ["128"] = 9.568, ["64"] = 9.632, ["256"] = 9.728, ["512"] = 9.952,
      ["1024"] = 10.26 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 20000, variant = "small", block = 32,
    size = 23328, times = { ["32"] = 11.17, ["128"] = 11.33, ["64"] = 11.34, ["256"] = 11.46, ["512"] = 11.79,
      ["1024"] = 12.24 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 31103, variant = "small",
    size = 31104, times = { ["128"] = 14.43, ["32"] = 14.5, ["256"] = 14.58, ["64"] = 14.69, ["512"] = 15.1,
      ["1024"] = 15.5 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 36000, variant = "small",
    size = 41472, times = { ["32"] = 17.44, ["128"] = 17.47, ["64"] = 17.54, ["256"] = 17.6, ["512"] = 17.86,
      ["1024"] = 18.3 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 69000, variant = "small",
    size = 97200, times = { ["128"] = 37.2, ["64"] = 37.34, ["256"] = 37.44, ["512"] = 37.58, ["32"] = 37.63,
      ["1024"] = 38.38 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 240000, variant = "small",
    size = 373248, times = { ["64"] = 142, ["128"] = 142.1, ["256"] = 142.4, ["512"] = 142.5, ["1024"] = 142.8,
      ["32"] = 144.4 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 950000, variant = "small",
    size = 1524096, times = { ["64"] = 550.5, ["128"] = 551.5, ["256"] = 553.2, ["512"] = 553.7, ["1024"] = 554.7,
      ["32"] = 573.6 },
  },
}
