-- Runs before each script. The function that it returns gives all that the script showed.
local shown = {}
local function describe(v)
  local kind = type(v)
  if kind == "string" then return string.format("%q", v) end
  if kind == "number" then return v ~= v and "nan" or string.format("%.17g", v) end
  return (kind == "nil" or kind == "boolean") and tostring(v) or kind
end
function show(...)
  local parts = {}
  for i = 1, select("#", ...) do parts[i] = describe((select(i, ...))) end
  shown[#shown + 1] = table.concat(parts, " ")
end
function fails(f, ...) show((pcall(f, ...))) end
return function() return table.concat(shown, "\n") .. "\n" end
