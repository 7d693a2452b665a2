types((require "particle"))

kernel "drift" {
  args = { "particle p(n)", "float dt" },
  range = "i < n",
  body = [[ p(i).position += p(i).velocity * dt; ]],
}
