package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/testing/checkout"
)

// godot is the engine's program.
type godot string

// findGodot prints a row in place of what, if there is no Godot.
func (b *bench) findGodot(what string) (engine godot, found bool) {
	program, err := exec.LookPath(cmp.Or(os.Getenv("GODOT"), "godot"))
	if err != nil {
		b.row(what, "", "not run without Godot", "", "")
	}
	return godot(program), err == nil
}

// prepare turns a game into a project with the addon and the scripts that measure, and imports it.
func (g godot) prepare(folder string) error {
	if err := errors.Join(
		os.CopyFS(folder, os.DirFS(filepath.Join(checkout.Root(), "internal", "cmd", "bench", "project"))),
		os.CopyFS(filepath.Join(folder, "addons"), os.DirFS(filepath.Join(checkout.Root(), "godot", "addons"))),
	); err != nil {
		return err
	}
	_, err := outputOf(string(g), "--path", folder, "--headless", "--import")
	return err
}

// measure runs a script that prints lines of "figure NAME VALUE", and returns the median of each wanted name.
// It has a renderer, since without one a MultiMesh does no work.
func (g godot) measure(folder, renderer, script string, wanted []string, arguments ...int) (map[string]float64, error) {
	// A script that waits for something that never happens is ended after this many frames.
	const mostFrames = "200000"
	command := []string{string(g), "--path", folder, "--rendering-method", renderer, "--quit-after", mostFrames, "--script", script, "--"}
	for _, argument := range arguments {
		command = append(command, fmt.Sprint(argument))
	}
	// A graphics card cannot draw for Xvfb, so that is only for a machine without a display.
	if _, err := exec.LookPath("xvfb-run"); err == nil && os.Getenv("DISPLAY") == "" {
		command = append([]string{"xvfb-run", "-a"}, command...)
	}
	output, err := outputOf(command...)
	if err != nil {
		return nil, err
	}
	if regexp.MustCompile(`(SCRIPT|SHADER) ERROR|ERROR: bakeatlas`).MatchString(output) {
		return nil, fmt.Errorf("%s met an error:\n%s", script, output)
	}
	values := map[string][]float64{}
	for line := range strings.Lines(output) {
		var name string
		var value float64
		if _, err := fmt.Sscanf(line, "figure %s %f", &name, &value); err == nil {
			values[name] = append(values[name], value)
		}
	}
	medians := map[string]float64{}
	for _, name := range wanted {
		if len(values[name]) == 0 || median(values[name]) <= 0 {
			return nil, fmt.Errorf("%s did not measure %q:\n%s", script, name, output)
		}
		medians[name] = median(values[name])
	}
	return medians, nil
}

func outputOf(command ...string) (string, error) {
	output, err := exec.Command(command[0], command[1:]...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command[0], err, output)
	}
	return string(output), nil
}
