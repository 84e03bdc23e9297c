//go:build integration

package glb_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
)

func runGodot(t *testing.T, project string, args ...string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, cmp.Or(os.Getenv("GODOT"), "godot"), append([]string{"--headless", "--path", project}, args...)...)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("godot %q: %v\n%s", args, err, output)
	}
}

func TestGodotDrawsTheSameFromBothOfItsLoaders(t *testing.T) {
	script, err := os.ReadFile("testdata/describe.gd")
	if err != nil {
		t.Fatal(err)
	}
	all := files{"project.godot": []byte("config_version=5\n"), "describe.gd": script}
	rules := map[string]string{}
	for rule, s := range specimens() {
		name := fmt.Sprintf("m%d.glb", len(rules))
		rules[name] = rule
		maps.Copy(all, s.files(name))
	}
	project := t.TempDir()
	for name, data := range all {
		if err := os.WriteFile(filepath.Join(project, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	runGodot(t, project, "--import")
	runGodot(t, project, "--script", "describe.gd")
	text, err := os.ReadFile(filepath.Join(project, "drawn.json"))
	if err != nil {
		t.Fatal(err)
	}
	var engine map[string][]corner
	if err := json.Unmarshal(text, &engine); err != nil {
		t.Fatal(err)
	}

	for name, rule := range rules {
		t.Run(rule, func(t *testing.T) {
			compareCorners(t, "at run time", drawn(t, load(t, all, name, false).Roots, mgl64.Ident4()), engine[name+" at run time"])
			want := engine[name+" imported"]
			compareCorners(t, "imported", drawn(t, load(t, all, name, true).Roots, mgl64.Ident4()), want)
			// The editor has written the .import file anew, with all its settings.
			compareCorners(t, "imported again", drawn(t, load(t, os.DirFS(project), name, true).Roots, mgl64.Ident4()), want)
		})
	}
}

func compareCorners(t *testing.T, loader string, ours, engines []corner) {
	t.Helper()
	if len(ours) != len(engines) {
		t.Errorf("%s: we draw %d corners, and the engine %d", loader, len(ours), len(engines))
		return
	}
	for _, want := range engines {
		if found := nearest(ours, want); found != nil {
			t.Errorf("%s: at %.3g, %q", loader, want["position"], found)
			return
		}
	}
}
