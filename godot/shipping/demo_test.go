//go:build integration

package shipping

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/godottest"
)

func TestDemo(t *testing.T) {
	t.Parallel()
	project := godottest.Project{Dir: filepath.Join(t.TempDir(), "godot")}
	project.Copy(t, "godot", ".")
	project.Copy(t, "testdata/game", "../testdata/game")
	buildBaker(t, project)
	project.Import(t)
	run := func(t *testing.T, arguments ...string) string {
		t.Helper()
		return project.Run(t, godottest.Compatibility, append([]string{"--resolution", "256x144"}, arguments...)...)
	}

	t.Run("billboards draw a fraction of the triangles", func(t *testing.T) {
		output := run(t, "--", "objects=600", "measure=true")
		cost := func(mode string) (triangles, calls int) {
			_, line, _ := strings.Cut(output, "\n"+mode+": ")
			var milliseconds float64
			if _, err := fmt.Sscanf(line, "%f ms, %d triangles, %d draw calls", &milliseconds, &triangles, &calls); err != nil {
				t.Fatalf("%v in:\n%s", err, output)
			}
			return triangles, calls
		}
		modelTriangles, modelCalls := cost("models")
		triangles, calls := cost("billboards")
		if triangles*10 > modelTriangles || calls >= modelCalls {
			t.Error(output)
		}
	})
	t.Run("keys change the mode and the hour", func(t *testing.T) {
		output := run(t, "--script", "shipping/project/press_keys.gd", "--", "objects=100")
		shown := strings.Split(output, "shown: ")[1:]
		want := []string{"models, noon", "mixed, noon", "billboards, noon", "billboards, evening", "billboards, night"}
		if len(shown) != len(want) {
			t.Fatal(output)
		}
		brightness := make([]float64, len(want))
		for i, line := range shown {
			if _, err := fmt.Sscan(line, &brightness[i]); err != nil || !strings.Contains(line, want[i]) {
				t.Errorf("want %q, got %q", want[i], line)
			}
		}
		if noon, evening, night := brightness[2], brightness[3], brightness[4]; evening >= noon || night > noon/2 {
			t.Errorf("the day does not darken: %v", brightness)
		}
	})
}
