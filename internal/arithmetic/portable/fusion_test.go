//go:build integration

package portable

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Comparing bakes only finds a fused product that happens to change a byte. The compiler's listing
// shows them all. With -trimpath the libraries are compiled once for this test and for a release.
func TestCompilerFusesNoProductInTheCommand(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "-o", os.DevNull,
		"-gcflags=github.com/bakeatlas/bakeatlas/...=-S", "github.com/bakeatlas/bakeatlas/cmd/bakeatlas")
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	if err != nil || !strings.Contains(string(listing), "FMULD") {
		t.Fatalf("no listing (%v):\n%.2000s", err, listing)
	}
	for _, found := range regexp.MustCompile(`\(([^()]+\.go:\d+)\)\s+FN?M(?:ADD|SUB)[SD]\b`).FindAllSubmatch(listing, -1) {
		// fauxgl promises the same bytes on one machine only.
		if place := string(found[1]); !strings.Contains(place, "raster/reference.go") {
			t.Errorf("%s is fused on arm64: convert the product explicitly", place)
		}
	}
}
