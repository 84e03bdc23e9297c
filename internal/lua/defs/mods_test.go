package defs_test

import (
	"fmt"
	"io/fs"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
	_ "github.com/bakeatlas/bakeatlas/internal/testing/seeded"
)

// counted is a folder that counts how often each name is asked for.
type counted struct {
	files fs.FS
	opens map[string]int
}

func count(f folder) counted { return counted{f.fs(), map[string]int{}} }

func (c counted) Open(name string) (fs.File, error) {
	c.opens[name]++
	return c.files.Open(name)
}

func numbered(count int, mod func(i int) fs.FS) (mods []defs.Mod) {
	for i := range count {
		mods = append(mods, defs.Mod{Name: fmt.Sprint("m", i), FS: mod(i)})
	}
	return mods
}

// allocated gives the bytes that work takes from the heap, which stand for its time.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

const largeGame = `for i = 1, 20000 do def.object["tree" .. i] = { model = "m.glb", spawn = { scaleRange = {1, 2} } } end`

func TestFailingModsDoNotRunTheGameAgain(t *testing.T) {
	none := allocated(func() { load(t, script(largeGame)) })
	for _, fault := range []string{`registerTree("palm")`, `def.object.tre1.model = "x.glb"`, `require "absent"`, `if then`} {
		game := count(script(largeGame))
		mods := numbered(50, func(i int) fs.FS {
			return script(fmt.Sprintf(`def.object.m%d = { model = "m.glb" }; def.object.tree1.model = "m.glb"; %s`, i, fault)).fs()
		})
		var result *defs.Result
		cost := allocated(func() { result = loadInput(t, defs.Input{Game: game, Mods: mods}) })
		equal(t, []int{game.opens["defs/a.lua"], len(result.FailedMods), len(result.Definitions)}, []int{1, 50, 20_000})
		equal(t, result.Definitions[0].Model.String(), "m.glb")
		if cost > 2*none {
			t.Errorf("%s: 50 such mods take %d bytes, and none %d", fault, cost, none)
		}
	}
}

func TestEachModIsAskedOnceForAFileThatManyRequire(t *testing.T) {
	var mods []counted
	result := loadInput(t, defs.Input{Game: script("").fs(), Mods: numbered(100, func(i int) fs.FS {
		files := script(fmt.Sprintf(`def.object[require "library" .. %d] = { model = "m.glb" }`, i))
		if i == 0 {
			files["library.lua"] = `return "tree"`
		}
		mods = append(mods, count(files))
		return mods[i]
	})})
	equal(t, len(result.Definitions), 100)
	// The first time is its own search.
	equal(t, mods[1].opens["library.lua"], 2)
}

// world has every kind of state that a mod can change, and a function that shows all of it.
const world = `
	list, map, holes = { 1, 2, {}, 4 }, { b = 1, a = 2, [true] = 3, gone = 4 }, { [1] = 1, [3] = 3 }
	map.gone = nil
	local calls = 0
	function tick() calls = calls + 1 return calls end
	function enter(env) _ENV = env end
	words = ("one two three four five six seven eight nine"):gmatch("%a+")
	ids = coroutine.wrap(function() for i = 1, 99 do coroutine.yield(i) end end)
	def.object.a = { model = "a.glb" }
	function show()
		local out = { tick(), words() or "", ids(), math.random(1e6), tostring({}), #list, #holes, tostring(getmetatable(map)),
			require "counter", tostring(package.loaded.other), type(string.rep) }
		map.z, map.new, map.gone = 1, 1, 1
		for _, t in ipairs { list, map, holes } do
			for k, v in pairs(t) do out[#out + 1] = tostring(k) .. "=" .. tostring(v) end
		end
		return table.concat(out, " ")
	end`

func TestNoLuaCanTellThatAFailedModRan(t *testing.T) {
	changes := rapid.SliceOfN(rapid.SampledFrom([]string{
		`tick()`, `words()`, `math.random()`, `math.randomseed(7)`, `tostring(list[3])`, `enter({})`, `string.rep = nil`,
		`table.insert(list, 1, {})`, `table.insert(list, "end")`, `table.remove(list, 1)`, `table.remove(list)`, `list[#list] = nil`,
		`for i = 1, 40 do list[#list + 1] = i end`, `pcall(table.sort, list, function(a, b) return type(a) > type(b) end)`,
		`holes[2] = 2`, `holes[3] = nil; local _ = #holes`, `holes[9] = 9`, `holes[70000] = 1`, `table.move(list, 1, 3, 2, holes)`,
		`map.new = 1`, `map.gone = 1`, `map.a = nil`, `map.b = 9`, `rawset(map, 0.5, 1)`, `setmetatable(map, {})`,
		`require "counter"`, `dofile "res://counter.lua"`, `package.loaded.other = 1`, `local _ = 2^60 // 1`,
		`def.object.a.model = "b.glb"`, `def.object.a = { model = "c.glb" }`, `def.item.b = { model = "b.glb", icon = {} }`,
		`kept = coroutine.wrap(function() local x <close> = nil; tick() coroutine.yield() end); kept()`,
		`ids()`, `for i = 1, 300000 do map.b = i end`,
	}), 1, 8)
	game := folder{"defs/a.lua": world, "counter.lua": `runs = (runs or 0) + 1 return runs`}
	witness := defs.Mod{Name: "witness", FS: script(`def.object[show()] = { model = "m.glb" }; local _ = 2^60 // 1`).fs()}
	want := loadInput(t, defs.Input{Game: game.fs(), Mods: []defs.Mod{witness}})
	equal(t, len(want.Definitions), 2)
	rapid.Check(t, func(r *rapid.T) {
		source, files := strings.Join(changes.Draw(r, "changes"), "\n;"), count(game)
		got := loadInput(t, defs.Input{Game: files, Mods: []defs.Mod{{Name: "bad", FS: script(source + ";error()").fs()}, witness}})
		others := slices.DeleteFunc(got.Messages, func(m diag.Message) bool { return m.Level == diag.Error })
		if !reflect.DeepEqual(got.Definitions, want.Definitions) || lines(others) != lines(want.Messages) {
			r.Fatalf("got  %+v %v\nwant %+v %v", got.Definitions, others, want.Definitions, want.Messages)
		}
		if canBeUndone := !strings.Contains(source, "ids()") && !strings.Contains(source, "300000"); canBeUndone && files.opens["defs/a.lua"] != 1 {
			r.Fatalf("the game ran %d times", files.opens["defs/a.lua"])
		}
	})
}

func TestAModThatUsedALaterOneFailsWithIt(t *testing.T) {
	result := load(t, script(`def.object.a = { model = "m.glb" }`),
		script(`def.object[dofile "mod://two/name.lua"] = { model = "m.glb" }`), folder{"name.lua": `return "b"`, "defs/a.lua": "error()"})
	equal(t, models(result), "object.a=m.glb")
	equal(t, result.FailedMods, map[string]bool{"one": false, "two": false})
}

func TestTheGreedyModIsLeftOutAndNotTheOneAfterIt(t *testing.T) {
	hold := func(mebibytes int) string {
		return fmt.Sprintf(`for i = 1, %d do table.insert(shared, ("x"):rep(2^20 - 99) .. i) end;`, mebibytes)
	}
	const small = `def.object.small = { model = "m.glb" }`
	for _, c := range []struct{ greedy, after, says string }{
		{hold(310), small, "memory limit of 320 MiB"},
		{hold(250), hold(90) + small, "memory limit of 320 MiB, and this mod holds the most: about 2"},
		{hold(200), `for i = 1, 400 do local _ = ("x"):rep(2^20) end;` + hold(100) + small, "this mod holds the most"},
		{`for i = 1, 99999 do def.object["o" .. i] = {} end`, small, "limit of 100000, and this mod has the most: 99999"},
	} {
		result := load(t, script(`shared = {}; def.object.a = { model = "m.glb" }`), script(c.greedy), script(c.after))
		equal(t, result.FailedMods, map[string]bool{"one": false})
		equal(t, models(result), "object.a=m.glb object.small=mod://two/m.glb")
		contains(t, lines(result.Messages), "error mod://one/", c.says, `(the mod "one" is left out)`)
	}
}

func TestTheModThatSaysWhatToDrawAnswersForADefinition(t *testing.T) {
	result := loadQuietly(t, script(`for _, id in ipairs { "a", "b", "c", "d" } do def.object[id] = { model = "m.glb", billboard = {} } end`),
		script(`def.object.a.billboard.views = 8; def.object.d.health = 3`),
		script(`def.object.a.billboard.brightness = 2; def.object.b.billboard.brightness = 2; def.object.e = def.object.c`))
	var mods []string
	for _, d := range result.Definitions {
		mods = append(mods, d.Mod)
	}
	equal(t, mods, []string{"one", "two", "", "", "two"})
}

func crowd(nodes int) *defs.Stage {
	tree := modeledit.Tree{Nodes: make([]modeledit.Node, nodes), Materials: make([]modeledit.Material, nodes)}
	for i := range nodes {
		tree.Nodes[i], tree.Materials[i].Name = modeledit.Node{Name: fmt.Sprint("part", i), Parent: -1}, fmt.Sprint("paint", i)
	}
	return defs.NewStage(tree)
}

func hooked(t *testing.T, definitions int, body string) *defs.Result {
	return loadQuietly(t, script(fmt.Sprintf(
		`for i = 1, %d do def.object[i] = { model = "m.glb", onBake = function(stage) %s end } end`, definitions, body)))
}

func TestAHookCostsWhatItTouches(t *testing.T) {
	for _, body := range []string{
		``, `stage:get_object("part7"):remove(); stage:get_object("part8").transform.scale.x = i; stage:get_material("paint1").roughness = 1`,
		`stage:get_object("collider")`, `stage:get_object("collider" .. i)`,
	} {
		result := hooked(t, 300, body)
		cost := func(stage *defs.Stage) uint64 {
			return allocated(func() {
				for _, d := range result.Definitions {
					if _, messages, err := result.RunHook(t.Context(), d.Name, stage); err != nil || len(messages) > 0 {
						t.Fatal(err, messages)
					}
				}
			})
		}
		small, large := crowd(20), crowd(5_000)
		// What is done once for a model is not the hooks' cost.
		cost(small)
		cost(large)
		if few, many := cost(small), cost(large); many > 2*few {
			t.Errorf("%q takes %d bytes on 20 nodes, and %d on 5,000", body, few, many)
		}
	}
}

func TestWhatOneHookRemovesIsThereForTheNext(t *testing.T) {
	result, stage := hooked(t, 2, `stage:get_object("rail"); assert(#stage:objects() == 4); stage:get_object("platform"):remove()`), defs.NewStage(tower())
	for _, d := range result.Definitions {
		edits, messages, err := result.RunHook(t.Context(), d.Name, stage)
		equal(t, []any{edits, len(messages), err}, []any{[]modeledit.Edit{{Node: 1, Remove: true}}, 0, nil})
	}
}
