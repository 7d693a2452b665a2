-- Builds the views of the specs' tests.

---Nested lists with the given extents, whose element at indices i, j, ... (counted from 0) is `element(i, j, ...)`.
---@param extents integer[]
---@param element fun(...: integer): any
---@return table
return function(extents, element)
  local function build(dimension, pick)
    if dimension > #extents then return pick() end
    local list = {}
    for i = 0, extents[dimension] - 1 do
      list[i + 1] = build(dimension + 1, function(...) return pick(i, ...) end)
    end
    return list
  end
  return build(1, element)
end
