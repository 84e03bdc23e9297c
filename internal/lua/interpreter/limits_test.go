package interpreter

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"
)

var small = Budget{Steps: 1_000_000, Time: time.Hour}

func TestEndlessWorkIsStoppedWhereverItHides(t *testing.T) {
	for _, source := range []string{
		`spin()`,
		`return pcall(spin)`,
		`while true do pcall(spin) end`,
		`while true do xpcall(error, spin) end`,
		`while true do coroutine.resume(coroutine.create(spin)) end`,
		`local co = coroutine.wrap(function() pcall(coroutine.yield) pcall(spin) end) co() co()`,
		`local function f() return f() end f()`,
		`::a:: goto a`,
		`load("while true do end")()`,
		`load(("do "):rep(900) .. ("goto a "):rep(1000) .. ("end "):rep(900) .. "::a::")`,
		`load(function() return " " end)`,
		`string.find(("a"):rep(200), ".-.-.-.-.-.-b")`,
		`string.gsub(("a"):rep(200000), "a*b", "")`,
		`string.find(("a"):rep(200000), ("a"):rep(100000) .. "b", 1, true)`,
		`table.sort({1, 2, 3}, spin)`,
		`table.move({}, 1, 2e9, 2)`,
		`table.insert(setmetatable({}, { __len = function() return 2e9 end }), 1, 1)`,
	} {
		fault := mustFail(t, small, "local function spin() while true do end end "+source)
		if !fault.Limit || fault.Temporary || fault.Place != (Place{"script.lua", 1}) || !strings.Contains(fault.Text, "time limit") {
			t.Errorf("%s: got %+v", source, *fault)
		}
	}
}

func TestTheStepLimitFallsOnTheSameInstructionEveryTime(t *testing.T) {
	count := func() string {
		s := New()
		if _, err := runIn(t.Context(), s, small, `n = 0 while true do n = n + 1; pcall(error); local _ = { tostring(n) } end`); err == nil {
			t.Fatal("the loop ended")
		}
		return s.Globals.RawGetString("n").String()
	}
	sameLines(t, count(), count())
}

func TestTheClockStopsSlowInstructionsAsATemporaryFault(t *testing.T) {
	fault := mustFail(t, Budget{Steps: 1 << 60, Time: 20 * time.Millisecond}, `while true do end`)
	if !fault.Limit || !fault.Temporary {
		t.Errorf("got %+v", *fault)
	}
}

func TestTheContextStopsLua(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := runIn(ctx, New(), Budget{Steps: 1 << 60, Time: time.Hour}, `while true do pcall(function() while true do end end) end`)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestNoSingleStepMakesAHugeString(t *testing.T) {
	for _, source := range []string{
		`("x"):rep(1e12)`, `(""):rep(1e9, "ab")`, `s .. s .. s`, `table.concat { s, s, s }`, `table.concat({ 1, 2, 3, 4 }, s)`,
		`("%s%s%s"):format(s, s, s)`, `("abc"):gsub(".", s)`, `pcall(string.rep, s, 3)`,
	} {
		if fault := mustFail(t, ample, `local s = ("x"):rep(6e6) return `+source); !fault.Limit || !strings.Contains(fault.Text, "16 MiB") {
			t.Errorf("%s: got %+v", source, *fault)
		}
	}
}

func TestMemoryIsFoundWhereverItIsKept(t *testing.T) {
	for _, keep := range []string{
		`all[#all + 1] = big()`,
		`local key = big(); all[key] = 1; all[key] = nil`,
		`local s, rest = big(), all; all = function() return s, rest end`,
		`all[#all + 1] = coroutine.wrap(function(s) pcall(coroutine.yield) end); all[#all](big())`,
		`all[#all + 1] = big():gmatch("x")`,
		`all = setmetatable({}, { big(), all })`,
		`local function deeper() local s = big(); pcall(deeper) end deeper()`,
	} {
		fault := mustFail(t, ample, `local all = {} local function big() return ("x"):rep(16e6) .. #tostring(all) .. math.random() end
			while true do `+keep+` end`)
		if !fault.Limit || !strings.Contains(fault.Text, "memory limit") {
			t.Errorf("%s: got %+v", keep, *fault)
		}
	}
}

func TestGarbageAndSharedStringsDoNotCountAsMemory(t *testing.T) {
	sameLines(t, mustRun(t, `
		local s, all = ("x"):rep(8e6), {}
		for i = 1, 1000 do all[i] = s end
		for i = 1, 50 do local garbage = s:rep(1) end
		local text = ""
		for i = 1, 50000 do text = text .. "0123456789" end
		return #text`), "500000")
}

func TestAStateGoesOnAfterALimitUnlessItsMemoryStaysFull(t *testing.T) {
	for declaration, stays := range map[string]bool{"local all": false, "all": true} {
		s := New()
		if _, err := runIn(t.Context(), s, ample, declaration+` = {} while true do all[#all + 1] = ("x"):rep(16e6) end`); err == nil {
			t.Fatal("the loop ended")
		}
		if _, err := runIn(t.Context(), s, ample, `return ("x"):rep(1e6)`); (err != nil) != stays {
			t.Errorf("%s: got %v", declaration, err)
		}
	}
}

func TestDepthIsAnErrorAndNeverACrash(t *testing.T) {
	const deep = 200_000
	for source, want := range map[string]string{
		"x = " + strings.Repeat("{", deep):                              "nested",
		"x = " + strings.Repeat("- ", deep) + "1":                       "nested",
		"x = " + strings.Repeat("1 .. ", deep) + "1":                    "nested",
		"x = a" + strings.Repeat(".a", 20_000):                          "nested",
		"if a then " + strings.Repeat("elseif a then ", 20_000) + "end": "nested",
		"f(" + strings.Repeat("1, ", 300) + "1)":                        "more than 250 values",
		strings.Repeat("local a ", 201):                                 "more than 200 local variables",
		`local function f() f() end f()`:                                "stack overflow",
		`local function f() assert(pcall(f)) end f()`:                   "stack overflow",
		`local function f() coroutine.wrap(f)() end f()`:                "stack overflow",
		`local function f() ("x"):gsub(".", f) end f()`:                 "stack overflow",
		`local function f(...) f(1, ...) end f()`:                       "stack overflow",
		`local t = {} setmetatable(t, { __newindex = t }).x = 1`:        "loop in settable",
		`string.find(("a"):rep(300), ("a?"):rep(300))`:                  "pattern too complex",
	} {
		if fault := mustFail(t, ample, source); !strings.Contains(fault.Text, want) {
			t.Errorf("%.60s: got %.200v", source, fault)
		}
	}
}

func TestCloseEndsSuspendedCoroutines(t *testing.T) {
	const count = 100
	before := runtime.NumGoroutine()
	mustRun(t, `for _ = 1, 100 do coroutine.wrap(function() pcall(coroutine.yield) end)() end`)
	if after := runtime.NumGoroutine(); after >= before+count/2 {
		t.Errorf("%d goroutines became %d", before, after)
	}
}
