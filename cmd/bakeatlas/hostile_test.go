//go:build integration && linux

package main

import (
	"encoding/binary"
	"hash/crc32"
	"image/color"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

// promisedTime is counted in processor time, which a busy machine does not stretch.
const promisedTime = 10 * time.Second

// hostileMod is a mod that must fail by itself, and with a message that matches says.
type hostileMod struct {
	lua, model, says string
}

// bakeUnderCap bakes a small game and the mod on one core, in a process that cannot have over 1 GiB.
func (w workspace) bakeUnderCap(want exitCode, says string) {
	w.write(files{"game/defs/a.lua": oneObject, "game/m.glb": card(green())})
	command := w.command("sh", "-c", "ulimit -d 1048576 && ulimit -t 30 && exec bakeatlas game --mod mod")
	command.Env = append(os.Environ(), "GOMAXPROCS=1")
	said, err := command.CombinedOutput()
	if exitCodeOf(err) != int(want) || !regexp.MustCompile(says).Match(said) {
		w.t.Fatalf("%v, want exit code %d and %q:\n%.1500s", err, want, says, said)
	}
	took := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	if took > promisedTime {
		w.t.Errorf("it took %v", took)
	}
	first := regexp.MustCompile("(error|warning): .*").Find(said)
	w.t.Logf("%.1f s, %d MiB: %.200s", took.Seconds(), command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10, first)
	w.wantPicture(cachePath, "object.a", plainCard(green()))
}

func refuseEach(t *testing.T, mods map[string]hostileMod) {
	for name, mod := range mods {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newWorkspace(t, files{"mod/defs/b.lua": mod.lua, "mod/m.glb": mod.model}).bakeUnderCap(exitIncomplete, mod.says)
		})
	}
}

func TestHostileLuaCostsOnlyItsMod(t *testing.T) {
	mods := map[string]hostileMod{}
	for name, lua := range map[string]string{
		"a loop in pcall and a coroutine": `while true do pcall(coroutine.wrap(function() while true do end end)) end`,
		"a loop in a hook":                `def.object.b = { model = "m.glb", onBake = function() while true do end end }`,
		"recursion":                       `local function f() return 1 + f() end f()`,
		"recursion through coroutines":    `local function f() return 1 + coroutine.wrap(f)() end f()`,
		"string.rep":                      `x = ("x"):rep(2^31)`,
		"doubling a string":               `local s = "x" while true do s = s .. s end`,
		"many large strings":              `local t = {} for i = 1, 1e9 do t[i] = ("x"):rep(2^20) .. i end`,
		"many tables":                     `local t while true do t = { t, a = 1 } end`,
		"a pattern that backtracks":       `(("a"):rep(300)):find(".-.-.-.-.-.-.-b")`,
		"gsub that multiplies":            `local s = ("x"):rep(1e5) x = s:gsub(".", s)`,
		"deep nesting":                    "x = " + strings.Repeat("{", 1e6) + strings.Repeat("}", 1e6),
		"ten million definitions":         `for i = 1, 1e7 do def.object["o" .. i] = { model = "m.glb" } end`,
		"a huge sprite from every side":   `def.object.b = { model = "m.glb", billboard = { size = 2048, views = "sphere", grid = 16 } }`,
		"a size that is not a number":     `def.object.b = { model = "m.glb", billboard = { size = 0/0 } }`,
	} {
		mods[name] = hostileMod{lua: lua, model: card(red()), says: `error: .*(b\.lua|object\.b)`}
	}
	for name, fields := range map[string]string{
		"frames that many definitions share": `views = "sphere", grid = 32, size = 8`,
		"thousands of large sprites":         `size = 2000, yaw = i / 20`,
	} {
		lua := `for i = 1, 5000 do def.object[i] = { model = "m.glb", billboard = { ` + fields + ` } } end`
		mods[name] = hostileMod{lua: lua, model: card(red()), says: `error: mod://mod/: .*is left out`}
	}
	refuseEach(t, mods)
}

const modObject = `def.object.b = { model = "m.glb", billboard = { size = 512 } }`

// instanced draws the card's two triangles, repeated, at each of many nodes.
func instanced(material gltftest.Material, repeats, nodes int) string {
	node := cardNode("card", material)
	node.Mesh[0].Indices = slices.Repeat(node.Mesh[0].Indices, repeats)
	doc := gltftest.Document(node)
	for i := 1; i < nodes; i++ {
		doc.Nodes = append(doc.Nodes, &gltf.Node{Mesh: gltf.Index(0), Translation: [3]float64{0, 0, float64(i) / 1e4}})
		doc.Scenes[0].Nodes = append(doc.Scenes[0].Nodes, i)
	}
	return string(gltftest.Encode(doc))
}

func TestHostileModelsCostOnlyTheirDefinition(t *testing.T) {
	edited := func(edit func(*gltf.Document)) string { return editedCard(unlit(red()), edit) }
	notANumber := cardNode("card", unlit(red()))
	notANumber.Mesh[0].Positions[0][0] = 1.2345
	nan := strings.Replace(model(notANumber), string(binary.LittleEndian.AppendUint32(nil, math.Float32bits(1.2345))), "\x00\x00\xc0\x7f", 1)
	mods := map[string]hostileMod{}
	for name, model := range map[string]string{
		"a count past its buffer": edited(func(doc *gltf.Document) { doc.Accessors[0].Count = 1 << 30 }),
		"a count with no buffer": edited(func(doc *gltf.Document) {
			for _, accessor := range doc.Accessors {
				accessor.BufferView, accessor.Count = nil, 3<<28
			}
		}),
		"a cycle of nodes": edited(func(doc *gltf.Document) { doc.Nodes[0].Children = []int{0} }),
		"a chain of nodes": edited(func(doc *gltf.Document) {
			for i := range 50_000 {
				doc.Nodes[i].Children = []int{i + 1}
				doc.Nodes = append(doc.Nodes, &gltf.Node{})
			}
		}),
		"a million empty nodes":           `{"asset":{"version":"2.0"},"nodes":[{}` + strings.Repeat(",{}", 1e6) + `]}`,
		"a billion instanced triangles":   instanced(unlit(red()), 50_000, 10_000),
		"overdraw":                        instanced(unlit(red()), 100, 2_000),
		"overdraw of blended layers":      instanced(gltftest.Material{Color: [4]float64{1, 1, 1, 0.01}, Alpha: gltf.AlphaBlend}, 10, 2_000),
		"a position that is not a number": nan,
	} {
		mods[name] = hostileMod{lua: modObject, model: model, says: `error: .*object\.b: .*m\.glb`}
	}
	refuseEach(t, mods)
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	for _, name := range []string{"m.glb", "defs/b.lua"} {
		w := newWorkspace(t, files{"mod/defs/b.lua": modObject, "mod/m.glb": card(red())})
		must(t, os.Truncate(w.path("mod/"+name), 64<<30))
		w.bakeUnderCap(exitIncomplete, "error: .*"+name)
	}
}

func TestATextureThatClaimsGigapixelsIsNotDecoded(t *testing.T) {
	const header, headerEnd, side = 12, 29, 60_000
	bomb := gltftest.PNG(1, color.NRGBA{A: 1})
	binary.BigEndian.PutUint32(bomb[header+4:], side)
	binary.BigEndian.PutUint32(bomb[header+8:], side)
	binary.BigEndian.PutUint32(bomb[headerEnd:], crc32.ChecksumIEEE(bomb[header:headerEnd]))
	w := newWorkspace(t, files{"mod/defs/b.lua": modObject, "mod/m.glb": model(cardNode("card", gltftest.Material{Texture: bomb}))})
	w.bakeUnderCap(exitOK, "60000")
}
