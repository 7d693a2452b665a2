-- A spec of one SHAPE and of size N, both from -D, for growth.sh.
local n = tonumber(defines.N)

local function lines(count, text, between)
  local result = {}
  for i = 1, count do result[i] = text:gsub("@", i):gsub("~", i - 1) end
  return table.concat(result, between or "\n")
end

local function declare(name, body)
  kernel(name) { args = { "const float x(n)", "float y(n)", "atomic int hits(4)" }, range = "i < n", body = body }
end

local shapes = {}

function shapes.kernels()
  for i = 1, n do
    declare("k" .. i, "float sum = 0; for (int j = 0; j < " .. i .. "; j++) sum += x(j); y(i) = warp_sum(sum);")
  end
end

function shapes.kernels_with_helpers()
  for i = 1, n do
    types((("typedef struct { float a, b; } t@;"):gsub("@", i)))
    helpers((("float f@(float a) { t@ t = {a, @}; return t.a * t.b; }"):gsub("@", i)))
    declare("k" .. i, "y(i) = f" .. i .. "(x(i));")
  end
end

function shapes.statements() declare("k", lines(n, "y(i) += x(i) * @; // step @")) end

function shapes.variables()
  declare("k", "float v0 = x(i);" .. lines(n, "float v@ = v~ + 1;") .. "y(i) = v" .. n .. ";")
end

function shapes.branches()
  declare("k", "float v0 = x(i);" .. lines(n, "float v@ = v~; if (v@ > @) v@ = warp_sum(v@); else hits(0) += 1;"))
end

function shapes.loops()
  declare("k", "float v = x(i);" .. lines(n, "for (int j = 0; j < i; j++) { if (v > @) break; v += warp_max(v); }"))
end

function shapes.one_loop()
  declare("k", lines(n, "float v@ = 0;") .. "float v0 = 0; for (int j = 0; j < n; j++) {"
    .. lines(n, "v~ = v@;") .. "v" .. n .. " = x(i); } if (v0 > 0) y(i) = warp_sum(v0);")
end

function shapes.returns() declare("k", lines(n, "if (x(i) == @) return; y(i) = warp_sum(y(i));")) end

function shapes.cases() declare("k", "switch (i) {" .. lines(n, "case @: y(i) = warp_sum(x(i)); break;") .. "}") end

function shapes.macros() declare("k", lines(n, "#define M@(a) (a + @)\ny(i) = M@(y(i));")) end

function shapes.helpers()
  helpers("float f0(float a) { return warp_sum(a); }" .. lines(n, "float f@(float a) { return f~(a); }"))
  declare("k", "y(i) = f" .. n .. "(x(i));")
end

shapes[defines.SHAPE]()
