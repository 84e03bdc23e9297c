local meta = {}
for _, event in ipairs { "add", "sub", "mul", "div", "mod", "pow", "concat", "unm", "len" } do
  meta["__" .. event] = function(a, b) return event .. ":" .. type(a) .. ":" .. (event == "unm" and "" or type(b)) end
end
meta.__call = function(self, ...) return select("#", ...), ... end
meta.__tostring = function() return "thing" end
meta.__eq = function() return 1 end
meta.__lt = function(a) return type(a) == "number" end
local v, w = setmetatable({}, meta), setmetatable({}, meta)
show(v + 1, 1 - v, "2" * v, v / "2", v % v, 2 ^ v, -v, #v)
show(v .. "a" .. "b", "a" .. 1 .. v, v(1, nil), tostring(v), ("%s"):format(v))
show(v == w, v ~= w, v == 1, 1 < v, v < 1, v <= 1, 1 >= v, v > 1)
local log = {}
local proxy = setmetatable({}, { __newindex = log, __index = log })
proxy.a = 1; show(rawget(proxy, "a"), log.a, proxy.a)
local doubling = setmetatable({}, { __newindex = function(t, k, n) rawset(t, k, 2 * n) end })
doubling.a = 1; doubling.b = 1; doubling.b = 5; show(doubling.a, doubling.b)
for k, n in pairs(setmetatable({}, { __pairs = function() return next, { x = 1 } end })) do show(k, n) end
for k, n in ipairs(setmetatable({}, { __ipairs = function() return ipairs { 7 } end })) do show(k, n) end
local locked = setmetatable({}, { __metatable = "locked" })
show(getmetatable(locked), getmetatable("").__index == string, rawequal(v, w), rawlen(v))
fails(setmetatable, locked, {}); fails(setmetatable, "", {})
show(load("return x, ...", "chunk", "t", { x = 3 })(4))
local pieces = { "return ", "1 + ", "2" }
show(load(function() return table.remove(pieces, 1) end)())
