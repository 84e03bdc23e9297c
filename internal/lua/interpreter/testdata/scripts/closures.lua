local name = "red"
local function get() return name end
pcall(error, "x"); name = "blue"; show(get())
xpcall(function() local _ = nil + 1 end, function() end); name = "green"; show(get())
local escaped
xpcall(function() local own = 1; escaped = function() own = own + 1; return own end; error("x") end, tostring)
show(escaped(), escaped())
pcall(function() pcall(error); name = "inner"; show(get()) end)

for i = 1, 2 do
  if i == 1 then goto continue end
  local unused = i
  ::continue::
end
name = "after goto"; show(get())

local fs = {}
for i = 1, 3 do fs[i] = function() i = i + 10; return i end end
show(fs[1](), fs[1](), fs[3]())
for round = 1, 2 do
  while true do
    do local v = round; fs[round] = function() return v end; break end
  end
end
local clobber1, clobber2, clobber3, clobber4, clobber5 = 91, 92, 93, 94, 95
show(fs[1](), fs[2]())
do
  local k = 0
  ::again::
  local v = k
  k = k + 1
  fs[k] = function() return v end
  if k < 3 then goto again end
end
show(fs[1](), fs[2](), fs[3]())
local n = 0
repeat local v = n; n = n + 1; fs[n] = function() return v end until v >= 2
show(fs[1](), fs[2](), fs[3]())
for _ = 1, 3 do break; show("never") end
do local p, q, r, s, u = 1, 2, 3, 4, 5 end
for key in next, { 5 } do show(key) end
for i = "1", "2" do show(i) end
for i = 1, 0, -0.5 do show(i) end
local function down(k, ...) if k == 0 then return ... end return down(k - 1, ...) end
show(down(100000, "a", nil, "c"))
local function sum(k) return k == 0 and 0 or k + sum(k - 1) end
show(sum(3000))
