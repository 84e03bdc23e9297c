package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
)

// randomEdits bakes after each edit, and compares the pages that this leaves with a clean bake's.
func (b *bench) randomEdits() error {
	const goal = 1.3
	g, err := b.newGame("edits", 1)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	definitions := plainDefinitions(g.models, "")
	if _, err := b.runOnce(b.cold(g)); err != nil {
		return err
	}
	for edit := range b.edits {
		definitions = editOne(random, definitions, g.models, fmt.Sprint("added", edit))
		if err := g.define(definitions); err != nil {
			return err
		}
		if _, err := b.runOnce(b.bake(g)); err != nil {
			return err
		}
	}
	edited, err := megapixelsOf(g.cache)
	if err != nil {
		return err
	}
	if _, err := b.runOnce(b.cold(g)); err != nil {
		return err
	}
	clean, err := megapixelsOf(g.cache)
	if err != nil {
		return err
	}
	b.row(fmt.Sprintf("pages after %d random edits", b.edits), fmt.Sprintf("%.2f megapixels", edited),
		fmt.Sprintf("a clean bake's: %.2f megapixels", clean), fmt.Sprintf("%.3g×", edited/clean), verdict(edited/clean, goal, "×"))
	return nil
}

// editOne adds a definition, deletes one, or gives one another size or model.
func editOne(random *rand.Rand, definitions []definition, models []string, newID string) []definition {
	const leastSize, greatestSize = spriteSize / 4, 2 * spriteSize
	model := models[random.IntN(len(models))]
	size := fmt.Sprint("size = ", leastSize+random.IntN(greatestSize-leastSize+1))
	chosen := random.IntN(len(definitions))
	switch kind := random.IntN(4); {
	case kind == 0:
		return append(definitions, definition{newID, model, size})
	case kind == 1 && len(definitions) > 1:
		return slices.Delete(definitions, chosen, chosen+1)
	case kind == 2:
		definitions[chosen].model = model
	default:
		definitions[chosen].fields = size
	}
	return definitions
}

func megapixelsOf(path string) (float64, error) {
	c, err := cache.Open(path)
	if err != nil {
		return 0, err
	}
	pixels := 0
	for _, page := range c.Manifest.Pages {
		pixels += page.Width * page.Height
	}
	return float64(pixels) / 1e6, nil
}
