package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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

func (b *bench) twoJobs() {
	b.compare("cold bake, --jobs 2", b.cold(b.base, "--jobs", "2"), "--jobs 1", b.cold(b.base, "--jobs", "1"))
}

func (b *bench) againstFauxgl() {
	b.compare("cold bake", b.cold(b.base), "--renderer fauxgl", b.cold(b.base, "--renderer", "fauxgl"))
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

// manyDefinitions writes each one out, in one file. They share the models, and so their sprites.
func (b *bench) manyDefinitions() {
	g := b.newGame("definitions", 1)
	g.define(b.definitions, atSpriteSize)
	costs := b.measure(b.cold(g), b.unchanged(g))
	what := fmt.Sprintf("%d definitions of %d models: ", b.definitions, len(g.models))
	b.row(what+"cold bake", costs[0].String(), "", "")
	b.row(what+"nothing changed", costs[1].String(), "", "")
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

// manyMods times a player's start with nothing to do, with some mods and with ten times as many.
func (b *bench) manyMods() {
	const factor = 10
	g := b.emptyGame("modded")
	defer os.RemoveAll(g.folder)
	g.define(0, atSpriteSize)
	flags := b.writeMods(filepath.Join(g.folder, "mods"), factor*b.mods)
	var jobs []job
	for _, count := range []int{b.mods, factor * b.mods} {
		g.cache = filepath.Join(b.work, fmt.Sprint("mods", count, ".cache"))
		j := b.bake(g, flags[:count]...)
		b.runOnce(j)
		j.says = fmt.Sprintf("\n0 baked, %d kept", count*modelsInAMod)
		jobs = append(jobs, j)
	}
	costs := b.measure(append(jobs, b.hashing(g))...)
	what := fmt.Sprintf("%d mods of %d models: nothing changed", factor*b.mods, modelsInAMod)
	b.ratioRow(what, costs[1], fmt.Sprintf("%d mods", b.mods), costs[0])
	b.ratioRow(what, costs[1], "reading and hashing their files", costs[2])
}

const modelsInAMod = 10

// writeMods deals out the .glb models, which need no other files, and returns a flag for each mod. Every
// copy has other bytes.
func (b *bench) writeMods(folder string, count int) (flags []string) {
	models := slices.DeleteFunc(slices.Clone(b.base.models), func(name string) bool { return !strings.EqualFold(path.Ext(name), ".glb") })
	if len(models) == 0 {
		abort.With(errors.New("the mods need a .glb file"))
	}
	for mod := range count {
		own, lua := filepath.Join(folder, fmt.Sprint("mod", mod)), []byte{}
		for i := range modelsInAMod {
			// A prime stride gives the first mods as fair a sample as all of them have.
			const stride = 7919
			number, name := mod*modelsInAMod+i, fmt.Sprintf("models/%d.glb", i)
			data := abort.Must(os.ReadFile(filepath.Join(b.base.folder, models[number*stride%len(models)])))
			writeFile(filepath.Join(own, name), marked(name, data, number))
			lua = fmt.Appendf(lua, "def.object.object%d = { model = %q, billboard = { size = %d } }\n", number, name, spriteSize)
		}
		writeFile(filepath.Join(own, "defs", "objects.lua"), lua)
		flags = append(flags, "--mod="+own)
	}
	return flags
}
