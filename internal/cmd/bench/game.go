package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/testing/sample"
)

// spriteSize is the longer side of a billboard, in pixels, unless a section says otherwise.
const spriteSize = 128

type game struct {
	folder, cache string
	// models are slash-separated paths in folder.
	models []string
}

// definition is a model with the fields of its billboard, in Lua.
type definition struct{ id, model, fields string }

func generateModels(folder string, count int) error {
	for i := range count {
		model, err := sample.Variant(i)
		if err != nil {
			return err
		}
		if err := writeFile(filepath.Join(folder, fmt.Sprintf("model%d.glb", i)), model); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) emptyGame(name string) *game {
	return &game{folder: filepath.Join(b.work, name), cache: filepath.Join(b.work, name+".cache")}
}

// newGame makes a game with one definition for each model in so many copies of the folder of models.
// Copies differ in the bytes of each file and image, so that they can share no work.
func (b *bench) newGame(name string, copies int) (*game, error) {
	g := b.emptyGame(name)
	source := os.DirFS(b.models)
	for number := range copies {
		err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(source, name)
			if err == nil && copies > 1 {
				data, err = marked(name, data, number)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			name = fmt.Sprintf("models/%d/%s", number, name)
			if isModel(name) {
				g.models = append(g.models, name)
			}
			return writeFile(filepath.Join(g.folder, name), data)
		})
		if err != nil {
			return nil, err
		}
	}
	if len(g.models) == 0 {
		return nil, fmt.Errorf("%s has no .glb or .gltf file", b.models)
	}
	return g, g.define(plainDefinitions(g.models, ""))
}

func isModel(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".glb" || extension == ".gltf"
}

func evenSample(models []string, most int) []string {
	chosen := make([]string, min(most, len(models)))
	for i := range chosen {
		chosen[i] = models[i*len(models)/len(chosen)]
	}
	return chosen
}

// plainDefinitions has each model once, at spriteSize and with any more fields.
func plainDefinitions(models []string, more string) []definition {
	definitions := make([]definition, len(models))
	for i, model := range models {
		definitions[i] = definition{fmt.Sprint("object", i), model, fmt.Sprintf("size = %d, %s", spriteSize, more)}
	}
	return definitions
}

func (g *game) define(definitions []definition) error {
	var lua []byte
	for _, d := range definitions {
		lua = fmt.Appendf(lua, "def.object.%s = { model = [==[res://%s]==], billboard = { %s } }\n", d.id, d.model, d.fields)
	}
	return writeFile(filepath.Join(g.folder, "defs", "objects.lua"), lua)
}

// bake is a run on the cache as it is.
func (b *bench) bake(g *game, flags ...string) job {
	return job{command: append([]string{b.program("bakeatlas"), g.folder, "--cache", g.cache}, flags...)}
}

// cold is a run without a cache.
func (b *bench) cold(g *game, flags ...string) job {
	j := b.bake(g, flags...)
	j.before, j.says = func() error { return os.RemoveAll(g.cache) }, " baked, 0 kept"
	return j
}

// unchanged is a run on a cache that is up to date.
func (b *bench) unchanged(g *game) job {
	j := b.bake(g)
	j.says = "\n0 baked"
	return j
}

func writeFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o666)
}
