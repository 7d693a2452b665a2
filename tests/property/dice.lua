-- Seeded choices that are the same on every machine: SplitMix64.
local dice = {}

local state = 0

function dice.seed(seed) state = seed * 0x2545f4914f6cdd1d end

function dice.between(low, high)
  state = state + 0x9e3779b97f4a7c15
  local z = (state ~ state >> 30) * 0xbf58476d1ce4e5b9
  z = (z ~ z >> 27) * 0x94d049bb133111eb
  return low + ((z ~ z >> 31) >> 1) % (high - low + 1)
end

function dice.chance(percent) return dice.between(1, 100) <= percent end

function dice.pick(list) return list[dice.between(1, #list)] end

-- Calls one of { weight, function } with the other arguments, and tries again if that gives nothing.
function dice.one_of(choices, ...)
  local total = 0
  for _, choice in ipairs(choices) do total = total + choice[1] end
  while true do
    local throw = dice.between(1, total)
    for _, choice in ipairs(choices) do
      throw = throw - choice[1]
      if throw <= 0 then
        local result = choice[2](...)
        if result then return result end
        break
      end
    end
  end
end

return dice
