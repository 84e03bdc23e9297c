package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/bakeatlas/bakeatlas/internal/testing/sample"
)

func (b *bench) largeGame() error {
	const coldGoalPercent, memoryGoalMiB, unchangedGoal, oneChangedGoal = 110, 400, 1.5, 0.1
	g, err := b.newGame("large", b.copies)
	if err != nil {
		return err
	}
	saves := 0
	oneChanged := b.bake(g)
	oneChanged.says = "\n1 baked"
	oneChanged.before = func() error {
		saves++
		name := g.models[saves*(len(g.models)-1)/b.runs]
		data, err := os.ReadFile(filepath.Join(g.folder, name))
		if err != nil {
			return err
		}
		if data, err = marked(name, data, b.copies+saves); err != nil {
			return err
		}
		return writeFile(filepath.Join(g.folder, name), data)
	}
	costs, err := b.measure(b.cold(b.base), b.cold(g), b.unchanged(g), job{command: []string{b.program("probe"), "hash", g.folder}}, oneChanged)
	if err != nil {
		return err
	}
	base, cold, unchanged, hashing, changed := costs[0], costs[1], costs[2], costs[3], costs[4]
	what := fmt.Sprintf("%d models: ", len(g.models))
	b.ratioRow(what+"cold bake", cold, fmt.Sprintf("%d models", len(b.base.models)), base, float64(coldGoalPercent*b.copies)/100)
	peakMiB := float64(max(cold.peakBytes, unchanged.peakBytes, changed.peakBytes)) / bytesPerMiB
	b.row(what+"peak memory", fmt.Sprintf("%.0f MiB", peakMiB), "", "", verdict(peakMiB, memoryGoalMiB, " MiB"))
	b.ratioRow(what+"nothing changed", unchanged, "reading and hashing its files", hashing, unchangedGoal)
	b.ratioRow(what+"one model changed", changed, "its cold bake", cold, oneChangedGoal)
	return os.RemoveAll(g.folder)
}

func (b *bench) hugeModel() error {
	g := b.emptyGame("scan")
	model, err := sample.Scan(b.triangles, b.textureSide)
	if err != nil {
		return err
	}
	if err := writeFile(filepath.Join(g.folder, "scan.glb"), model); err != nil {
		return err
	}
	if err := g.define(plainDefinitions([]string{"scan.glb"}, "")); err != nil {
		return err
	}
	return b.compare(fmt.Sprintf("%d triangles, two %d-pixel textures", b.triangles, b.textureSide), b.cold(g),
		"--jobs 1", b.cold(g, "--jobs", "1"), noGoal)
}

// manyDefinitions writes each one out, in one file. They share the models, and so their sprites.
func (b *bench) manyDefinitions() error {
	g, err := b.newGame("definitions", 1)
	if err != nil {
		return err
	}
	models := make([]string, b.definitions)
	for i := range models {
		models[i] = g.models[i%len(g.models)]
	}
	if err := g.define(plainDefinitions(models, "")); err != nil {
		return err
	}
	costs, err := b.measure(b.cold(g), b.unchanged(g))
	if err != nil {
		return err
	}
	what := fmt.Sprintf("%d definitions of %d models: ", b.definitions, len(g.models))
	b.row(what+"cold bake", costs[0].String(), "", "", "")
	b.row(what+"nothing changed", costs[1].String(), "", "", "")
	return nil
}

// manyViews takes an even sample of the models, as all of them would take minutes.
func (b *bench) manyViews() error {
	const mostModels, goal = 24, 40
	models := evenSample(b.base.models, mostModels)
	var jobs []job
	for i, fields := range []string{`views = "hemisphere", grid = 8`, "views = 1"} {
		g, err := b.newGame(fmt.Sprint("views", i), 1)
		if err != nil {
			return err
		}
		if err := g.define(plainDefinitions(models, fields)); err != nil {
			return err
		}
		jobs = append(jobs, b.cold(g))
	}
	return b.compare(fmt.Sprintf("%d models: 64 views", len(models)), jobs[0], "one view", jobs[1], goal)
}
