package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// forest times the addon's forest in Godot: its frames, planting it, flying over it, and opening a cache.
func (b *bench) forest() {
	if godot, err := exec.LookPath(cmp.Or(os.Getenv("GODOT"), "godot")); err != nil {
		b.row("a forest", "", "not run without Godot", "")
	} else {
		b.forestRows(b.measureInGodot(godot, b.bakeTrees()))
	}
}

// forestRows takes milliseconds and bytes.
func (b *bench) forestRows(figure func(name string) float64) {
	time := func(name string) string { return fmt.Sprintf("%.1f ms", figure(name)) }
	compare := func(what, ours, against, theirs string) {
		ratio := figure(ours) / figure(theirs)
		b.row(what, time(ours), against+": "+time(theirs), fmt.Sprintf("%.3g×", ratio))
	}
	for _, quality := range []string{"low", "medium"} {
		for _, view := range []struct{ name, from string }{{"-ground", "the ground"}, {"-hill", "a hill"}} {
			what := fmt.Sprintf("%d trees at %q, from %s", b.trees, quality, view.from)
			compare(what, quality+view.name, "plain quads", "plain"+view.name)
			compare("", quality+view.name, "models", "models"+view.name)
		}
	}
	what := fmt.Sprintf("%d objects: ", b.objects)
	b.row(what+"planting, until settled", time("planting"), "of that in add: "+time("add"), "")
	b.row(what+"longest frame until then", time("longest-planting"), fmt.Sprintf("of %.0f frames", figure("planting-frames")), "")
	b.row(what+"memory", fmt.Sprintf("%.0f MiB", figure("memory")/bytesPerMiB), "", "")
	b.row(what+"longest frame of a flight", time("longest-flight"), "the mean: "+time("mean-flight"), "")
	what = fmt.Sprintf("%.0f nodes below a forest: ", figure("nodes"))
	b.row(what+"until settled", time("placing"), "instantiating them: "+time("instantiating"),
		fmt.Sprintf("%.3g×", figure("placing")/figure("instantiating")))
	b.row(what+"a frame after that", time("placed-frame"), "", "")
	b.row(fmt.Sprintf(`opening a "medium" cache of %d models`, len(b.base.models)), time("open"),
		"longest frame until loaded: "+time("longest-loading"), "")
}

// bakeTrees makes the folder that forest.gd reads: all.cache with every model at "medium", the files of a
// few trees, their low.cache and medium.cache, and the first of those exported to plain/.
func (b *bench) bakeTrees() (folder string) {
	all, trees := b.newGame("forest-all", 1), b.emptyGame("forest")
	trees.models = chooseTrees(all.models)
	bakeAs := func(g *game, quality, name string) {
		g.cache = filepath.Join(trees.folder, name+".cache")
		b.runOnce(b.cold(g.defineAsTrees(quality)))
	}
	bakeAs(all, "medium", "all")
	copySources(all, trees)
	bakeAs(trees, "medium", "medium")
	bakeAs(trees, "low", "low")
	outputOf(b.program("bakeatlas"), "export", trees.cache, "--to", filepath.Join(trees.folder, "plain"))
	return trees.folder
}

// chooseTrees takes an even sample of the models that are named like living trees, or of all if none is.
func chooseTrees(models []string) []string {
	const mostKinds = 8 // the length of the arrays in plain.gdshader
	tree, leafless := regexp.MustCompile(`(?i)tree|pine|willow`), regexp.MustCompile(`(?i)stump|dead`)
	trees := slices.DeleteFunc(slices.Clone(models), func(name string) bool {
		return !tree.MatchString(path.Base(name)) || leafless.MatchString(path.Base(name))
	})
	if len(trees) == 0 {
		trees = models
	}
	chosen := make([]string, min(mostKinds, len(trees)))
	for i := range chosen {
		chosen[i] = trees[i*len(trees)/len(chosen)]
	}
	return chosen
}

// copySources gives a game the files of its models from a baked one, so that Godot need not import the rest.
func copySources(from, to *game) {
	for _, entry := range abort.Must(cache.Open(from.cache)).Manifest.Billboards {
		for source, sum := range entry.Sources {
			if sum != "missing" && slices.Contains(to.models, strings.TrimPrefix(entry.Model, "res://")) {
				name := strings.TrimPrefix(source, "res://")
				writeFile(filepath.Join(to.folder, name), abort.Must(os.ReadFile(filepath.Join(from.folder, name))))
			}
		}
	}
}
