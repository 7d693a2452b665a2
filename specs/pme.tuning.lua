-- Written by `warpwright tune`. An entry holds for sizes greater than its `above`, up to the next entry's.
-- Its times are medians in microseconds, measured at `size`.
return {
  format = 1,
  {
    capability = 90, set = "pme_path", variant = "small",
    size = 5184, times = { ["large"] = 9.454, ["small"] = 9.662, ["tiled"] = 19.88 },
  },
  {
    capability = 90, set = "pme_path", above = 5184, variant = "large",
    size = 7776, times = { ["large"] = 10.78, ["small"] = 11.39, ["tiled"] = 20.24 },
  },
  {
    capability = 90, set = "pme_path", above = 9700, variant = "large",
    size = 11664, times = { ["large"] = 12.45, ["small"] = 13.42, ["tiled"] = 20.4 },
  },
  {
    capability = 90, set = "pme_path", above = 15000, variant = "large",
    size = 17496, times = { ["large"] = 14.99, ["small"] = 16.37, ["tiled"] = 20.27 },
  },
  {
    capability = 90, set = "pme_path", above = 20000, variant = "large",
    size = 23328, times = { ["large"] = 16.96, ["small"] = 19.26, ["tiled"] = 20.73 },
  },
  {
    capability = 90, set = "pme_path", above = 27000, variant = "large",
    size = 31104, times = { ["large"] = 20, ["tiled"] = 20.57, ["small"] = 23.55 },
  },
  {
    capability = 90, set = "pme_path", above = 33000, variant = "tiled",
    size = 41472, times = { ["tiled"] = 20.64, ["large"] = 23.42, ["small"] = 28 },
  },
  {
    capability = 90, set = "pme_path", above = 69000, variant = "tiled",
    size = 97200, times = { ["tiled"] = 26.08, ["large"] = 45.63, ["small"] = 55.74 },
  },
  {
    capability = 90, set = "pme_path", above = 240000, variant = "tiled",
    size = 373248, times = { ["tiled"] = 49.77, ["large"] = 157.1, ["small"] = 202.8 },
  },
  {
    capability = 90, set = "pme_path", above = 950000, variant = "tiled",
    size = 1524096, times = { ["tiled"] = 163.6, ["large"] = 596.2, ["small"] = 785.9 },
  },
  {
    capability = 90, kernel = "pme_bin", variant = "tiled",
    size = 5184, times = { ["32"] = 2.815, ["256"] = 2.847, ["512"] = 2.847, ["64"] = 2.848, ["128"] = 2.88 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 6500, variant = "tiled",
    size = 7776, times = { ["512"] = 3.039, ["128"] = 3.04, ["256"] = 3.04, ["32"] = 3.04, ["64"] = 3.264 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 9700, variant = "tiled",
    size = 11664, times = { ["128"] = 3.039, ["256"] = 3.04, ["32"] = 3.04, ["512"] = 3.119, ["64"] = 3.264 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 15000, variant = "tiled",
    size = 17496, times = { ["128"] = 3.04, ["256"] = 3.04, ["32"] = 3.167, ["512"] = 3.295, ["64"] = 3.488 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 20000, variant = "tiled",
    size = 23328, times = { ["256"] = 3.103, ["128"] = 3.231, ["32"] = 3.232, ["512"] = 3.295, ["64"] = 3.488 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 27000, variant = "tiled", block = 128,
    size = 31104, times = { ["128"] = 3.008, ["256"] = 3.167, ["32"] = 3.263, ["512"] = 3.295, ["64"] = 3.52 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 40000, variant = "tiled",
    size = 41472, times = { ["256"] = 3.2, ["128"] = 3.231, ["512"] = 3.295, ["32"] = 3.456, ["64"] = 3.504 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 69000, variant = "tiled",
    size = 97200, times = { ["256"] = 3.552, ["512"] = 3.616, ["128"] = 3.808, ["64"] = 3.999, ["32"] = 4.576 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 240000, variant = "tiled",
    size = 373248, times = { ["128"] = 5.919, ["256"] = 6.031, ["64"] = 6.784, ["32"] = 9.728 },
  },
  {
    capability = 90, kernel = "pme_bin", above = 950000, variant = "tiled",
    size = 1524096, times = { ["256"] = 21.2, ["128"] = 21.28, ["64"] = 21.49, ["32"] = 32.66 },
  },
  {
    capability = 90, kernel = "pme_clear", variant = "large",
    size = 8192, times = { ["128"] = 2.015, ["512"] = 2.015, ["256"] = 2.08, ["32"] = 2.08, ["64"] = 2.08,
      ["1024"] = 2.208 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 10000, variant = "large",
    size = 12288, times = { ["64"] = 2.112, ["128"] = 2.144, ["256"] = 2.176, ["512"] = 2.208, ["32"] = 2.24,
      ["1024"] = 2.432 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 15000, variant = "large",
    size = 18432, times = { ["128"] = 2.144, ["256"] = 2.176, ["64"] = 2.176, ["512"] = 2.208, ["32"] = 2.256,
      ["1024"] = 2.352 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 23000, variant = "large",
    size = 27648, times = { ["128"] = 2.144, ["256"] = 2.208, ["512"] = 2.208, ["64"] = 2.336, ["1024"] = 2.352,
      ["32"] = 2.432 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 32000, variant = "large",
    size = 36864, times = { ["128"] = 2.176, ["256"] = 2.176, ["512"] = 2.208, ["1024"] = 2.352, ["64"] = 2.368,
      ["32"] = 2.591 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 43000, variant = "large",
    size = 49152, times = { ["128"] = 2.16, ["256"] = 2.176, ["512"] = 2.24, ["1024"] = 2.352, ["64"] = 2.527,
      ["32"] = 2.912 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 57000, variant = "large",
    size = 65536, times = { ["256"] = 2.176, ["512"] = 2.256, ["128"] = 2.336, ["1024"] = 2.352, ["64"] = 2.559,
      ["32"] = 3.263 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 110000, variant = "large",
    size = 153600, times = { ["256"] = 2.591, ["512"] = 2.656, ["1024"] = 2.687, ["128"] = 2.784, ["64"] = 3.423,
      ["32"] = 4.767 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 370000, variant = "large",
    size = 589824, times = { ["256"] = 4.416, ["512"] = 4.511, ["1024"] = 4.544, ["128"] = 4.896, ["64"] = 7.615,
      ["32"] = 12.99 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 1500000, variant = "large",
    size = 2408448, times = { ["256"] = 11.78, ["1024"] = 11.81, ["512"] = 11.84, ["128"] = 13.42, ["64"] = 24.77,
      ["32"] = 47.33 },
  },
  {
    capability = 90, kernel = "pme_clear", variant = "small",
    size = 8192, times = { ["128"] = 1.983, ["256"] = 1.983, ["64"] = 2.031, ["512"] = 2.08, ["1024"] = 2.112,
      ["32"] = 2.128 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 10000, variant = "small",
    size = 12288, times = { ["512"] = 2.096, ["256"] = 2.112, ["1024"] = 2.128, ["128"] = 2.176, ["32"] = 2.208,
      ["64"] = 2.24 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 15000, variant = "small",
    size = 18432, times = { ["256"] = 2.112, ["512"] = 2.112, ["1024"] = 2.128, ["128"] = 2.144, ["64"] = 2.272,
      ["32"] = 2.336 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 23000, variant = "small",
    size = 27648, times = { ["256"] = 2.112, ["512"] = 2.112, ["1024"] = 2.128, ["128"] = 2.208, ["64"] = 2.336,
      ["32"] = 2.528 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 32000, variant = "small",
    size = 36864, times = { ["512"] = 2.08, ["256"] = 2.144, ["1024"] = 2.176, ["128"] = 2.208, ["64"] = 2.464,
      ["32"] = 2.687 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 43000, variant = "small",
    size = 49152, times = { ["512"] = 2.096, ["256"] = 2.144, ["1024"] = 2.176, ["128"] = 2.256, ["64"] = 2.576,
      ["32"] = 2.848 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 57000, variant = "small",
    size = 65536, times = { ["1024"] = 2.16, ["256"] = 2.176, ["512"] = 2.24, ["128"] = 2.368, ["64"] = 2.687,
      ["32"] = 3.2 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 110000, variant = "small",
    size = 153600, times = { ["512"] = 2.559, ["256"] = 2.56, ["1024"] = 2.591, ["128"] = 2.832, ["64"] = 3.567,
      ["32"] = 4.896 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 370000, variant = "small",
    size = 589824, times = { ["1024"] = 4.351, ["512"] = 4.447, ["256"] = 4.479, ["128"] = 4.959, ["64"] = 7.711,
      ["32"] = 13.14 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 1500000, variant = "small",
    size = 2408448, times = { ["1024"] = 11.52, ["256"] = 11.58, ["512"] = 11.63, ["128"] = 13.44, ["64"] = 24.86,
      ["32"] = 47.25 },
  },
  {
    capability = 90, kernel = "pme_clear", variant = "tiled",
    size = 8192, times = { ["128"] = 1.983, ["256"] = 1.983, ["32"] = 2.047, ["512"] = 2.047, ["64"] = 2.047 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 10000, variant = "tiled",
    size = 12288, times = { ["256"] = 1.967, ["128"] = 1.983, ["32"] = 2.24, ["512"] = 2.272, ["64"] = 2.272 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 15000, variant = "tiled",
    size = 18432, times = { ["128"] = 1.951, ["256"] = 1.967, ["512"] = 2.272, ["32"] = 2.464, ["64"] = 2.496 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 23000, variant = "tiled",
    size = 27648, times = { ["256"] = 1.967, ["128"] = 2.112, ["512"] = 2.272, ["64"] = 2.464, ["32"] = 2.655 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 32000, variant = "tiled",
    size = 36864, times = { ["128"] = 2.144, ["256"] = 2.144, ["512"] = 2.256, ["64"] = 2.496, ["32"] = 2.88 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 43000, variant = "tiled",
    size = 49152, times = { ["256"] = 2.16, ["128"] = 2.176, ["512"] = 2.272, ["64"] = 2.688, ["32"] = 3.104 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 57000, variant = "tiled",
    size = 65536, times = { ["256"] = 2.112, ["128"] = 2.336, ["512"] = 2.511, ["64"] = 2.912, ["32"] = 3.296 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 110000, variant = "tiled",
    size = 153600, times = { ["256"] = 2.432, ["128"] = 2.687, ["512"] = 2.975, ["64"] = 3.616, ["32"] = 4.959 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 370000, variant = "tiled",
    size = 589824, times = { ["256"] = 4.399, ["128"] = 4.8, ["64"] = 7.807, ["32"] = 13.31 },
  },
  {
    capability = 90, kernel = "pme_clear", above = 1500000, variant = "tiled",
    size = 2408448, times = { ["256"] = 13.89, ["128"] = 14.19, ["64"] = 24.99, ["32"] = 47.49 },
  },
  {
    capability = 90, kernel = "pme_gather", variant = "large",
    size = 5184, times = { ["256"] = 3.295, ["128"] = 3.296, ["64"] = 3.328, ["32"] = 3.343, ["512"] = 3.775,
      ["1024"] = 4.8 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 5200, variant = "large", block = 128,
    size = 7776, times = { ["128"] = 3.456, ["64"] = 3.583, ["32"] = 3.696, ["256"] = 3.711, ["512"] = 3.936,
      ["1024"] = 5.024 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 9700, variant = "large", block = 128,
    size = 11664, times = { ["128"] = 3.68, ["64"] = 3.808, ["256"] = 3.967, ["512"] = 3.983, ["32"] = 4.176,
      ["1024"] = 5.024 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 15000, variant = "large", block = 128,
    size = 17496, times = { ["128"] = 4.288, ["64"] = 4.352, ["256"] = 4.447, ["512"] = 4.848, ["32"] = 4.991,
      ["1024"] = 5.024 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 23327, variant = "large",
    size = 23328, times = { ["128"] = 4.479, ["256"] = 4.511, ["64"] = 4.704, ["512"] = 4.896, ["1024"] = 5.055,
      ["32"] = 5.504 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 27000, variant = "large",
    size = 31104, times = { ["512"] = 4.896, ["256"] = 5.087, ["1024"] = 5.119, ["128"] = 5.119, ["64"] = 5.343,
      ["32"] = 6.384 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 36000, variant = "large",
    size = 41472, times = { ["128"] = 5.536, ["256"] = 5.696, ["64"] = 5.855, ["512"] = 6.159, ["32"] = 7.135,
      ["1024"] = 7.936 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 41472, variant = "large", block = 128,
    size = 97200, times = { ["128"] = 9.344, ["256"] = 9.599, ["512"] = 9.727, ["64"] = 9.727, ["1024"] = 10.88,
      ["32"] = 11.39 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 373247, variant = "large",
    size = 373248, times = { ["128"] = 28.16, ["256"] = 28.32, ["64"] = 28.66, ["512"] = 29.07, ["32"] = 32.26,
      ["1024"] = 36.78 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 950000, variant = "large",
    size = 1524096, times = { ["256"] = 110, ["128"] = 110.9, ["64"] = 112.6, ["512"] = 115, ["32"] = 126.7,
      ["1024"] = 156.6 },
  },
  {
    capability = 90, kernel = "pme_gather", variant = "small",
    size = 5184, times = { ["128"] = 3.359, ["256"] = 3.391, ["64"] = 3.552, ["512"] = 3.776, ["1024"] = 3.952,
      ["32"] = 4.16 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 6500, variant = "small",
    size = 7776, times = { ["256"] = 3.775, ["128"] = 3.807, ["512"] = 3.888, ["64"] = 3.967, ["1024"] = 4.047,
      ["32"] = 5.024 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 9700, variant = "small",
    size = 11664, times = { ["256"] = 4.208, ["128"] = 4.239, ["512"] = 4.367, ["64"] = 4.655, ["1024"] = 5.088,
      ["32"] = 6.24 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 15000, variant = "small",
    size = 17496, times = { ["256"] = 4.944, ["128"] = 4.991, ["512"] = 5.28, ["64"] = 5.552, ["1024"] = 6.175,
      ["32"] = 7.984 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 20000, variant = "small",
    size = 23328, times = { ["128"] = 5.663, ["256"] = 5.695, ["512"] = 5.92, ["1024"] = 6.335, ["64"] = 6.463,
      ["32"] = 9.727 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 27000, variant = "small",
    size = 31104, times = { ["256"] = 6.687, ["128"] = 6.752, ["512"] = 7.008, ["64"] = 7.615, ["1024"] = 7.824,
      ["32"] = 12.06 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 36000, variant = "small",
    size = 41472, times = { ["256"] = 8.191, ["128"] = 8.223, ["512"] = 8.464, ["64"] = 9.199, ["1024"] = 9.535,
      ["32"] = 15.23 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 69000, variant = "small",
    size = 97200, times = { ["256"] = 15.39, ["128"] = 15.47, ["512"] = 15.84, ["64"] = 17.57, ["1024"] = 18.02,
      ["32"] = 31.94 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 240000, variant = "small",
    size = 373248, times = { ["256"] = 54.73, ["128"] = 56.1, ["512"] = 56.98, ["64"] = 59.39, ["1024"] = 66.74,
      ["32"] = 115.1 },
  },
  {
    capability = 90, kernel = "pme_gather", above = 950000, variant = "small",
    size = 1524096, times = { ["256"] = 210.6, ["128"] = 215.8, ["512"] = 219, ["64"] = 232.7, ["1024"] = 261,
      ["32"] = 461.2 },
  },
  {
    capability = 90, kernel = "pme_solve", block = 32,
    size = 4352, times = { ["32"] = 2.624, ["64"] = 2.719, ["128"] = 2.72, ["256"] = 2.752, ["512"] = 2.88,
      ["1024"] = 3.615 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 6527, block = 128,
    size = 6528, times = { ["32"] = 2.656, ["128"] = 2.72, ["64"] = 2.847, ["256"] = 2.943, ["512"] = 2.943,
      ["1024"] = 3.808 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 8200, block = 128,
    size = 9792, times = { ["128"] = 2.72, ["64"] = 2.847, ["32"] = 2.848, ["512"] = 2.96, ["256"] = 2.976,
      ["1024"] = 3.839 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 12000, block = 128,
    size = 14400, times = { ["32"] = 2.848, ["128"] = 2.879, ["512"] = 2.96, ["256"] = 3.007, ["64"] = 3.008,
      ["1024"] = 3.824 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 19199,
    size = 19200, times = { ["128"] = 2.911, ["32"] = 2.944, ["512"] = 2.976, ["256"] = 3.008, ["64"] = 3.024,
      ["1024"] = 3.824 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 19200, block = 128,
    size = 25600, times = { ["128"] = 2.911, ["512"] = 3.007, ["256"] = 3.04, ["32"] = 3.071, ["64"] = 3.199,
      ["1024"] = 3.808 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 30000, block = 128,
    size = 33792, times = { ["128"] = 3.071, ["512"] = 3.168, ["64"] = 3.199, ["256"] = 3.231, ["32"] = 3.295,
      ["1024"] = 3.808 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 56000, block = 128,
    size = 78720, times = { ["128"] = 3.775, ["1024"] = 3.888, ["256"] = 3.936, ["512"] = 3.952, ["64"] = 4.031,
      ["32"] = 4.223 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 299519,
    size = 299520, times = { ["128"] = 6.288, ["512"] = 6.416, ["256"] = 6.496, ["64"] = 6.575, ["1024"] = 6.848,
      ["32"] = 8.287 },
  },
  {
    capability = 90, kernel = "pme_solve", above = 760000,
    size = 1216768, times = { ["128"] = 20.88, ["512"] = 20.94, ["256"] = 21.09, ["1024"] = 21.28, ["64"] = 21.5,
      ["32"] = 25.57 },
  },
  {
    capability = 90, kernel = "pme_spread", variant = "large", block = 32,
    size = 5184, times = { ["32"] = 4.079, ["64"] = 4.192, ["128"] = 4.383, ["256"] = 4.447, ["512"] = 5.311,
      ["1024"] = 7.743 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 7400, variant = "large",
    size = 7776, times = { ["64"] = 5.119, ["256"] = 5.152, ["128"] = 5.183, ["32"] = 5.215, ["512"] = 5.983,
      ["1024"] = 8.416 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 8000, variant = "large", block = 32,
    size = 11664, times = { ["32"] = 6.591, ["64"] = 6.688, ["128"] = 7.28, ["512"] = 7.584, ["256"] = 7.664,
      ["1024"] = 8.672 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 13000, variant = "large", block = 64,
    size = 17496, times = { ["64"] = 8.495, ["32"] = 8.751, ["128"] = 9.519, ["256"] = 10.03, ["1024"] = 11.17,
      ["512"] = 11.21 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 20000, variant = "large", block = 64,
    size = 23328, times = { ["32"] = 10.21, ["64"] = 10.27, ["128"] = 10.86, ["256"] = 11.07, ["512"] = 12.51,
      ["1024"] = 13.5 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 27000, variant = "large", block = 64,
    size = 31104, times = { ["64"] = 12.74, ["32"] = 12.77, ["256"] = 14.37, ["128"] = 14.62, ["512"] = 15.33,
      ["1024"] = 16.88 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 36000, variant = "large", block = 64,
    size = 41472, times = { ["64"] = 15.55, ["32"] = 15.62, ["128"] = 16.06, ["256"] = 16.16, ["512"] = 17.38,
      ["1024"] = 20.02 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 69000, variant = "large", block = 64,
    size = 97200, times = { ["64"] = 33.7, ["32"] = 33.79, ["128"] = 33.97, ["512"] = 35.94, ["256"] = 36.61,
      ["1024"] = 37.73 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 373247, variant = "large",
    size = 373248, times = { ["64"] = 123.3, ["128"] = 123.5, ["256"] = 124.3, ["512"] = 126, ["32"] = 126.3,
      ["1024"] = 128.7 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 950000, variant = "large",
    size = 1524096, times = { ["64"] = 472.9, ["128"] = 473.5, ["256"] = 474.4, ["32"] = 476.8, ["512"] = 478.5,
      ["1024"] = 487.2 },
  },
  {
    capability = 90, kernel = "pme_spread", variant = "small", block = 128,
    size = 5184, times = { ["128"] = 4.288, ["32"] = 4.384, ["64"] = 4.447, ["256"] = 4.479, ["512"] = 4.736,
      ["1024"] = 4.832 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 7775, variant = "small",
    size = 7776, times = { ["32"] = 5.36, ["128"] = 5.44, ["256"] = 5.504, ["64"] = 5.568, ["512"] = 5.599,
      ["1024"] = 5.663 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 7776, variant = "small", block = 128,
    size = 11664, times = { ["128"] = 7.104, ["32"] = 7.232, ["256"] = 7.391, ["64"] = 7.391, ["1024"] = 8.256,
      ["512"] = 8.287 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 13000, variant = "small", block = 32,
    size = 17496, times = { ["32"] = 9.312, ["128"] = 9.632, ["64"] = 9.664, ["256"] = 9.696, ["512"] = 9.952,
      ["1024"] = 10.51 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 23327, variant = "small",
    size = 23328, times = { ["32"] = 11.3, ["128"] = 11.31, ["256"] = 11.42, ["64"] = 11.52, ["512"] = 11.76,
      ["1024"] = 12.38 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 27000, variant = "small",
    size = 31104, times = { ["256"] = 14.72, ["128"] = 14.75, ["32"] = 14.77, ["64"] = 14.94, ["512"] = 15.36,
      ["1024"] = 15.78 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 36000, variant = "small",
    size = 41472, times = { ["128"] = 17.5, ["32"] = 17.5, ["256"] = 17.63, ["64"] = 17.66, ["512"] = 17.89,
      ["1024"] = 18.26 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 69000, variant = "small",
    size = 97200, times = { ["128"] = 37.7, ["64"] = 37.78, ["256"] = 37.79, ["512"] = 37.94, ["32"] = 38.24,
      ["1024"] = 38.75 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 240000, variant = "small",
    size = 373248, times = { ["64"] = 143.4, ["128"] = 143.5, ["256"] = 143.6, ["512"] = 143.7, ["1024"] = 144,
      ["32"] = 146.2 },
  },
  {
    capability = 90, kernel = "pme_spread", above = 950000, variant = "small",
    size = 1524096, times = { ["64"] = 560.9, ["128"] = 561.3, ["1024"] = 562, ["512"] = 562.8, ["256"] = 563.8,
      ["32"] = 586.2 },
  },
}
