package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
	"github.com/bakeatlas/bakeatlas/internal/testing/checkout"
)

// measureInGodot turns a game into a project with the addon and the scripts that measure, and runs forest.gd there. That
// prints lines of "figure NAME VALUE". The result gives the median of a name's values.
func (b *bench) measureInGodot(godot, folder string) (figure func(name string) float64) {
	abort.If(os.CopyFS(folder, os.DirFS(filepath.Join(checkout.Root(), "internal", "cmd", "bench", "project"))))
	abort.If(os.CopyFS(filepath.Join(folder, "addons"), os.DirFS(filepath.Join(checkout.Root(), "godot", "addons"))))
	outputOf(godot, "--path", folder, "--headless", "--import")
	// A script that waits for something that never happens is ended after this many frames.
	const mostFrames = "200000"
	// It has a renderer, since without one a MultiMesh does no work.
	command := []string{godot, "--path", folder, "--rendering-method", b.renderer, "--quit-after", mostFrames, "--script", "forest.gd",
		"--", fmt.Sprint(b.runs), fmt.Sprint(b.trees), fmt.Sprint(b.objects)}
	// A graphics card cannot draw for Xvfb, so that is only for a machine without a display.
	if _, err := exec.LookPath("xvfb-run"); err == nil && os.Getenv("DISPLAY") == "" {
		command = append([]string{"xvfb-run", "-a"}, command...)
	}
	output := outputOf(command...)
	if regexp.MustCompile(`(SCRIPT|SHADER) ERROR|ERROR: bakeatlas`).MatchString(output) {
		abort.With(fmt.Errorf("forest.gd met an error:\n%s", output))
	}
	values := map[string][]float64{}
	for line := range strings.Lines(output) {
		var name string
		var value float64
		if _, err := fmt.Sscanf(line, "figure %s %f", &name, &value); err == nil {
			values[name] = append(values[name], value)
		}
	}
	return func(name string) float64 {
		if len(values[name]) == 0 || median(values[name]) <= 0 {
			abort.With(fmt.Errorf("forest.gd did not measure %q:\n%s", name, output))
		}
		return median(values[name])
	}
}
