package cache_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/formula"
	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
)

func TestSidesGiveTheExpectedGainAndPlace(t *testing.T) {
	text, err := os.ReadFile("../testdata/manifests/sides.json")
	spritetest.Check(t, err)
	var manifest cache.Manifest
	spritetest.Check(t, json.Unmarshal(text, &manifest))
	entry := manifest.Billboards["object.a"]
	sides := entry.ReadSides()
	formula.Check(t, formula.Copy{File: "sides", Columns: "red green blue right up", Tolerance: 1e-4}, func(v []float64) []float64 {
		light := cache.Light{Yaw: v[2], Pitch: v[3], Sun: [3]float64{v[4], v[4], v[4]}, Sky: [3]float64{v[5], v[5], v[5]}, Shadows: v[6] != 0}
		gain := sides.Gain(entry.Frames[0], manifest.Light, v[0], v[1], light)
		place := sides.Place(entry.Frames[0], [2]float64{v[7], v[8]}, v[0], v[1])
		return append(gain[:], place[:]...)
	})
}

func TestAnEntryOfAnOldCacheHasNoSides(t *testing.T) {
	if sides := (cache.Entry{}).ReadSides(); sides != nil {
		t.Errorf("got %v", sides)
	}
}
