// Command bench builds bakeatlas, times it against its peers, whole process against whole process, and
// prints one table. Run it in the project's folder, on Linux or macOS, on a machine that does nothing else:
//
//	go run ./internal/cmd/bench -models FOLDER
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
	"github.com/bakeatlas/bakeatlas/internal/testing/sample"
)

type settings struct {
	models, renderer, only string
	generate, runs         int

	copies, trees, objects int
}

// bench is one run of the benchmark.
type bench struct {
	settings
	out io.Writer
	// work is the temporary folder that holds the programs and the games.
	work string
	// base is the game that has each model once.
	base *game
}

var sections = map[string]func(*bench){"large": (*bench).largeGame, "quality": (*bench).qualities, "forest": (*bench).forest}

var allSections = strings.Join(slices.Sorted(maps.Keys(sections)), ",")

func main() {
	var s settings
	flag.StringVar(&s.models, "models", "", "a `folder` of .glb and .gltf files (default: generated ones)")
	flag.IntVar(&s.generate, "generate", 200, "how many models to generate, without -models")
	flag.StringVar(&s.only, "only", allSections, "the `sections` to run")
	flag.IntVar(&s.runs, "runs", 5, "how many runs each median is taken from")
	flag.IntVar(&s.copies, "copies", 10, "how many times the large game has each model")
	flag.IntVar(&s.trees, "trees", 40_000, "how many trees the forest has whose frames are timed")
	flag.IntVar(&s.objects, "objects", 1_000_000, "how many the forest has that is planted and flown over")
	flag.StringVar(&s.renderer, "renderer", "forward_plus", "Godot's rendering `method` for the forests")
	flag.Parse()
	if err := abort.Catch(func() { run(s, os.Stdout) }); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(s settings, out io.Writer) {
	chosen := strings.Split(s.only, ",")
	for _, name := range chosen {
		if sections[name] == nil {
			abort.With(fmt.Errorf("there is no section %q; choose from %s", name, allSections))
		}
	}
	if min(s.generate, s.runs, s.copies, s.trees, s.objects) < 1 {
		abort.With(errors.New("every count must be at least 1"))
	}
	b := &bench{settings: s, out: out, work: abort.Must(os.MkdirTemp("", "bakeatlas-bench-"))}
	defer os.RemoveAll(b.work)
	const module = "github.com/bakeatlas/bakeatlas"
	outputOf("env", "CGO_ENABLED=0", "go", "build", "-trimpath", "-o", b.work, module+"/cmd/bakeatlas", module+"/internal/cmd/bench/probe")
	if b.models == "" {
		b.models = filepath.Join(b.work, "generated")
		for i := range b.generate {
			writeFile(filepath.Join(b.models, fmt.Sprintf("model%d.glb", i)), abort.Must(sample.Variant(i)))
		}
	}
	b.base = b.newGame("base", 1)
	fmt.Fprintf(out, "%d models at size %d; %s/%s, %d cores, %s; medians of %d runs\n\n",
		len(b.base.models), spriteSize, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), s.runs)
	b.row("what", "measured", "against", "ratio")
	b.row("---", "---", "---", "---")
	for _, name := range chosen {
		sections[name](b)
	}
}

// program is the path of a program that run has built.
func (b *bench) program(name string) string { return filepath.Join(b.work, name) }
