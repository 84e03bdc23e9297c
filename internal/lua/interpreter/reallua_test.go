//go:build integration

package interpreter

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

var (
	update   = flag.Bool("update", false, "record the real Lua's results beside the scripts")
	programs = flag.Int("programs", 150, "how many random programs to compare with the real Lua")
)

// shownBy runs a script in Debian's lua5.2 or lua5.4.
func shownBy(t *testing.T, program, script string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range map[string]string{"prelude.lua": readFile(t, "testdata/prelude.lua"), "script.lua": script} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), program, "-e", `local report = dofile "prelude.lua"; dofile "script.lua"; io.write(report())`)
	command.Dir = folder
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

func TestScriptsGiveWhatTheRealLuaGives(t *testing.T) {
	forEachScript(t, func(t *testing.T, script, results string) {
		program := "lua5.2"
		if strings.HasPrefix(script, "-- Lua 5.4") {
			program = "lua5.4"
		}
		want := shownBy(t, program, script)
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
	sameLines(t, shown(t, script.String()), shownBy(t, "lua5.2", script.String()))
}

func TestRandomProgramsGiveWhatLua52Gives(t *testing.T) {
	for seed := range *programs {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}
		script := programStart + g.block(4) + programEnd
		want := shownBy(t, "lua5.2", script)
		if strings.Contains(want, "script.lua:") {
			t.Error("the program has a fault, and so compares little")
		}
		if sameLines(t, shown(t, script), want); t.Failed() {
			t.Fatalf("in this program:\n%s", script)
		}
	}
}

// A line that warns is not compared, and nearly all the others are.
func TestRandomOperatorsBindAndCountAsInLua54(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 3))}
	var expression func(depth int) string
	expression = func(depth int) string {
		text := g.pick("", "", "", "", "~", "- ", "~ ~") + g.pick("1", "2", "3", "5", "12", "x", "t[1]", "#t", "id(6)")
		if depth > 0 && g.IntN(3) == 0 {
			text = g.pick("(", "~(", "id(", "id(7, ") + expression(depth-1) + ")"
		}
		if g.IntN(4) == 0 {
			return text
		}
		return text + g.pick(" // 2 | ", " // -3 + ", " & ", " & ", " | ", " | ", " ~ ", " ~ ", " << ", " >> ", " + ", " - ", " * ", " or ") + expression(depth)
	}
	// Each operand of the second kind is an object that spells out how it was grouped.
	script := `local x, t, m = 9, { 4 }, {}; local function id(...) return (select(-1, ...)) end
		local function o(name) return setmetatable({ name }, m) end
		for _, e in ipairs { "band", "bor", "bxor", "shl", "shr", "bnot", "idiv", "div", "mul", "add", "pow", "unm", "concat" } do
			m["__" .. e] = function(a, b) return o(e .. "(" .. a[1] .. "," .. (b or a)[1] .. ")") end
		end
		local a, b = o"a", o"b"` + "\n"
	var grouping func(depth int) string
	grouping = func(depth int) string {
		if depth == 0 {
			return g.pick("a", "b")
		}
		text := grouping(depth-1) + g.pick("&", "|", "~", "<<", ">>", "//", "/", "*", "+", "^", "..", "..", " and ") + grouping(g.IntN(depth))
		return fmt.Sprintf(g.pick("%s", "%s", "%s", "(%s)", "id(%s)", "~%s", " -%s"), text)
	}
	lines := make([]string, 20**programs)
	for i := range lines {
		lines[i] = fmt.Sprintf("show(%s + 0 %s)", expression(2), g.pick("", "", "== 3 & 7", "< 1 | 4"))
		if i%2 == 0 {
			lines[i] = fmt.Sprintf("show((%s)[1])", grouping(4))
		}
	}
	want, compared := strings.Split(shownBy(t, "lua5.4", script+strings.Join(lines, "\n")), "\n"), 0
	for i, line := range lines {
		got, warnings := shownAndWarned(t, script+line)
		value, _ := strconv.ParseFloat(want[i], 64)
		if warnings > 0 || math.Abs(value) >= exactLimit {
			continue
		}
		if compared++; strings.TrimSpace(got) != want[i] {
			t.Errorf("%s: got %s, want %s", line, got, want[i])
		}
	}
	if compared < len(lines)*3/4 {
		t.Errorf("only %d of %d lines were compared", compared, len(lines))
	}
}

func TestRandomSignsAreSyntaxErrorsWhereLua54SaysSo(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 4))}
	var script strings.Builder
	for range 40 * *programs {
		source := g.pick("return ", "return a ", "return (a ", "return f(a ", "return { a ", "local a ", "local a <const> ")
		for range g.IntN(6) {
			source += g.pick("a ", "a ", "1 ", "~ ", "& ", "| ", "<< ", "// ", "- ", "^ ", ".. ", "< ", "( ", ") ", ") ", ", ", "= ", "} ", "... ")
		}
		fmt.Fprintf(&script, "show(%q, load(%[1]q) ~= nil)\n", source)
	}
	sameLines(t, shown(t, script.String()), shownBy(t, "lua5.4", script.String()))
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
