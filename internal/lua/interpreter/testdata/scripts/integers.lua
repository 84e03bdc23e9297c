-- Lua 5.4: floor division and the bit operators.
show(7 // 2, -7 // 2, 7 // -2, 7.5 // 2, 0 // -1, "9" // 2, 1.0 // 0, 9007199254740991 // 3)
show(12 & 10, 12 | 10, 12 ~ 10, ~0, ~5, 3.0 | 4, -1 & 0xFF, 0xFFFFFFFF ~ 0xF0F0F0F0)
show(1 << 4, 256 >> 4, 1 << -1, 16 >> -1, 1 << 64, -1 >> 64, -1 >> 60, 1 << 62, 1 << 63, 1 << 52 | 1)
show(1 | 2 ~ 3 & 4 << 1, 1 << 2 + 1, 64 >> 2 << 1, 6 & 3 == 2, 2 == 6 & 3, (1 | 2) & 6, 6 & (1 | 2), 7 // 2 * 2, 2 * 7 // 2)
show(~2 ^ 2, -~3, ~-3, 2 ^ ~0, 5 ~ ~1, not ~1, ~#"ab", "a" .. (1 | 2) .. 7 // 2)
local function two() return 1, 2 end
show(1 | 2, two())
show(select("#", two() | 0), (function(...) return ... ~ 1, ~... end)(4))
for _, wrong in ipairs { 1.5, math.huge, 0 / 0, "a", "1", {}, true } do
  fails(function() return wrong & 1 end)
  fails(function() return 1 << wrong end)
  fails(function() return ~wrong end)
end
fails(function() return (1 == 1) & 1 end)
fails(function() return {} // 1 end)
local const, close = 1, 2
fails(function() local a = 0; return a <const> close end)
