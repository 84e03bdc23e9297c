//go:build integration

package shipping

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/checkout"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

// sampleBillboards are the sample game's definitions that get a billboard.
func sampleBillboards() []string {
	return strings.Fields(`object.alder object.aspen object.hut object.oak object.palm1 object.palm2 object.palm3 object.pine
		object.rock1 object.rock2 object.rock3 object.spruce`)
}

// request is one bake for project/game.gd to make.
type request map[string]any

// report is what project/game.gd prints about a bake.
type report struct {
	Status, Error, Cache             string
	Starts                           []bool
	Progress                         [][2]int
	Changed, Baked, Failed, Messages []string
	// Before and After are the billboards that the game could open.
	Before, After []string
	HasScene      bool
	// MeshesFollow says that a BillboardMesh shows the cache that was baked.
	MeshesFollow bool
}

// newGame returns the sample game as an imported project.
var newGame = godottest.Shared(func(t *testing.T) godottest.Project {
	project := withAddon(t, "godot/shipping/project", "testdata/game")
	project.Import(t)
	return project
})

// withAddon returns a project of these folders, with the addon as its release has it.
func withAddon(t *testing.T, folders ...string) godottest.Project {
	t.Helper()
	project := onlyBaker(t)
	for _, folder := range folders {
		project.Copy(t, folder, ".")
	}
	project.Copy(t, "godot/addons/bakeatlas", "addons/bakeatlas")
	return project
}

var onlyBaker = godottest.Shared(func(t *testing.T) godottest.Project {
	project := godottest.Project{Dir: t.TempDir()}
	program := filepath.Join(project.Dir, "addons/bakeatlas/bin", runtime.GOOS+"-"+runtime.GOARCH, "bakeatlas")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", program, "../../cmd/bakeatlas").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// As after Godot's asset installer.
	must(t, os.Chmod(program, 0o644))
	return project
})

func encode(t *testing.T, requests []request) []string {
	t.Helper()
	arguments := []string{"--"}
	for _, r := range requests {
		text, err := json.Marshal(r)
		must(t, err)
		arguments = append(arguments, url.QueryEscape(string(text)))
	}
	return arguments
}

func decode(t *testing.T, output string, count int) []report {
	t.Helper()
	var reports []report
	for line := range strings.Lines(output) {
		if text, ok := strings.CutPrefix(line, "report: "); ok {
			var r report
			must(t, json.Unmarshal([]byte(text), &r))
			reports = append(reports, r)
		}
	}
	if len(reports) != count || strings.Contains(output, "ERROR") {
		t.Fatalf("want %d reports and no error, got:\n%s", count, output)
	}
	return reports
}

func (r report) want(t *testing.T, status string, baked, changed []string) {
	t.Helper()
	if r.Status != status || !slices.Equal(r.Baked, baked) || !slices.Equal(r.Changed, changed) {
		t.Errorf("want %s with %v baked and %v changed, got %+v", status, baked, changed, r)
	}
}

// newMod returns the folder of a mod with one definition file.
func newMod(t *testing.T, lua string) string {
	t.Helper()
	folder := t.TempDir()
	write(t, filepath.Join(folder, "defs/mod.lua"), lua)
	return folder
}

func autumnMod() string {
	return filepath.Join(checkout.Root(), "testdata/mods/autumn")
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
