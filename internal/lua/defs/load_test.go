package defs_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
)

func loadError(t *testing.T, in defs.Input) *defs.Error {
	t.Helper()
	_, err := defs.Load(t.Context(), in)
	fault, ok := errors.AsType[*defs.Error](err)
	if !ok {
		t.Fatalf("got %v, want a fault of the game", err)
	}
	return fault
}

// onDisk writes a folder, and opens it as a bake does.
func onDisk(t *testing.T, f folder) (*gamefs.FS, string) {
	t.Helper()
	location := t.TempDir()
	if err := os.CopyFS(location, f.fs()); err != nil {
		t.Fatal(err)
	}
	group := gamefs.NewGroup()
	t.Cleanup(group.Close)
	opened, err := group.Open(location)
	if err != nil {
		t.Fatal(err)
	}
	return opened, location
}

func TestFilesRunInTheGamesOrderAndNoneTwice(t *testing.T) {
	note := func(name string) string { return fmt.Sprintf(`order = order .. %q `, name) }
	game := folder{
		"bakeatlas.lua":       `order = "" return { defs = { "core/z.lua", "packs/*/init.lua", "core", "**/late_?.lua", "." }, modDefs = "lua" }`,
		"core/z.lua":          note("z") + `require "core.b"`,
		"core/a.lua":          note("a"),
		"core/a/deep.LUA":     note("d"),
		"core/b.lua":          note("b"),
		"packs/p/init.lua":    note("p"),
		"packs/p/q/init.lua":  note("q"),
		"x/y/late_1.lua":      note("l"),
		"core/._a.lua":        "\x00\x05\x16\x07",
		"bakeatlas.d.lua":     "def = {}",
		"core/a.lua~":         "broken (",
		"core/.#a.lua":        "broken (",
		"__MACOSX/core/a.lua": "broken (",
	}
	result := loadQuietly(t, game, folder{"lua/m.lua": `def.object[order] = { model = "m.glb" }`, "defs/no.lua": "broken ("})
	equal(t, models(result), "object.zbpadlq=mod://one/m.glb")
}

func TestAPathBelongsToWhoeverSetIt(t *testing.T) {
	result := loadQuietly(t,
		script(`function plant(id, model) def.object[id] = { model = model } end
			for _, id in ipairs { "same", "edited", "gone", "raw" } do plant(id, "m.glb") end`),
		script(`def.object.same.model = "m.glb"
			def.object.edited.billboard = { size = 32 }
			def.object.gone = nil
			rawset(def.object.raw, "model", "m.glb")
			plant("helper", "m.glb")
			plant("base", "m.glb")`),
		script(`def.object.heir = setmetatable({}, { __index = def.object.base })
			def.object.computed = setmetatable({}, { __index = function(_, key) return assert(key == "model") and "m.glb" end })
			def.object.named = { model = "mod://one/m.glb" }
			def.object.own = { model = [[.\x//../m.glb]] }
			def.object.res = { model = [[RES:\\a\m.glb]] }`))
	equal(t, models(result), "object.base=mod://one/m.glb object.computed=mod://two/m.glb object.edited=m.glb object.heir=mod://one/m.glb "+
		"object.helper=mod://one/m.glb object.named=mod://one/m.glb object.own=mod://two/m.glb object.raw=mod://one/m.glb "+
		"object.res=res://a/m.glb object.same=mod://one/m.glb")
	helper := result.Definitions[4]
	equal(t, fmt.Sprint(helper.File, ":", helper.Line), "mod://one/defs/a.lua:5")
}

func TestAFailedModIsAsIfItWereNotThere(t *testing.T) {
	result := load(t,
		script(`shared = { name = "game" }; def.object.a = { model = "a.glb" }; function check(x) assert(x, "refused") end`),
		script("shared.name = 'spoilt'; string.rep = nil; def.object.a = nil; def.object.b = { model = 'b.glb' }\ncheck(false)"),
		script(`def.object[shared.name:rep(2)] = { model = "c.glb" }`),
		script("\n\nif then"))
	equal(t, models(result), "object.a=a.glb object.gamegame=mod://two/c.glb")
	equal(t, result.FailedMods, map[string]bool{"one": false, "three": false})
	contains(t, lines(result.Messages), `error mod://one/defs/a.lua:2: defs/a.lua:1: refused (the mod "one" is left out)`,
		"error mod://three/defs/a.lua:3: ")
}

func TestErrorsInTheGameSayWhereAndHowToGoOn(t *testing.T) {
	for source, want := range map[string]string{
		`registerTree("palm")`: "attempt to call global 'registerTree' (a nil value); if it is the game's, give it a stand-in in bakeatlas.lua: function registerTree() end",
		`entity.spawn("palm")`: "stand-in in bakeatlas.lua: entity = {",
		`x = TILE * 2`:         "stand-in in bakeatlas.lua: TILE = ",
		`g = {} g.spawn()`:     "stand-in in bakeatlas.lua, in its table: spawn = function() end",
		`defs.object.a = {}`:   `(did you mean "def"?)`,
		`io.open("x")`:         "definitions have no io",
		`require "game.sound"`: `looked for "game/sound.lua", "game/sound/init.lua"; if it is the game's, give it a stand-in in bakeatlas.lua: package.loaded["game.sound"] = {}`,
		`require "defs.a"`:     "defs/a.lua is required in a loop",
		`error({ code = 1 })`:  "error() was called with a table value",
		`def.object.palm = {} def.object.plam.model = ""`: `(did you mean "palm"?)`,
	} {
		fault := loadError(t, input(script("\n"+source)))
		contains(t, fault.Error(), "defs/a.lua:2: ", want)
		equal(t, fault.Temporary, false)
	}
}

func TestAFolderWithoutDefinitionsSaysWhereItLooked(t *testing.T) {
	contains(t, loadError(t, input(folder{"a.lua": ""})).Error(), `no definition file: looked for Lua in "defs"`)
	contains(t, loadError(t, input(folder{"bakeatlas.lua": `return { defs = { "x", "y/*.lua" } }`})).Error(), `"x", "y/*.lua"`)
	equal(t, defs.HasLua(folder{"a.lua": "", "defs/readme.txt": ""}.fs()), false)
	equal(t, defs.HasLua(folder{"defs/x/a.lua": ""}.fs()), true)
	equal(t, defs.HasLua(folder{"bakeatlas.lua": ""}.fs()), true)
}

func TestLuaThatIsNotRunGetsAWarning(t *testing.T) {
	result := load(t, folder{"bakeatlas.lua": `return { defs = { "defs", "trees.lua" } }`, "defs/a.lua": "", "defs/b.lua.txt": ""},
		folder{"unzipped/defs/a.lua": ""}, folder{"music.ogg": ""})
	equal(t, lines(result.Messages), `warning bakeatlas.lua:1: defs: no Lua file is at "trees.lua"
warning defs/b.lua.txt: this file is not run: take .txt off its name, which Windows may hide
warning mod://one/unzipped/defs/a.lua: this file is not run: a mod's definitions belong in "defs", "trees.lua"`)
}

func TestAnIDDefinedTwiceInOneModNamesBothPlaces(t *testing.T) {
	const define = `def.object.a = { model = "m.glb" }`
	result := load(t, script(define), folder{"defs/a.lua": define, "defs/b.lua": "\n" + define})
	equal(t, lines(result.Messages),
		"warning mod://one/defs/b.lua:2: object.a: defined twice: this one, at mod://one/defs/b.lua:2, replaces the one at mod://one/defs/a.lua:1")
	loadQuietly(t, script(define), script(define+"; def.object.a = def.object.a; def.object.a = nil; "+define))
}

func TestRequireFindsTheCallersOwnFileFirst(t *testing.T) {
	const use = `def.object[require "util" .. require "lib.common" .. require "sound".kind] = { model = "m.glb" }`
	result := loadQuietly(t,
		folder{
			"bakeatlas.lua": `package.preload.sound = function() return { kind = "S" } end`, "defs/a.lua": use,
			"util.lua": `return "G"`, "lib/common/init.lua": `runs = (runs or 0) + 1; return runs`,
		},
		folder{"defs/a.lua": use, "util.lua": `return "A"`, "api.lua": `def.object.api = { model = "m.glb" }`},
		folder{"defs/a.lua": use + `; require "api"; assert(dofile "res://util.lua" == "G")`, "util.lua": `return "B"`})
	equal(t, models(result), "object.A1S=mod://one/m.glb object.B1S=mod://two/m.glb object.G1S=m.glb object.api=mod://one/m.glb")
}

func TestRequireReadsNothingOutside(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "secret.lua")
	if err := os.WriteFile(outside, []byte(`leaked = true`), 0o600); err != nil {
		t.Fatal(err)
	}
	up := "../" + filepath.Base(filepath.Dir(outside)) + "/secret"
	game, location := onDisk(t, script(fmt.Sprintf(`
		for _, name in ipairs { %q, %q, %q, "link" } do
			for _, spelling in ipairs { name, name .. ".lua", "res://" .. name, (name:gsub("/", "\\")) } do
				assert(not pcall(require, spelling) and not pcall(dofile, spelling))
			end
		end
		package.path = %q
		assert(not pcall(require, "secret") and not leaked)`,
		up, "defs/../"+up, strings.TrimSuffix(outside, ".lua"), filepath.Dir(outside)+"/?.lua;"+strings.TrimSuffix(up, "secret")+"?.lua")))
	if err := os.Symlink(outside, filepath.Join(location, "link.lua")); err != nil {
		t.Log("no link is tried:", err)
	}
	loadInput(t, defs.Input{Game: game})
}

func TestLetterCaseDoesNotMakeAFileRunTwice(t *testing.T) {
	game, _ := onDisk(t, folder{
		"BakeAtlas.LUA":  `return { defs = { [[DEFS\*.lua]] } }`,
		"Defs/A.lua":     `require "defs.TREES"`,
		"Defs/Trees.LUA": `assert(not def.object.a); def.object.a = { model = "m.glb" }`,
	})
	equal(t, models(loadInput(t, defs.Input{Game: game})), "object.a=m.glb")
}

// locked is a folder with a file that another program has open.
type locked struct {
	fs.FS
	name string
}

func (l locked) Open(name string) (fs.File, error) {
	file, err := l.FS.Open(name)
	if name == l.name {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return file, err
}

func TestALockedFileIsATemporaryFaultThatPcallCannotHide(t *testing.T) {
	files := folder{"defs/a.lua": `pcall(require, "lib")`, "lib.lua": ""}
	for _, name := range []string{"defs", "defs/a.lua", "lib.lua"} {
		fault := loadError(t, defs.Input{Game: locked{files.fs(), name}})
		equal(t, fault.Temporary, true)
		equal(t, fault.Error(), name+": cannot be read: permission denied")

		result := loadInput(t, defs.Input{Game: script("").fs(), Mods: []defs.Mod{{Name: "m", FS: locked{files.fs(), name}}}})
		equal(t, result.FailedMods, map[string]bool{"m": true})
	}
}

func TestFilesAsEditorsSaveThemGiveTheSameDefinitions(t *testing.T) {
	const clean = "-- “Bäume”\ndef.object[ [[\nbäum€]] ] = {\n  model = \"res://é.glb\",\n}\n"
	want := loadQuietly(t, script(clean)).Definitions
	equal(t, want[0].Name, "object.bäum€")
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			saved, err := e.NewEncoder().String(strings.ReplaceAll(clean, "\n", newline))
			if err != nil {
				t.Fatal(err)
			}
			equal(t, loadQuietly(t, script(saved)).Definitions, want)
		}
	}
	equal(t, loadQuietly(t, script(strings.ReplaceAll("#!lua "+clean, " = ", "\u00a0= "))).Definitions, want)
}

func TestALegacyCodePageIsRefusedOnlyInAPathOrAnID(t *testing.T) {
	for _, page := range []*charmap.Charmap{charmap.Windows1251, charmap.KOI8R} {
		saved, _ := page.NewEncoder().String(`-- дуб
			def.object.oak = { title = "дуб", model = "oak.glb" }
			def.item["дуб"] = { price = 3 }
			def.object.path = { model = "дуб.glb" }
			def.object["дуб"] = { model = "oak.glb" }`)
		result := load(t, script(saved))
		for _, d := range result.Definitions {
			equal(t, d.Failed, d.Name != "object.oak")
		}
		equal(t, len(result.Definitions), 3)
		equal(t, len(result.Messages), 2)
		for _, message := range result.Messages {
			contains(t, message.Text, "save the file as UTF-8")
		}
	}
}

func TestAFileThatCannotBeReadAsTextIsAskedForAsUTF8(t *testing.T) {
	for _, e := range []encoding.Encoding{
		charmap.Windows1252, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		saved, _ := e.NewEncoder().String("-- trees\ndef.object.bäume = {}")
		contains(t, lines(load(t, script(""), script(saved)).Messages), "save the file as UTF-8")
	}
}

func TestAPathWithSingleBackslashesIsReadAsMeantWithAWarning(t *testing.T) {
	result := load(t, script(`def.object.a = { model = "models\tree\palm.GLB" }
		def.object.b = { model = "res://new\bush.glb" }
		def.object.c = { model = "caf\195\169\\x.glb" }`))
	equal(t, models(result), "object.a=models/tree/palm.GLB object.b=res://new/bush.glb object.c=café/x.glb")
	equal(t, len(result.Messages), 2)
	contains(t, lines(result.Messages), `warning defs/a.lua:1: "models\tree\palm.GLB" is read as a path`)
}

func TestTooManyDefinitionsFailTheModThatBroughtThem(t *testing.T) {
	result := load(t, script(`def.object.a = { model = "m.glb" }`),
		script(`local many = {} for i = 1, 1000 do many[i] = {} end for i = 1, 100 do def["t" .. i] = many end`))
	equal(t, models(result), "object.a=m.glb")
	contains(t, lines(result.Messages), "error mod://one/: there are more definitions than the limit of 100000")
}

func TestALimitThatIsReachedWhileCompilingNamesTheFile(t *testing.T) {
	fault := loadError(t, input(folder{
		"defs/a.lua": `kept = {} for i = 1, 20 do kept[i] = ("x"):rep(16e6) end`,
		"defs/b.lua": "x = {" + strings.Repeat("a,", 500_000) + "}",
	}))
	equal(t, fault.Error(), "defs/b.lua: Lua ran into its memory limit of 320 MiB")
}

func TestCancellingIsNoFaultOfAMod(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := defs.Load(ctx, input(script(""), script("while true do end")))
	equal(t, err, context.Canceled)
}
