//go:build integration

package glb_test

import (
	"io/fs"
	"os"
	"path"
	"testing"
	"testing/fstest"

	"github.com/bakeatlas/bakeatlas/glb"
)

// sharedFS hands out the same bytes to every reader, as the baker's file system does.
type sharedFS struct{ fstest.MapFS }

func (s sharedFS) ReadFile(name string) ([]byte, error) {
	if file, ok := s.MapFS[name]; ok {
		return file.Data, nil
	}
	return nil, fs.ErrNotExist
}

// corpus reads a folder of real models into memory, and lists the models.
func corpus(tb testing.TB, folder string) (files sharedFS, models []string) {
	tb.Helper()
	root := "../../shared/corpus/" + folder
	if _, err := os.Stat(root); err != nil {
		tb.Skip("the shared corpus is not beside this checkout")
	}
	files = sharedFS{fstest.MapFS{}}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if ext := path.Ext(name); ext == ".glb" || ext == ".gltf" {
			models = append(models, name)
		}
		data, err := os.ReadFile(path.Join(root, name))
		files.MapFS[name] = &fstest.MapFile{Data: data}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return files, models
}

func TestEveryRealModelLoads(t *testing.T) {
	for _, folder := range []string{"game", "features"} {
		files, models := corpus(t, folder)
		for _, name := range models {
			for _, imported := range []bool{false, true} {
				model, err := glb.Load(files, name, glb.Options{Imported: imported})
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
	files, models := corpus(b, "game")
	b.ReportAllocs()
	for b.Loop() {
		for _, name := range models {
			if _, err := glb.Load(files, name, glb.Options{Imported: true}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
