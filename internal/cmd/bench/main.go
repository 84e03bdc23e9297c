// Command bench builds bakeatlas, times it against its peers, whole process against whole process, and
// prints one table. Run it in the project's folder, on a machine that does nothing else:
//
//	go run ./internal/cmd/bench -models FOLDER
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

type settings struct {
	models, engine, renderer, only string
	generate, runs                 int

	copies, triangles, textureSide, definitions, mods, edits, trees, objects int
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

type section struct {
	name string
	run  func(*bench) error
}

func sections() []section {
	return []section{
		{"engine", (*bench).againstEngine},
		{"jobs", (*bench).twoJobs},
		{"fauxgl", (*bench).againstFauxgl},
		{"large", (*bench).largeGame},
		{"scan", (*bench).hugeModel},
		{"definitions", (*bench).manyDefinitions},
		{"mods", (*bench).manyMods},
		{"edits", (*bench).randomEdits},
		{"views", (*bench).manyViews},
		{"rings", (*bench).compressedRings},
		{"quality", (*bench).qualities},
		{"chunk", (*bench).chunkEdits},
		{"forest", (*bench).forest},
		{"watch", (*bench).saveToBrowser},
	}
}

func sectionNames() []string {
	var names []string
	for _, s := range sections() {
		names = append(names, s.name)
	}
	return names
}

func main() {
	var s settings
	flag.StringVar(&s.models, "models", "", "a `folder` of .glb and .gltf files (default: generated ones)")
	flag.IntVar(&s.generate, "generate", 200, "how many models to generate, without -models")
	flag.StringVar(&s.engine, "engine", "", "a `program` that loads the models in Godot when given \"MODELS load-only\",\nand bakes them there when given \"MODELS OUT.png SIZE\"")
	flag.StringVar(&s.only, "only", strings.Join(sectionNames(), ","), "the `sections` to run")
	flag.IntVar(&s.runs, "runs", 5, "how many runs each median is taken from")
	flag.IntVar(&s.copies, "copies", 10, "how many times the large game has each model")
	flag.IntVar(&s.triangles, "triangles", 2_000_000, "the triangles of the one huge model")
	flag.IntVar(&s.textureSide, "texture", 4096, "the side of its textures, in `pixels`")
	flag.IntVar(&s.definitions, "definitions", 20_000, "how many definitions the game of many definitions has")
	flag.IntVar(&s.mods, "mods", 30, "how many mods the player with fewer has; the other has ten times as many")
	flag.IntVar(&s.edits, "edits", 500, "how many random edits to bake")
	flag.IntVar(&s.trees, "trees", 40_000, "how many trees the forest has whose frames are timed")
	flag.IntVar(&s.objects, "objects", 1_000_000, "how many the forest has that is planted and flown over")
	flag.StringVar(&s.renderer, "renderer", "forward_plus", "Godot's rendering `method` for the forests")
	flag.Parse()
	if err := run(s, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(s settings, out io.Writer) (err error) {
	chosen := strings.Split(s.only, ",")
	for _, name := range chosen {
		if !slices.Contains(sectionNames(), name) {
			return fmt.Errorf("there is no section %q; choose from %s", name, strings.Join(sectionNames(), ","))
		}
	}
	if min(s.generate, s.runs, s.copies, s.triangles, s.textureSide, s.definitions, s.mods, s.edits, s.trees, s.objects) < 1 {
		return errors.New("every count must be at least 1")
	}
	b := &bench{settings: s, out: out}
	if b.work, err = os.MkdirTemp("", "bakeatlas-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()
	if err := b.prepare(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%d models at size %d; %s/%s, %d cores, %s; medians of %d runs\n\n",
		len(b.base.models), spriteSize, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), s.runs)
	b.row("what", "measured", "against", "ratio", "goal")
	b.row("---", "---", "---", "---", "---")
	for _, section := range sections() {
		if !slices.Contains(chosen, section.name) {
			continue
		}
		if failure := section.run(b); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", section.name, failure))
		}
	}
	return err
}

func (b *bench) prepare() (err error) {
	const module = "github.com/bakeatlas/bakeatlas"
	build := exec.Command("go", "build", "-trimpath", "-o", b.work+string(filepath.Separator), module+"/cmd/bakeatlas", module+"/internal/cmd/bench/probe")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	if b.models == "" {
		b.models = filepath.Join(b.work, "generated")
		if err := generateModels(b.models, b.generate); err != nil {
			return err
		}
	}
	b.base, err = b.newGame("base", 1)
	return err
}

// program is the path of a program that prepare has built. Windows finds its ".exe" by itself.
func (b *bench) program(name string) string { return filepath.Join(b.work, name) }
