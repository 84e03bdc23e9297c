package preview

import (
	"cmp"
	"io/fs"
	"path"

	"github.com/bakeatlas/bakeatlas/godot"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
)

// shaders is what the page needs to draw billboards with the addon's own code.
type shaders struct {
	// Files has the addon's shader code by file name, and the page's stand-in for the engine around it.
	Files map[string]string `json:"files"`
	// Lobes is a square table of brdf.DFG's two results, the whole first, by N·V across and roughness down.
	Lobes []float32 `json:"lobes"`
}

func readShaders() (shaders, error) {
	// relight.gdshaderinc expects a table of this size.
	const side = 12
	s := shaders{Files: map[string]string{}}
	for i := range side * side {
		fresnel, whole := brdf.DFG(float32(i/side)/(side-1), float32(i%side)/(side-1))
		s.Lobes = append(s.Lobes, whole, fresnel)
	}
	add := func(files fs.FS) error {
		return fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
			if kind := path.Ext(name); err == nil && (kind == ".gdshaderinc" || kind == ".glsl") {
				s.Files[path.Base(name)], err = join(files, name)
			}
			return err
		})
	}
	return s, cmp.Or(add(godot.Shaders), add(web))
}
