local co = coroutine.create(function(a, b)
  show(coroutine.status(coroutine.running()), select(2, coroutine.running()))
  show(coroutine.yield(a + b))
  show(pcall(function() show(coroutine.yield("in pcall")); error("late") end))
  show(setmetatable({}, { __index = function() return coroutine.yield("in index") end }).x)
  return "done", nil
end)
show(type(co), coroutine.status(co), select(2, coroutine.running()))
for i = 1, 5 do show(coroutine.resume(co, i, 10)) end
show(coroutine.status(co))
for n in coroutine.wrap(function() for i = 1, 3 do coroutine.yield(i) end end) do show(n) end
local outer
outer = coroutine.create(function()
  local inner = coroutine.wrap(function() coroutine.yield(coroutine.status(outer), (coroutine.resume(outer))) return 2 end)
  coroutine.yield(inner())
  return inner()
end)
show(coroutine.resume(outer)); show(coroutine.resume(outer))
local shared = 1
local function get() return shared end
show(pcall(coroutine.wrap(function() shared = 2; error({}) end)))
shared = 3; show(get())
show(coroutine.resume(coroutine.create(function() coroutine.yield() end)))
fails(coroutine.yield)
