-- Cuts a random kernel down to what makes it fail, by taking statements away for as long as `still_fails`.
local function inner_statements(node)
  local found = {}
  for _, key in ipairs { "yes", "no", "body" } do
    found[#found + 1] = node[key]
  end
  return found
end

local function shrink_list(items, still_fails)
  local has_shrunk = false
  for i = #items, 1, -1 do
    local item = table.remove(items, i)
    if still_fails() then
      has_shrunk = true
    else
      table.insert(items, i, item)
    end
  end
  return has_shrunk
end

local function shrink_statement(node, still_fails)
  local has_shrunk = node.items and shrink_list(node.items, still_fails)
  for _, inner in ipairs(node.items or inner_statements(node)) do
    has_shrunk = shrink_statement(inner, still_fails) or has_shrunk
  end
  return has_shrunk
end

return function(kernel, still_fails)
  repeat
    local has_shrunk = shrink_statement(kernel.body, still_fails)
    has_shrunk = shrink_list(kernel.helpers, still_fails) or has_shrunk
    for _, helper in ipairs(kernel.helpers) do
      has_shrunk = shrink_statement(helper.body, still_fails) or has_shrunk
    end
  until not has_shrunk
end
