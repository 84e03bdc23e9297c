local a, b = 1, 2
a, b = b, a; show(a, b)
a, b = b, a + b; show(a, b)
local t, i = {}, 1
i, t[i] = i + 1, 20; show(i, t[1], t[2])
t[i], i = 30, i + 1; show(i, t[2], t[3])
local old = t
t, t.x = {}, 5; show(old.x, t.x)
x, y, z = 1; show(x, y, z)
x, y = y, x, show("extra"); show(x, y)
a, a = 1, 2; show(a)
local function three() return 1, 2, 3 end
a, t.y, z = three(); show(a, t.y, z)
a, b = (three()); show(a, b)
a, b = three(), 10; show(a, b)
local function last(p) local q = 7; p = (tostring(p)); return p, q end
show(last(3))
a, b = 1, false
a = b or t.none or a; show(a)
a = t.y and a + 1 or a; show(a)
a = { a, a }; show(a[1], a[2])
local f = function() return f end; show(f())
local function g() return g end; show(g() == g)
local n = 5; local n = n + 1; show(n)
do local _ENV = { show = show, w = 3 }; w = w + 1; show(w, x) end
show(w, _ENV == _G)
local function count(...) return select("#", ...), arg == _G.arg end
show(count(nil, nil))
local function spread(p, q, ...) local r, s = ...; return p, q, r, s, (...), ... end
show(spread()); show(spread(1, 2, 3)); show(spread(1, 2, 3, 4, 5))
show(0, -0, 1 / -0, 0x10, 0x.8p1, 1e2, 010, .5, 3., 1e999)
show(load("return 4")
())
local object = { n = 1, inner = {} }
function object:add(k) self.n = self.n + k; return self end
function object.inner.twice(k) return 2 * k end
show(object:add(2):add(3).n, object.inner.twice "4")
