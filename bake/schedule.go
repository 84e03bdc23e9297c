package bake

import (
	"cmp"
	"context"
	"path"
	"slices"
)

const (
	// workingFileBytes bounds, by the size of their files, the models that are worked on at once. A
	// larger one is worked on alone, and all cores help with it.
	workingFileBytes = 64 << 20
	// drawingBytes bounds the textures and sprites of the models that are drawn at once, in the same way.
	drawingBytes = 256 << 20
	// modelsPerCore lets a core start other models while some wait for a texture that is being decoded.
	modelsPerCore = 4
)

// eachModel streams models through the cores within the memory budget.
func (r *run) eachModel(ctx context.Context, models []*model, work func(*model) error) error {
	for _, m := range models {
		if m.fileBytes == 0 {
			m.fileBytes = r.files.size(m.name)
		}
	}
	orderForWork(models)
	sizes := make([]float64, len(models))
	for i, m := range models {
		sizes[i] = float64(m.fileBytes)
	}
	leastShare := 1 / float64(modelsPerCore*r.cores.count)
	return r.cores.stream(ctx, len(models),
		func(i int) float64 { return max(sizes[i]/workingFileBytes, leastShare) },
		func(i int) error { return work(models[i]) })
}

// orderForWork keeps each folder's models together, because they share textures, and otherwise puts
// large ones first, so that no core is left alone with one at the end.
func orderForWork(models []*model) {
	folders := make(map[*model]string, len(models))
	largest := map[string]int64{}
	for _, m := range models {
		folder := path.Dir(m.name)
		folders[m], largest[folder] = folder, max(largest[folder], m.fileBytes)
	}
	slices.SortStableFunc(models, func(a, b *model) int {
		return cmp.Or(cmp.Compare(largest[folders[b]], largest[folders[a]]),
			cmp.Compare(folders[a], folders[b]), cmp.Compare(b.fileBytes, a.fileBytes))
	})
}

// bytesToDraw estimates the memory for a loaded model's textures and the largest of these pictures.
func (m *model) bytesToDraw(pictures []*picture) int64 {
	// Each map is held as drawn, cropped, and with its gutter and mip levels.
	const copies, relitMaps = 3, 5
	var largest int64
	for _, p := range pictures {
		pixels := int64(p.recipe.Size) * int64(p.recipe.Size) * int64(len(p.recipe.views(0)))
		if p.recipe.Relit {
			pixels *= relitMaps
		}
		largest = max(largest, copies*pixels)
	}
	return (m.texturePixels + largest) * bytesPerPixel
}
