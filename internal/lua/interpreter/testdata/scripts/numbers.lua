for _, n in ipairs { 0.1 + 0.2, 1e15, 1e14, 123456789012345678, 2 ^ 53, 1 / 3, -1e-5, 100, math.huge, -math.huge } do
  show(tostring(n), n .. "")
end
for _, text in ipairs { "1e3", "010", " 0x1F ", "0x1p4", "1.", ".5", "", " ", "1_0", "inf", "nan", "1e", "0x", "1 2", "0b1", "-0x10", "+1" } do
  show(text, tonumber(text))
end
show(tonumber("ff", 16), tonumber("-101", 2), tonumber("8", 8), tonumber(" z ", 36), tonumber({}))
show("010" + 0, "1e1" * "2", -"010", "9" / 3, "7" % 4, "2" ^ 3, 10 - "0x1")
show(5 % 3, -5 % 3, 5 % -3, 5.5 % 2, 1 % 0, 1 % 0.1, 5 % math.huge, 2 ^ 10, 2 ^ -1, -2 ^ 2, 2 ^ 3 ^ 2, 9 ^ 0.5, 8 ^ (1 / 3), 4 ^ 1.5)
show(math.floor(-1.5), math.ceil("1.2"), math.abs(-3), math.sqrt(2), math.fmod(-7, 3), math.modf(-2.5))
show(math.max(1, 3, "2"), math.min(4, -1), math.pi, math.deg(math.pi), math.rad(180), math.ldexp(3, 4), math.frexp(48))
show(math.log(8, 2), math.log(1000, 10), math.log10(1e6), math.log(1), math.exp(0), math.pow(2, 8), math.log(0))
-- The last digits of these differ between C libraries too.
for _, name in ipairs { "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "sinh", "cosh", "tanh" } do
  show(name, ("%.11g %.11g"):format(math[name](0.3), math[name](0.95)))
end
show(("%.11g %.11g"):format(math.atan2(-1, -2), 1.7 ^ 2.3))
show(bit32.band(), bit32.band(0xFF, -3), bit32.bor(1, 6), bit32.bxor(5, 1), bit32.bnot(0), bit32.btest(1, 2))
show(bit32.lshift(1, 31), bit32.lshift(1, 32), bit32.rshift(-1, 28), bit32.rshift(1, -3), bit32.arshift(-16, 2), bit32.arshift(-1, 40))
show(bit32.lrotate(0x80000001, 1), bit32.rrotate(1, 1), bit32.extract(0xABCD, 4, 8), bit32.replace(0xABCD, 0x12, 4, 8))
fails(bit32.extract, 1, 30, 3); fails(math.random, 0); fails(math.floor, "x")
