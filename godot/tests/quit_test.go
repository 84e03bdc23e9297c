//go:build integration

package tests

import (
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

// Whether a shader that outlives the scene tree hangs the engine depends on the machine's speed, so
// this looks at the cause.
func TestShadersAreKeptUntilTheGameQuitsAndNoLonger(t *testing.T) {
	t.Parallel()
	g := bakeSample(t, "return {}", "")
	output := newProject(t).Script(t, godottest.Headless, "quit.gd", g.path, "object.hut")
	if !strings.Contains(output, "running: true\n") || !strings.Contains(output, "ended: false\n") {
		t.Errorf("want the shader alive while running, and freed at the end:\n%s", output)
	}
}
