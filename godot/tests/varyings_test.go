//go:build integration

package tests

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

// A shader with more varyings than a graphics card has does not compile. The software driver has 32,
// Metal 31, and some phones 28.
func TestEveryShaderFitsTheVaryingsOfAPhone(t *testing.T) {
	t.Parallel()
	const phone, theEnginesOwn = 28, 15
	g := bakeSample(t, "return {}", `
		for id in pairs(def.object) do def.object[id].billboard = false end
		for _, shading in ipairs({ "lit", "relit" }) do
		  for name, views in pairs({ single = 1, ring = 4 }) do
		    def[shading][name] = { model = def.object.hut.model, billboard = { size = 16, views = views, shading = shading } }
		  end
		end
		def.relit.alder = { model = def.object.alder.model, billboard = { size = 16, views = 4, shading = "relit" } }`)
	output := newProject(t).Script(t, godottest.Headless, "varyings.gd", g.path)
	if !strings.Contains(output, "known 5\n") {
		t.Fatalf("a mat3 and two floats were not counted as 5:\n%s", output)
	}
	counts := regexp.MustCompile(`varyings (\S+) (\d+)`).FindAllStringSubmatch(output, -1)
	if len(counts) < 8 {
		t.Fatalf("want a count for each of the five cards, and for the three rings' impostors:\n%s", output)
	}
	for _, count := range counts {
		own, err := strconv.Atoi(count[2])
		must(t, err)
		t.Logf("%s: %d", count[1], theEnginesOwn+own)
		if own == 0 || theEnginesOwn+own > phone {
			t.Errorf("%s has %d varyings beside the engine's %d, want from 1 to %d", count[1], own, theEnginesOwn, phone-theEnginesOwn)
		}
	}
}
