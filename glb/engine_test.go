package glb_test

import (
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
