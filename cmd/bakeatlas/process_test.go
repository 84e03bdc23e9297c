//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"image/color"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/safefile"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

const cachePath = "game/billboards.cache"

// twoStates is a game whose cache is old, and which a bake makes new.
type twoStates struct {
	workspace
	old, new []byte
	// bakeTime is how long that bake took.
	bakeTime time.Duration
}

func newTwoStates(t *testing.T) twoStates {
	g := twoStates{workspace: newWorkspace(t, files{
		"game/defs/a.lua": `for i = 1, 6 do def.object["m" .. i] = { model = i % 2 == 0 and "a.glb" or "b.glb", billboard = { size = 24 + i } } end`,
		"game/a.glb":      card(red()), "game/b.glb": card(green()),
	})}
	g.run(exitOK, "game")
	g.old = g.read(cachePath)
	g.write(files{"game/a.glb": card(blue())})
	began := time.Now()
	g.run(exitOK, "game")
	g.bakeTime, g.new = time.Since(began), g.read(cachePath)
	g.rewind()
	return g
}

func (g twoStates) rewind() { g.write(files{cachePath: string(g.old)}) }

func (g twoStates) leftovers() []string {
	found, err := filepath.Glob(g.path(cachePath) + ".*")
	must(g.t, err)
	return slices.DeleteFunc(found, func(name string) bool { return strings.HasSuffix(name, ".lock") })
}

func (g twoStates) wantCache(want []byte) {
	g.t.Helper()
	if !bytes.Equal(g.read(cachePath), want) {
		g.t.Fatal("the cache has other bytes than it should")
	}
	if left := g.leftovers(); len(left) > 0 {
		g.t.Fatalf("left behind: %q", left)
	}
}

func TestAKilledBakeLeavesTheOldCacheOrTheNewAndTheNextOneTidiesUp(t *testing.T) {
	kills, err := strconv.Atoi(cmp.Or(os.Getenv("BAKEATLAS_KILLS"), "25"))
	must(t, err)
	g, random := newTwoStates(t), rand.New(rand.NewPCG(1, 2))
	outcomes, window := map[string]int{}, float64(g.bakeTime)
	for killed := 0; killed < kills; {
		command := g.command("bakeatlas", "game")
		must(t, command.Start())
		time.Sleep(time.Duration(random.Float64() * window))
		_ = command.Process.Kill()
		// The window follows the machine's speed, so that the kills reach the end of a run.
		if command.Wait() == nil {
			window *= 0.8
		} else {
			window *= 1.03
			killed++
			switch found := g.read(cachePath); {
			case bytes.Equal(found, g.new):
				outcomes["new"]++
			case !bytes.Equal(found, g.old):
				t.Fatalf("kill %d left a cache that is neither the old nor the new one", killed)
			case len(g.leftovers()) > 0:
				outcomes["old, with a temporary file"]++
			default:
				outcomes["old"]++
			}
			g.run(exitOK, "game")
		}
		g.wantCache(g.new)
		g.rewind()
	}
	t.Log(outcomes)
}

func TestEightBakesAtOnceTakeTurnsAndAReaderSeesOnlyWholeFiles(t *testing.T) {
	g := newTwoStates(t)
	var bakes, reader sync.WaitGroup
	var done atomic.Bool
	reader.Go(func() {
		for !done.Load() {
			if found, err := os.ReadFile(g.path(cachePath)); !bytes.Equal(found, g.old) && !bytes.Equal(found, g.new) {
				t.Errorf("a reader saw %d other bytes, %v", len(found), err)
				return
			}
			time.Sleep(50 * time.Microsecond)
		}
	})
	var writers atomic.Int32
	for range 8 {
		bakes.Go(func() {
			said, err := g.command("bakeatlas", "game").CombinedOutput()
			if err != nil {
				t.Errorf("%v: %s", err, said)
			}
			if bytes.Contains(said, []byte("; wrote ")) {
				writers.Add(1)
			}
		})
	}
	bakes.Wait()
	done.Store(true)
	reader.Wait()
	g.wantCache(g.new)
	if writers.Load() != 1 {
		t.Errorf("%d bakes wrote the cache, though the first left nothing to do", writers.Load())
	}
}

func TestCtrlCEndsTheWaitForAnotherBake(t *testing.T) {
	g := newTwoStates(t)
	other, err := safefile.Lock(t.Context(), g.path(cachePath), safefile.Options{})
	must(t, err)
	defer other.Close()
	s := start(t, g.command("bakeatlas", "game"))
	s.await("(?i)waiting")
	s.interrupt(exitFailed)
	s.await("interrupted; the old cache is untouched")
	g.wantCache(g.old)
}

func TestCtrlCDuringABakeLeavesTheOldCacheAndNothingElse(t *testing.T) {
	g := newTwoStates(t)
	g.write(files{"game/defs/a.lua": `for i = 1, 5000 do def.object["m" .. i] = { model = "a.glb", billboard = { size = 256, yaw = i / 100 } } end`})
	s := start(t, g.command("bakeatlas", "game", "--json"))
	s.await(`"event":"progress"`)
	s.interrupt(exitFailed)
	s.await(`"level":"error","text":"interrupted`)
	g.wantCache(g.old)
}

func TestAWriteThatTheSystemRefusesLeavesTheOldCache(t *testing.T) {
	g := newTwoStates(t)
	said, err := g.command("sh", "-c", "ulimit -f 1 && exec bakeatlas game").CombinedOutput()
	if exitCodeOf(err) != int(exitFailed) || !bytes.Contains(said, []byte("cannot write "+cachePath+": file too large")) {
		t.Errorf("%v: %s", err, said)
	}
	g.wantCache(g.old)
}

func TestNoPathOrLinkInAModReadsOutside(t *testing.T) {
	textured := func(uri string) string {
		return model(cardNode("card", gltftest.Material{Unlit: true, TextureURI: uri}))
	}
	w := newWorkspace(t, files{
		"game/defs/a.lua": oneObject, "game/m.glb": card(green()),
		"outside/m.glb": card(red()), "outside/t.png": string(gltftest.PNG(1, color.NRGBA{R: 255, A: 255})), "outside/s.lua": `error("the outside ran")`,
	})
	must(t, os.Mkdir(w.path("mod"), 0o777))
	for name, target := range map[string]string{"mod/out": "../outside", "mod/link.glb": w.path("outside/m.glb"), "mod/game.glb": "../game/m.glb"} {
		must(t, os.Symlink(target, w.path(name)))
	}
	refused := map[string]string{
		"up": "../outside/m.glb", "res": "res://../outside/m.glb", "absolute": w.path("outside/m.glb"),
		"folder": "out/m.glb", "link": "link.glb", "texture": "linked-texture.glb",
	}
	uris := []string{"../outside/t.png", "%2e%2e/outside/t.png", w.path("outside/t.png"), "file://" + w.path("outside/t.png")}
	lua := `def.object.inside = { model = "game.glb" }
for _, name in ipairs { "out.s", "out/s", "../outside/s" } do
  local _, why = pcall(require, name)
  assert(not tostring(why):find("the outside ran"), why)
end
`
	for id, path := range refused {
		lua += fmt.Sprintf("def.object.%s = { model = %q }\n", id, path)
	}
	for i, uri := range uris {
		w.write(files{fmt.Sprintf("mod/%d.glb", i): textured(uri)})
		lua += fmt.Sprintf("def.object.uri%d = { model = '%[1]d.glb' }\n", i)
	}
	w.write(files{"mod/defs/a.lua": lua, "mod/linked-texture.glb": textured("out/t.png")})
	said := w.run(exitIncomplete, "game", "--mod", "mod", "--json")
	if want := `"failed":["object.` + strings.Join(slices.Sorted(maps.Keys(refused)), `","object.`) + `"]`; !strings.Contains(said, want) {
		t.Errorf("want %s in:\n%s", want, said)
	}
	w.wantPicture(cachePath, "object.inside", plainCard(green()))
	for i := range uris {
		w.wantPicture(cachePath, fmt.Sprintf("object.uri%d", i), plainCard(white()))
	}
}
