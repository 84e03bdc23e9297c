package interpreter

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// ample leaves time out of it, so that a slow machine gets the same results.
var ample = Budget{Steps: 200_000_000, Time: time.Hour}

func runIn(ctx context.Context, s *State, budget Budget, source string) (result string, err error) {
	err = s.Run(ctx, budget, func(l *lua.LState) {
		result, _ = Text(Call(l, s.Compile("script.lua", 0, []byte(source))))
	})
	return result, err
}

func run(t *testing.T, budget Budget, source string) (string, error) {
	t.Helper()
	s := New()
	defer s.Close()
	return runIn(t.Context(), s, budget, source)
}

func mustRun(t *testing.T, source string) string {
	t.Helper()
	result, err := run(t, ample, source)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func mustFail(t *testing.T, budget Budget, source string) *Error {
	t.Helper()
	_, err := run(t, budget, source)
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("%.80s: got %v, want a Lua error", source, err)
	}
	return fault
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// shown runs a script after the prelude, and gives what it showed.
func shown(t *testing.T, script string) string {
	t.Helper()
	text, _ := shownAndWarned(t, script)
	return text
}

func shownAndWarned(t *testing.T, script string) (text string, warnings int) {
	t.Helper()
	s := New()
	defer s.Close()
	err := s.Run(t.Context(), ample, func(l *lua.LState) {
		report := Call(l, s.Compile("prelude.lua", 0, []byte(readFile(t, "testdata/prelude.lua"))))
		s.Keep(report)
		Call(l, s.Compile("script.lua", 0, []byte(script)))
		text, _ = Text(Call(l, report))
	})
	if err != nil {
		t.Fatal(err)
	}
	return text, len(s.Warnings)
}

func sameLines(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("line %d:\n got  %s\n want %s", i+1, gotLines[i], wantLines[i])
		}
	}
	if len(gotLines) != len(wantLines) {
		t.Errorf("got %d lines, want %d", len(gotLines), len(wantLines))
	}
}

// forEachScript gives each script with the name of the file that has the real Lua's results for it.
func forEachScript(t *testing.T, test func(t *testing.T, script, results string)) {
	scripts, _ := filepath.Glob("testdata/scripts/*.lua")
	if len(scripts) == 0 {
		t.Fatal("no scripts")
	}
	for _, name := range scripts {
		t.Run(filepath.Base(name), func(t *testing.T) { test(t, readFile(t, name), strings.TrimSuffix(name, ".lua")+".txt") })
	}
}

func TestScriptsGiveWhatTheRealLuaGave(t *testing.T) {
	forEachScript(t, func(t *testing.T, script, results string) { sameLines(t, shown(t, script), readFile(t, results)) })
}

func TestLua53HabitsWork(t *testing.T) {
	sameLines(t, shown(t, `
		show("\u{E9}\u{1F332}" == "é🌲", utf8.char(233, 65), utf8.len("é🌲a"), utf8.codepoint("é🌲", 1, -1))
		show(utf8.offset("é🌲a", 3), utf8.offset("é🌲a", -2), utf8.offset("é🌲a", 0, 4), utf8.offset("a", 3), utf8.len("a\xff"))
		for at, code in utf8.codes("éa") do show(at, code) end
		show(math.type(1), math.type(1.5), math.type("1"), math.tointeger(3), math.tointeger(3.5))
		show(table.unpack(table.move({1, 2, 3}, 1, 3, 2)))`),
		"true \"éA\" 3 233 127794\n7 3 3 nil nil 2\n1 233\n3 97\n\"integer\" \"float\" nil 3 nil\n1 1 2 3\n")
}

func TestNotEqualMayBeWrittenAsInMoonSharp(t *testing.T) {
	sameLines(t, shown(t, `show(1 != 2, 1 != 1, 1 + 1 != 2, 1 != 2 == true, 3 & 1 != 0)`), "true false false true true\n")
}

func TestIntegersThatAFloatCannotHoldAreWarnedOfOnceForEachLine(t *testing.T) {
	for source, want := range map[string]int{
		"x = 1 << 60, ~0, (1 << 53) - 1 | 1, -7 // 2, math.huge // 1, 2^60 + 1": 0,
		"x = 1 << 53 | 1":              1,
		"x = ~0 >> 1":                  1,
		"x = 9007199254740993 & 1":     1,
		"x = 9007199254740993 // 1":    1,
		"x = 3 << 52 ~ 1\ny = -1 >> 2": 2,
		"assert(5 & 0xFFFFFFFFFFFFFFFF == 5 and 5 & math.maxinteger == 5)": 1,
		"local h = 1; for i = 1, 99 do h = (h ~ i) * 1099511628211 end":    1,
	} {
		s := New()
		if _, err := runIn(t.Context(), s, ample, source); err != nil || len(s.Warnings) != want {
			t.Errorf("%s: got %v, %v; want %d warnings", source, s.Warnings, err, want)
		} else if want > 0 && s.Warnings[want-1].Line != want {
			t.Errorf("%s: got %v", source, s.Warnings)
		}
		s.Close()
	}
}

func TestClosingCannotOutliveALimit(t *testing.T) {
	const closing = `local function guard(f) return setmetatable({}, { __close = f }) end `
	for _, source := range []string{
		`local function again() local x <close> = guard(again); local y <close> = guard(again); error("x") end again()`,
		`local x <close> = guard(function() while true do end end); error("x")`,
		`local x <close> = guard(function() error("closed") end); while true do end`,
	} {
		if fault := mustFail(t, Budget{Steps: 2_000_000, Time: time.Hour}, closing+source); !fault.Limit {
			t.Errorf("%s: got %v", source, fault)
		}
	}
}

func TestEveryRunGivesTheSameOrderAddressesAndRandomNumbers(t *testing.T) {
	const script = `
		for _, t in ipairs { _G, math, string, table, getmetatable("") } do for key in pairs(t) do show(key) end end
		show(tostring({}), tostring(print), tostring(coroutine.running()), pcall(function() local n; return n[{}] end))
		math.randomseed(os.time()); show(math.random(), math.random(1000), math.random(5, 9), os.clock())`
	sameLines(t, shown(t, script), shown(t, script))
}

func TestPairsFollowsTheOrderOfWriting(t *testing.T) {
	got := mustRun(t, `local s = "" for k in pairs { z = 1, "x", a = 1, m = 1, "y" } do s = s .. k end return s`)
	sameLines(t, got, "12zam")
}

func TestRandomNumbersCoverTheirRangeAndFollowTheSeed(t *testing.T) {
	sameLines(t, shown(t, `
		local seen = {}
		for _ = 1, 200 do seen[math.random(3, 5)] = true end
		show(seen[2], seen[3], seen[4], seen[5], seen[6])
		local function first(seed) math.randomseed(seed) return math.random() end
		show(first(1) == first(1), first(1) == first(2))`), "nil true true true nil\ntrue false\n")
}

func TestNothingReachesOutside(t *testing.T) {
	got := mustRun(t, `
		local names = {}
		for name in pairs(_G) do names[#names + 1] = name end
		for name in pairs(os) do names[#names + 1] = "os." .. name end
		for name in pairs(debug) do names[#names + 1] = "debug." .. name end
		table.sort(names)
		return table.concat(names, " ")`)
	sameLines(t, got, "_G _VERSION assert bit32 collectgarbage coroutine debug debug.traceback error getmetatable ipairs "+
		"load loadstring math next os os.clock os.time pairs pcall print rawequal rawget rawlen rawset select "+
		"setmetatable string table tonumber tostring type unpack utf8 xpcall")
}

func TestSyntaxErrorsSayHowToWriteIt(t *testing.T) {
	for source, want := range map[string]string{
		"// a comment":                          "2: syntax error near '/' (// divides: a comment starts with --)",
		"x = { a = 1 // the size\n}":            "2: a comma is missing between two fields of a table (// divides",
		"f = |x| x * 2":                         "2: '|x| x' is MoonSharp's short form of a function",
		"sort(t, |a, b| a < b)":                 "2: '|x| x' is MoonSharp's",
		"f = || 1":                              "2: '|x| x' is MoonSharp's",
		"x = a || b":                            "2: '||' is not Lua: write or",
		"x = & 1":                               "2: syntax error near '&'",
		"x = (1 &)":                             "2: syntax error near ')'",
		"local x <const> = 1; x = 2":            "2: attempt to assign to const variable 'x'",
		"x += 1":                                "2: '+=' is not Lua: write a = a + b",
		"while x do if y then continue end end": "2: Lua has no continue: write goto continue",
		"x = {\n a = 1\n b = 2 }":               "3: a comma is missing",
		"x = {\n a = {\n}":                      "2: this '{' is never closed",
		"f(function()\n)":                       "3: 'end' expected (to close the 'function' on line 2)",
		"x = “a”":                               "2: “ is a typographic quote",
		`x = "models\palm" .. 1`:                `2: invalid escape '\p' in a string: write / in a path`,
		"x = [[\r\n\r\n]] y = 'a\\z\n' = 1":     "5: syntax error near '='",
		"x =":                                   "2: syntax error: the file ends in the middle",
	} {
		if got := mustFail(t, ample, "\n"+source).Error(); !strings.HasPrefix(got, "script.lua:"+want) {
			t.Errorf("%s:\n got  %s\n want %s", source, got, want)
		}
	}
}

// These are why package compile generates the code. If they come to pass, it may no longer have to.
func TestGopherLuaAloneGetsTheseWrong(t *testing.T) {
	for name, source := range map[string]string{
		"swap":        `local a, b = 1, 2; a, b = b, a; assert(a == 2 and b == 1)`,
		"goto":        `local n = 1; local function get() return n end; goto on; ::on:: n = 2; assert(get() == 2)`,
		"break":       `local f; while true do do local v = 1; f = function() return v end; break end end; local w = 2; assert(f() == 1)`,
		"local":       `local f = function() return f end; assert(f() == nil)`,
		"parameter":   `local function f(p) local q = 7; p = (tostring(p)); return q end; assert(f(1) == 7)`,
		"for":         `do local a, b, c = 1, 2, 3 end; local n = 0; for _ in next, {5} do n = n + 1 end; assert(n == 1)`,
		"constructor": `local t = {` + strings.Repeat("0,", 50) + `x = tostring(1), y = 2}; assert(t[1] == 0)`,
	} {
		mustRun(t, source)
		plain := lua.NewState()
		if plain.DoString(source) == nil {
			t.Errorf("gopher-lua gets %s right", name)
		}
		plain.Close()
	}
}
