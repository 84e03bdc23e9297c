//go:build integration

package glb_test

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"github.com/bakeatlas/bakeatlas/glb"
)

// corpus reads a folder of real models into memory, and lists the models.
func corpus(tb testing.TB, folder string) (all files, models []string) {
	tb.Helper()
	root := "../../shared/corpus/" + folder
	if _, err := os.Stat(root); err != nil {
		tb.Skip("the shared corpus is not beside this checkout")
	}
	all = files{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if ext := path.Ext(name); ext == ".glb" || ext == ".gltf" {
			models = append(models, name)
		}
		data, err := os.ReadFile(path.Join(root, name))
		all[name] = data
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return all, models
}

func TestEveryRealModelLoads(t *testing.T) {
	for _, folder := range []string{"game", "features"} {
		all, models := corpus(t, folder)
		for _, name := range models {
			for _, imported := range []bool{false, true} {
				model, err := glb.Load(all, name, glb.Options{Imported: imported})
				if err != nil {
					t.Errorf("%s: %v", name, err)
					continue
				}
				if len(model.Warnings) > 0 && imported {
					t.Logf("%s: %q", name, model.Warnings)
				}
			}
		}
	}
}

func BenchmarkLoadCorpus(b *testing.B) {
	all, models := corpus(b, "game")
	b.ReportAllocs()
	for b.Loop() {
		for _, name := range models {
			if _, err := glb.Load(all, name, glb.Options{Imported: true}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
