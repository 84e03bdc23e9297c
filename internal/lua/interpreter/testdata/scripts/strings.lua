show("\x41\66\z
      C\
D\a\"\'\\", '\0001', [==[
a]]
b]==], #"é") --[= not a long comment
--[==[ a long
comment ]==] show(("é"):upper(), ("AbZ"):lower(), ("abc"):reverse(), ("ab"):rep(3, ", "), ("x"):rep(0), string.len(123))
show(("hello"):sub(2), ("hello"):sub(-3, -2), ("hello"):sub(0), ("hello"):sub(4, 100), ("hello"):sub(3, 2), ("hello"):sub(-100, 1))
show(("abc"):byte(), ("abc"):byte(10), string.char(72, 0, 255) == "H\0\255", ("abc"):byte(-2, -1))
show(("%d %5d %-5d| %05d %+d %i %x %X %#x %o %c %%"):format(3.9, 42, 42, -42, 1, "7", 255, 255, 255, 8, 65))
show(("%f %.2f %8.3f %e %.0e %g %g %g %G %5.1f"):format(1.5, 2.675, -1, 12345.678, 25, 1e-5, 100000, 1e6, 1e-10, math.huge))
show(("%s %s %5s|%-5s|%.2s %q %a"):format(nil, 1.5, "é", "b", "xyz", "a\n\"\0\r1", 1.5))
fails(string.format, "%d", "x"); fails(string.format, "%y", 1); fails(string.format, "%s"); fails(string.format, "%100d", 1)
show(("a.b"):find(".", 1, true)); show(("abc"):find("", 10)); show(("abc"):find("", 4)); show(("abc"):find("(b)()", -2))
show(("key = value"):match("^(%w+)%s*=%s*(.-)$")); show(("f(a(b))c"):match("%b()")); show(("abab"):match("(ab)%1"))
show(("THE (quick) fox"):gsub("%f[%a]%a+", "<%0>")); show(("abc"):gsub("", "-")); show(("abc"):gsub("%w", "%1%1", 2))
show(("$a $b"):gsub("%$(%w)", { a = 1.5 })); show(("abc"):gsub(".", function(c) return c == "b" and "%" end))
show(("aaa"):gsub("^a", "b")); show(("a b"):gsub("%w*", "x"))
for k, v in ("a=1, b=2"):gmatch("(%w+)=(%w+)") do show(k, v) end
for word in ("ab cd"):gmatch("%a*") do show(word) end
for _, pattern in ipairs { "%", "[a", "(a", "a)", "%b", "%f", "%1" } do fails(string.match, "a", pattern) end
fails(string.gsub, "a", "a", "%2"); fails(string.gsub, "a", "a", "%x"); fails(string.gsub, "a", "a", { a = {} })
show("a" < "b", "a" < "B", "a" <= "a", "" < "\0", "10" < "9")
local text = ("x"):rep(2000)
local first = text .. "1"
local second, third = first .. "2", first .. "3"
show(first:sub(-3), second:sub(-3), third:sub(-3), (second .. "4"):sub(-3))
