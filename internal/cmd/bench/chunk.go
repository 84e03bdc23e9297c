package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/bakeatlas/bakeatlas/internal/testing/checkout"
)

// chunkEdits times the addon's chunk in Godot.
func (b *bench) chunkEdits() error {
	const what, goal = "removing one of 2,000 objects from a chunk", 1.0 / 50
	engine, found := b.findGodot(what)
	if !found {
		return nil
	}
	project := filepath.Join(b.work, "chunk")
	if err := os.CopyFS(project, os.DirFS(filepath.Join(checkout.Root(), "testdata", "game"))); err != nil {
		return err
	}
	if _, err := outputOf(b.program("bakeatlas"), project); err != nil {
		return err
	}
	if err := engine.prepare(project); err != nil {
		return err
	}
	microseconds, err := engine.measure(project, "gl_compatibility", "chunk.gd", []string{"build", "removal", "zoom"}, b.runs)
	if err != nil {
		return err
	}
	row := func(what, name string, goal float64) {
		ratio := microseconds[name] / microseconds["build"]
		against := fmt.Sprintf("building it: %.0f µs", microseconds["build"])
		b.row(what, fmt.Sprintf("%.0f µs", microseconds[name]), against, fmt.Sprintf("%.2g×", ratio), verdict(ratio, goal, "×"))
	}
	row(what, "removal", goal)
	row("a new distance_scale for that chunk", "zoom", noGoal)
	return nil
}
