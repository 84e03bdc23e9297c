//go:build integration

package sandbox

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var (
	update   = flag.Bool("update", false, "record lua5.2's results beside the scripts")
	programs = flag.Int("programs", 150, "how many random programs to compare with lua5.2")
)

func shownByLua52(t *testing.T, script string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range map[string]string{"prelude.lua": readFile(t, "testdata/prelude.lua"), "script.lua": script} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), "lua5.2", "-e", `local report = dofile "prelude.lua"; dofile "script.lua"; io.write(report())`)
	command.Dir = folder
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("lua5.2: %v\n%s", err, out)
	}
	return string(out)
}

func TestScriptsGiveWhatLua52Gives(t *testing.T) {
	forEachScript(t, func(t *testing.T, script, results string) {
		want := shownByLua52(t, script)
		if *update {
			if err := os.WriteFile(results, []byte(want), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		sameLines(t, shown(t, script), want)
	})
}

func TestRandomPatternsMatchAsInLua52(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 1))}
	var script strings.Builder
	script.WriteString(`local function tell(ok, ...) if ok then show(...) else show("error") end end
		local function try(s, p) tell(pcall(string.find, s, p)) tell(pcall(string.gsub, s, p, "<%1>")) end` + "\n")
	for range 20 * *programs {
		var text, pattern string
		for range g.IntN(9) {
			text += g.pick("a", "a", "b", "B", "1", " ", "(", ")", "-", "]")
		}
		for range g.IntN(6) {
			pattern += g.pick("a", "b", ".", "%a", "%D", "%s", "%p", "[ab]", "[^a]", "[a-c1]", "[]a]", "[%d-]", "*", "+", "-", "?",
				"(", ")", "(.)", "(a*)", "()", "^", "$", "%1", "%b()", "%f[%w]", "%", "[", "]")
		}
		fmt.Fprintf(&script, "try(%q, %q)\n", text, pattern)
	}
	sameLines(t, shown(t, script.String()), shownByLua52(t, script.String()))
}

func TestRandomProgramsGiveWhatLua52Gives(t *testing.T) {
	for seed := range *programs {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}
		script := programStart + g.block(4) + programEnd
		want := shownByLua52(t, script)
		if strings.Contains(want, "script.lua:") {
			t.Error("the program has a fault, and so compares little")
		}
		if sameLines(t, shown(t, script), want); t.Failed() {
			t.Fatalf("in this program:\n%s", script)
		}
	}
}

const (
	programStart = `local a, b, t, kept = 1, 2, {}, {}
local function n(v) return tonumber(v) or 1 end
local function two(x, y) return y, x end
local function keep(f) kept[#kept + 1] = f end
local function main(c, ...)
`
	programEnd = `end
show(pcall(main, 3, 4, nil)); show(a, b, c, g, t.x, t[1], t[2])
for _, f in ipairs(kept) do show(f()) end
`
)

// generator writes programs that always end, and that shadow, capture and assign the same few names.
type generator struct {
	*rand.Rand
	labels int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// fill replaces N by a name, T by a target, E by an expression, B by a block and L by a new label.
func (g *generator) fill(template string, depth int) string {
	g.labels++
	label := fmt.Sprint("label", g.labels)
	var out strings.Builder
	for _, c := range template {
		switch c {
		case 'N':
			out.WriteString(g.pick("a", "b", "c"))
		case 'T':
			out.WriteString(g.pick("a", "b", "c", "g", "t.x", "t[1]", "t[2]"))
		case 'E':
			out.WriteString(g.expression(min(depth, 3) - 1))
		case 'B':
			out.WriteString(g.block(depth - 1))
		case 'L':
			out.WriteString(label)
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

func (g *generator) expression(depth int) string {
	if depth <= 0 {
		return g.fill(g.pick("T", "T", "T", "nil", "true", "false", "0", "5", "'7'", "...", "(...)"), 0)
	}
	return g.fill(g.pick("T", "E and E", "E or E", "(E or E) and E", "not (E)", "(E) == (E)", "(E) ~= (E)", "n(E or 2) < n(T)",
		"n(T) >= n(E or 2)", "n(T) + n(E or 2) * 2", "n(T) % 3 - 1", "-n(T)", "#(n(T) .. '' .. n(T))", "two(E, E)", "(two(E, E))",
		"({ E, E, x = E })[2]", "select('#', E, E)", "(function(N, ...) return E, E end)(E, E)"), depth)
}

func (g *generator) block(depth int) string {
	var out strings.Builder
	for range 1 + g.IntN(4) {
		template := g.pick("T = E", "T, T = E, E", "T, T, T = E, E", "local N = E", "local N, N = E", "show(E, E)", "show(a, b, c)",
			"keep(function(...) N = n(N) + 1; return a, b, c end)", "show((kept[#kept] or two)())")
		if depth > 0 && g.IntN(2) == 0 {
			template = g.pick("if E then B else B end", "if E then B elseif E then B end", "do B end",
				"for N = 1, 2 do B if E then B break end B end", "for N, N in ipairs { 4, 5 } do B end",
				"for _ = 1, 2 do B do B if E then goto L end end B ::L:: end",
				"do local i = 0; while i < 2 do i = i + 1; B end end", "do local i = 0; repeat i = i + 1; B until i > 1 or E end",
				"do local i = 0; ::L:: i = i + 1; B if i < 2 then goto L end end",
				"show(pcall(function(N, ...) B if E then error(nil) end return E, E end, E))",
				"do local co = coroutine.wrap(function(N, ...) B show(coroutine.yield(E)); B return E end); show(co(E)); B show(co(E)) end")
		}
		out.WriteString(g.fill(template, max(depth, 1)) + ";\n")
	}
	return out.String()
}
