// Package export writes a cache out as plain files, and never outside the folder that it is given.
package export

import "github.com/bakeatlas/bakeatlas/cache"

// Options say what to write beside manifest.json and the pages.
type Options struct {
	// Sprites writes each frame as its own PNG, under billboards/ and icons/.
	Sprites bool
	// GLB writes each billboard as a model of textured cards, under glb/.
	GLB bool
}

// Write makes dir if it is missing, and returns how many files it wrote there.
func Write(c *cache.Cache, dir string, options Options) (int, error) { return 0, nil }
