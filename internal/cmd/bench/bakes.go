package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

func (b *bench) largeGame() {
	g, saves := b.newGame("large", b.copies), 0
	defer os.RemoveAll(g.folder)
	oneChanged := b.bake(g)
	oneChanged.says = "\n1 baked"
	oneChanged.before = func() {
		saves++
		name := filepath.Join(g.folder, g.models[saves*(len(g.models)-1)/b.runs])
		writeFile(name, marked(name, abort.Must(os.ReadFile(name)), b.copies+saves))
	}
	costs := b.measure(b.cold(b.base), b.cold(g), b.unchanged(g), b.hashing(g), oneChanged)
	base, cold, unchanged, hashing, changed := costs[0], costs[1], costs[2], costs[3], costs[4]
	what := fmt.Sprintf("%d models: ", len(g.models))
	b.ratioRow(what+"cold bake", cold, fmt.Sprintf("%d models", len(b.base.models)), base)
	b.ratioRow(what+"nothing changed", unchanged, "reading and hashing its files", hashing)
	b.ratioRow(what+"one model changed", changed, "its cold bake", cold)
}

func (b *bench) qualities() {
	for _, quality := range []string{"medium", "high"} {
		g, what := b.newGame(quality, 1).defineAsTrees(quality), fmt.Sprintf("quality = %q: ", quality)
		b.compare(what+"cold bake", b.cold(g), "one view", b.cold(b.base))
		b.row(what+"the cache file", fmt.Sprintf("%.1f MiB", float64(abort.Must(os.Stat(g.cache)).Size())/bytesPerMiB), "", "")
		b.compare(what+"nothing changed", b.unchanged(g), "reading and hashing its files", b.hashing(g))
	}
}
