-- Lua 5.4: <const> and <close>.
local a <const>, b, c < const > = 1, 2, 3
b = a + c
show(a, b, c)
do local a = 5; a = 6; show(a) end
for _, source in ipairs {
  "local x <const> = 1; x = 2", "local x <close> = nil; return function() x = 2 end", "local x <const> = 1; function x() end",
  "local x <odd> = 1", "local x <const> = {}; x.y = 1", "local x <const> = 1; return function(x) x = 2 end",
} do show(load(source) ~= nil) end

local function guard(name, fault)
  return setmetatable({}, { __close = function(_, why) show("closing", name, why); if fault then error(fault, 0) end end })
end
do
  local x <close> = guard "x"
  local none <close> = nil
  local no <close> = false
  do local y <close> = guard "y" end
  local z <close> = guard "z"
  show "end of block"
end
local function results(depth, ...)
  local x <close> = guard(depth)
  if depth > 0 then return results(depth - 1, depth, ...) end
  show "innermost"
  return ...
end
show(results(2, nil, "last"))
show((function() local x <close> = guard "bare"; return end)())
do
  local outer <close> = guard "outer"
  for i = 1, 3 do
    local x <close> = guard(i)
    if i == 1 then goto continue end
    if i == 2 then local y <close> = guard "inner"; break end
    ::continue::
  end
  local turns = 0
  ::again::
  local x <close> = guard "again"
  turns = turns + 1
  if turns < 2 then goto again end
  repeat local y <close> = guard "repeat"; turns = turns + 1 until show "until" or turns > 3
end
show(pcall(function() local x <close> = guard "x"; local y <close> = guard "y"; error("first", 0) end))
show(pcall(function() local x <close> = guard "x"; local y <close> = guard("y", "second"); error("first", 0) end))
show(pcall(function() local x <close> = guard "x"; local y <close> = guard("y", "only"); return 1 end))
show(pcall(function() local x <close> = 5 end))
local co = coroutine.wrap(function()
  local x <close> = setmetatable({}, { __close = function() coroutine.yield "closing" end })
  coroutine.yield "open"
  return "done"
end)
show(co(), co(), co())
coroutine.wrap(function() local x <close> = guard "never"; coroutine.yield() end)()
