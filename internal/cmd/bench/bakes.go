package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

func (b *bench) againstEngine() {
	if b.engine == "" {
		b.row("cold bake", "", "Godot: not run without -engine", "")
		return
	}
	costs := b.measure(b.cold(b.base), job{command: []string{b.engine, b.models, "load-only"}},
		job{command: []string{b.engine, b.models, filepath.Join(b.work, "engine.png"), strconv.Itoa(spriteSize)}})
	b.ratioRow("cold bake", costs[0], "Godot loading the models", costs[1])
	b.ratioRow("cold bake", costs[0], "Godot baking them", costs[2])
}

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
	against, peer := "Godot loading the models", job{command: []string{b.engine, b.models, "load-only"}}
	if b.engine == "" {
		against, peer = "one view", b.cold(b.base)
	}
	for _, quality := range []string{"medium", "high"} {
		g, what := b.newGame(quality, 1).defineAsTrees(quality), fmt.Sprintf("quality = %q: ", quality)
		b.compare(what+"cold bake", b.cold(g), against, peer)
		b.row(what+"the cache file", fmt.Sprintf("%.1f MiB", float64(abort.Must(os.Stat(g.cache)).Size())/bytesPerMiB), "", "")
		b.compare(what+"nothing changed", b.unchanged(g), "reading and hashing its files", b.hashing(g))
	}
}
