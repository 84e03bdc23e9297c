package glb_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func specimens() map[string]specimen {
	all := materialSpecimens()
	maps.Copy(all, meshSpecimens())
	maps.Copy(all, sceneSpecimens())
	return all
}

func TestModelsFollowTheEnginesRules(t *testing.T) {
	const cornersOfACard = 6
	for name, s := range specimens() {
		t.Run(name, func(t *testing.T) {
			if s.imported == nil {
				s.imported = s.atRunTime
			}
			for i, want := range []corner{s.atRunTime, s.imported} {
				imported := i == 1
				corners := drawn(t, load(t, s.files("m.glb"), "m.glb", imported).Roots, mgl64.Ident4())
				if found := nearest(corners, want); found != nil {
					t.Errorf("imported %t: %q", imported, found)
				}
				if cards := len(corners) / cornersOfACard; s.cards[i] != 0 && cards != s.cards[i] {
					t.Errorf("imported %t: %d cards are drawn, want %d", imported, cards, s.cards[i])
				}
			}
		})
	}
}

func TestCrispLeavesOfAnImportedModelKeepTheirTexels(t *testing.T) {
	for _, c := range []struct {
		alpha             string
		magFilter         int
		imported, nearest bool
	}{
		{"MASK", 9728, true, true},
		{"BLEND", 9728, true, true},
		{"OPAQUE", 9728, true, false},
		{"MASK", 9729, true, false},
		{"MASK", 9728, false, false},
	} {
		doc := withMaterial(fmt.Sprintf(`{"alphaMode": %q, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}`, c.alpha),
			fmt.Sprintf(`{"magFilter": %d, "minFilter": 9987}`, c.magFilter))
		model := load(t, specimen{doc: doc}.files("m.glb"), "m.glb", c.imported)
		if got := model.Roots[0].Mesh[0].Material.BaseColorTexture.Nearest; got != c.nearest {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
