package cache_test

import (
	"maps"
	"math"
	"path"
	"slices"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
)

// The files in testdata/format2 stand for caches that games have shipped with. Never bake them again.
//
// They have five models of two boxes, named for their materials: matte, polished (a metal of roughness 0.5), mixed,
// glowing and partlyUnlit. Each is a relit ring of 3 at quality "medium", and its Twin is that ring as format 1 holds it.
// The sample oak is there as rows, litRows and single.
const format2 = "../testdata/format2"

func TestEveryKeyOfAFormat2ManifestIsStillRead(t *testing.T) {
	for encoding, wantFiles := range map[string][]string{
		"png": {".png"}, "bc3": {".bc1", ".bc3", ".bc4", ".png"}, "bc7": {".bc4", ".bc7", ".png"},
	} {
		c := frozen(t, format2, encoding)
		understood, whole := manifestAsRead(t, c)
		m := c.Manifest
		if !whole || m.Format != 2 || len(m.Billboards) != 13 || len(m.Icons) != 1 || m.Billboards["object.rows"].Views != "rows" {
			t.Errorf("%s is read as %s", encoding, understood)
		}
		if material := m.Billboards["object.polished"].Material; !slices.Equal(material, []float64{1, 0.502, 1, 1}) {
			t.Errorf("%s: a metal whose roughness is 128 of 255 has the material %v", encoding, material)
		}
		files := map[string]bool{}
		for number, page := range m.Pages {
			for mapName, file := range page.Maps {
				files[path.Ext(file)] = true
				for level := range page.Levels {
					_, err := c.Image(number, mapName, level)
					spritetest.Check(t, err)
				}
			}
		}
		if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, wantFiles) {
			t.Errorf("%s has files of %v, want %v", encoding, got, wantFiles)
		}
	}
}

func TestFormat2BlocksShowTheSamePicturesAsItsPNGs(t *testing.T) {
	plain := frozen(t, format2, "png")
	for _, encoding := range []string{"bc3", "bc7"} {
		c := frozen(t, format2, encoding)
		for id, mapNames := range map[string][]string{
			"object.mixed": {"color", "depth", "normal", "material"}, "object.glowing": {"emission"}, "object.partlyUnlit": {"material", "emission"},
		} {
			for _, mapName := range mapNames {
				for level := range 3 {
					got, want := covered(t, c, plain, id, mapName, level), covered(t, plain, plain, id, mapName, level)
					var off float64
					for i := range want {
						off += math.Abs(float64(got[i])-float64(want[i])) / float64(len(want))
					}
					// These boxes have two values in most blocks, so little is lost but the rounding of 5 bits.
					if len(want) == 0 || off > 4 {
						t.Errorf("%s: level %d of %s's %s is off by %.1f steps in %d values", encoding, level, id, mapName, off, len(want))
					}
				}
			}
		}
	}
}
