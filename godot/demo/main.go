// Command demo builds bakeatlas and starts the Godot demo with it. Run it from the clone's root:
//
//	go run ./godot/demo [--objects=N] [--settings=FILE] [--measure] [--against-low] [--screenshot=FILE.png] [-- GODOT'S OPTIONS]
//
// --measure prints the mean frame time of the opening view in each mode, and --against-low compares billboards with those
// of quality "low". Both belong on a real graphics card: a software renderer pays far more for a billboard's pixels.
//
// Godot is $GODOT, or godot on the PATH.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

func main() {
	objects := flag.Int("objects", 100_000, "how many objects stand on the island")
	measure := flag.Bool("measure", false, "print the cost of a frame in each mode, and quit")
	againstLow := flag.Bool("against-low", false, "print the cost of a frame of billboards beside that at quality low, and quit")
	screenshot := flag.String("screenshot", "", "save the mixed mode's picture in this PNG `file`, and quit")
	settings := flag.String("settings", "", "bake with this Lua `file` in place of godot/demo/settings.lua")
	flag.Parse()

	options := []string{
		"objects=" + strconv.Itoa(*objects),
		"measure=" + strconv.FormatBool(*measure),
		"against-low=" + strconv.FormatBool(*againstLow),
		"screenshot=" + absolute(*screenshot),
		"settings=" + absolute(*settings),
	}
	if err := abort.Catch(func() { run(flag.Args(), options) }); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

// absolute keeps a path's meaning in Godot, which changes to the project's folder.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}

// copyGame lays a game over the demo's project, so that the editor imports its models. What is there
// besides stays.
func copyGame(game fs.FS, project string) error {
	return fs.WalkDir(game, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return cmp.Or(err, os.MkdirAll(filepath.Join(project, name), 0o755))
		}
		return os.WriteFile(filepath.Join(project, name), abort.Must(fs.ReadFile(game, name)), 0o644)
	})
}

func run(engineOptions, demoOptions []string) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	godot, err := exec.LookPath(cmp.Or(os.Getenv("GODOT"), "godot"))
	if err != nil {
		abort.With(fmt.Errorf("set $GODOT to Godot 4.6: %w", err))
	}
	folder := abort.Must(os.MkdirTemp("", "bakeatlas-demo"))
	defer func() { _ = os.RemoveAll(folder) }()
	baker := filepath.Join(folder, "bakeatlas.exe") // Only Windows minds the name.

	if err := copyGame(os.DirFS("testdata/game"), "godot"); err != nil {
		abort.With(fmt.Errorf("run this from the clone's root: %w", err))
	}
	play := append([]string{godot, "--path", "godot"}, engineOptions...)
	for _, step := range [][]string{
		{"go", "build", "-o", baker, "./cmd/bakeatlas"},
		// This imports the models, and tells Godot the addon's class names.
		{godot, "--path", "godot", "--headless", "--quiet", "--import"},
		append(append(play, "--"), demoOptions...),
	} {
		command := exec.CommandContext(ctx, step[0], step[1:]...)
		command.Env = append(os.Environ(), "BAKEATLAS="+baker)
		command.Stdout, command.Stderr = os.Stdout, os.Stderr
		if err := command.Run(); err != nil {
			abort.With(fmt.Errorf("%s: %w", command, err))
		}
	}
}
