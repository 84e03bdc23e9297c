//go:build integration

package main

import (
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

func TestEverySectionPrintsItsRowsOnTinyInputs(t *testing.T) {
	var table strings.Builder
	tiny := settings{
		only: allSections, renderer: "gl_compatibility", generate: 1, runs: 1, copies: 2,
		trees: 20, objects: 300,
	}
	// Mesa's software driver takes far longer to optimize a shader than to draw these few frames with it.
	t.Setenv("GALLIVM_PERF", "nopt")
	if err := abort.Catch(func() { run(tiny, &table) }); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"2 models: cold bake", "reading and hashing", "one model changed",
		`"high": cold bake`, `"medium": nothing changed`,
		`20 trees at "medium", from a hill`, "300 objects: planting", "longest frame", "3 nodes below a forest", `opening a "medium" cache`,
	} {
		if !strings.Contains(table.String(), want) {
			t.Errorf("no row has %q", want)
		}
	}
	if strings.Contains(table.String(), "not run") {
		t.Errorf("a section was left out:\n%s", &table)
	}
}
