package bake

import (
	"maps"
	"testing"
)

func (g *game) wantSways(want map[string]float64) {
	g.t.Helper()
	got := map[string]float64{}
	for name, entry := range g.cache().Manifest.Billboards {
		got[name] = *entry.Sway
	}
	if !maps.Equal(got, want) {
		g.t.Errorf("the sways are %v, want %v", got, want)
	}
}

func TestANewSwayChangesTheEntryAndDrawsNothing(t *testing.T) {
	g := bakedIsland(t)
	g.wantSways(map[string]float64{"object.palm": 1, "object.rock": 0})
	g.write("defs/z.lua", `def.object.rock.billboard.sway = 0.25`)
	if stale := g.check().Stale; !maps.Equal(stale, map[string]string{"object.rock": "billboard.sway changed"}) {
		t.Errorf("check finds %v", stale)
	}
	result := g.bake()
	g.wantNames("baked", result.Baked)
	g.wantNames("updated", result.Updated, "object.rock")
	g.wantSways(map[string]float64{"object.palm": 1, "object.rock": 0.25})
	g.settled()
	g.wantSameAsClean()
}

func TestAModelThatIsNotShippedKeepsItsSwayUnlessAModGivesOne(t *testing.T) {
	project := islandFiles()
	// Only its material says what it is.
	leaves := paint(green)
	leaves.Name = "Leaves"
	project["models/thing.glb"], project["defs/thing.lua"] = card(2, 3, leaves), `def.object.thing = { model = "res://models/thing.glb" }`
	// With another size, the game's own pictures stand in.
	for _, size := range []string{"nil", "77"} {
		g := newGame(t, nil)
		g.export(t, project, false)
		g.addMod(t, "windy", map[string]string{"defs/a.lua": `
			def.object.rock.billboard = { sway = 2, size = ` + size + ` }
			def.object.thing.billboard = { size = ` + size + ` }`})
		g.bake()
		g.wantSways(map[string]float64{"object.palm": 1, "object.rock": 2, "object.thing": 1})
		g.settled()
	}
}
