package survey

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
	// modelsPerCore lets a core start other models while some wait for a texture that is being decoded.
	modelsPerCore = 4
)

// Each streams the wanted models through the cores, as many at a time as may be loaded. It keeps each
// folder's models together, because they share textures, and otherwise starts large ones first, so
// that no core is left alone with one at the end.
func (s *Surveyor) Each(ctx context.Context, models []Model, wanted func(i int) bool, work func(i int) error) error {
	type task struct {
		model  int
		folder string
		bytes  int64
	}
	var tasks []task
	largest := map[string]int64{}
	for i, m := range models {
		if wanted(i) {
			t := task{i, path.Dir(m.Name), s.files.Size(cmp.Or(m.Snapshot, m.Name))}
			for _, source := range m.Record.Sources[min(1, len(m.Record.Sources)):] {
				t.bytes += s.files.Size(source.Name)
			}
			tasks, largest[t.folder] = append(tasks, t), max(largest[t.folder], t.bytes)
		}
	}
	slices.SortStableFunc(tasks, func(a, b task) int {
		return cmp.Or(cmp.Compare(largest[b.folder], largest[a.folder]), cmp.Compare(a.folder, b.folder), cmp.Compare(b.bytes, a.bytes))
	})
	leastShare := 1 / float64(modelsPerCore*s.input.Cores.Count())
	return s.input.Cores.Stream(ctx, len(tasks),
		func(i int) float64 { return max(float64(tasks[i].bytes)/workingFileBytes, leastShare) },
		func(i int) error { return work(tasks[i].model) })
}
