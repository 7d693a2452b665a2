types((require "particle"))

kernel "kick" {
  args = { "particle p(n)", "float3 impulse" },
  range = "i < n",
  body = [[ p(i).velocity += impulse; ]],
}
