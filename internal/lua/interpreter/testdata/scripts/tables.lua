local function three() return 1, 2, 3 end
local function list(t) show(#t, table.unpack(t)) end
list { three(), three() }; list { three(), (three()) }; list { 1, nil, 3 }; list { 7, 8, x = three() }
local function numbers(n, tail) return load("local three = ... return {" .. ("0,"):rep(n) .. tail .. "}")(three) end
for _, n in ipairs { 49, 50, 51, 100, 30000, 70000 } do
  local keyed, open = numbers(n, "x = 'y', z = 'w'"), numbers(n, "three()")
  show(#keyed, keyed[1], keyed.x, #open, open[n + 1])
end
local t = {}
for i = 1, 70000 do t[#t + 1] = i end
show(#t, table.remove(t), table.remove(t, 1), #t, t[66000], #table.concat(t, ","), select("#", table.unpack(t)))
t = { [20000000] = 1 }; show(#t, next(t))
t = { "a", "b" }
table.insert(t, "c"); table.insert(t, 1, "z"); table.insert(t, 5, "e"); list(t)
show(table.remove(t, 2), table.remove(t), table.remove({}), table.maxn { [7] = 1 }); list(t)
fails(table.insert, t, 9, 1); fails(table.insert, t); fails(table.concat, { {} }); fails(table.unpack, {}, 1, 1e8)
show(table.concat({ 1, 2.5, "x" }, "-", 2), table.pack(nil, nil).n, select(-1, 1, 2), select(2, "a", "b", "c"))
t = { 1, 2, 3, x = 4, y = 5 }
local count = 0
for key in pairs(t) do t[key] = nil; count = count + 1; local _ = #t end
show(count, next(t))
t = {}
for i = 1, 60 do t[i] = { rank = i * 7 % 5, id = i } end
table.sort(t, function(a, b) return a.rank < b.rank end)
for i, item in ipairs(t) do t[i] = item.id end
list(t); table.sort(t); list(t)
fails(table.sort, { 3, "a", 1 }); fails(table.sort, { 1, 2, 3, 4, 5 }, function() return true end)
