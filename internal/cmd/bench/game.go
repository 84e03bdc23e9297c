package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/phase/plan"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
	"github.com/bakeatlas/bakeatlas/raster"
)

// spriteSize is the longer side of a billboard, in pixels, unless a section says otherwise.
const spriteSize = 128

type game struct {
	folder, cache string
	// models are slash-separated paths in folder.
	models []string
}

func (b *bench) emptyGame(name string) *game {
	return &game{folder: filepath.Join(b.work, name), cache: filepath.Join(b.work, name+".cache")}
}

// newGame makes a game with one definition for each model in so many copies of the folder of models.
// Copies differ in the bytes of each file and image, so that they can share no work.
func (b *bench) newGame(name string, copies int) *game {
	g, source := b.emptyGame(name), os.DirFS(b.models)
	for number := range copies {
		abort.If(fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data := abort.Must(fs.ReadFile(source, name))
			if copies > 1 {
				data = marked(name, data, number)
			}
			name = fmt.Sprintf("models/%d/%s", number, name)
			if extension := strings.ToLower(path.Ext(name)); extension == ".glb" || extension == ".gltf" {
				g.models = append(g.models, name)
			}
			writeFile(filepath.Join(g.folder, name), data)
			return nil
		}))
	}
	if len(g.models) == 0 {
		abort.With(fmt.Errorf("%s has no .glb or .gltf file", b.models))
	}
	g.define(func(string) string { return fmt.Sprintf("billboard = { size = %d }", spriteSize) })
	return g
}

// define writes a definition for each model. fields gives the rest of each, in Lua.
func (g *game) define(fields func(model string) string) {
	var lua []byte
	for i, model := range g.models {
		lua = fmt.Appendf(lua, "def.object.object%d = { model = [==[res://%s]==], %s }\n", i, model, fields(model))
	}
	writeFile(filepath.Join(g.folder, "defs", "objects.lua"), lua)
}

// defineAsTrees scales each model to the size of a tree, since a quality's choice follows from the size.
func (g *game) defineAsTrees(quality string) *game {
	const metres = 7
	g.define(func(name string) string {
		bounds := abort.Must(raster.Bounds(abort.Must(glb.Load(os.DirFS(g.folder), name, glb.Options{}))))
		return fmt.Sprintf("spawn = { scaleRange = %g }, billboard = { quality = %q }", metres/plan.LongestSide(bounds), quality)
	})
	return g
}

// bake is a run on the cache as it is.
func (b *bench) bake(g *game) job {
	return job{command: []string{b.program("bakeatlas"), g.folder, "--cache", g.cache}}
}

// cold is a run without a cache.
func (b *bench) cold(g *game) job {
	j := b.bake(g)
	j.before, j.says = func() { abort.If(os.RemoveAll(g.cache)) }, " baked, 0 kept"
	return j
}

// unchanged is a run on a cache that is up to date.
func (b *bench) unchanged(g *game) job {
	j := b.bake(g)
	j.says = "\n0 baked"
	return j
}

// hashing is the least that a run with nothing to do has to do.
func (b *bench) hashing(g *game) job {
	return job{command: []string{b.program("probe"), "hash", g.folder}}
}

func writeFile(name string, data []byte) {
	abort.If(os.MkdirAll(filepath.Dir(name), 0o777))
	abort.If(os.WriteFile(name, data, 0o666))
}
