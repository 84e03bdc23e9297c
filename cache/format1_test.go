package cache_test

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
)

// The files in testdata/format1 stand for caches that games have shipped with. Never bake them again.
const format1 = "../testdata/format1"

func TestEveryKeyOfAFormat1ManifestIsStillRead(t *testing.T) {
	for _, encoding := range []string{"png", "bc3", "bc7"} {
		c := frozen(t, format1, encoding)
		understood, whole := manifestAsRead(t, c)
		if !whole || len(c.Manifest.Billboards) != 8 || len(c.Manifest.Icons) != 1 {
			t.Errorf("%s is read as %s", encoding, understood)
		}
	}
}

func TestFormat1PagesHaveThePixelsThatAnotherDecoderFinds(t *testing.T) {
	const byPillow = "2bac3fa27302a9fa8560e203d5652d51bcdaa3208b5babb14e0236ff501edcd3"
	c, sum := frozen(t, format1, "png"), sha256.New()
	for number, page := range c.Manifest.Pages {
		for _, mapName := range slices.Sorted(maps.Keys(page.Maps)) {
			for level := range page.Levels {
				picture, err := c.Image(number, mapName, level)
				spritetest.Check(t, err)
				sum.Write(picture.Pix)
			}
		}
	}
	if got := hex.EncodeToString(sum.Sum(nil)); got != byPillow {
		t.Errorf("the pixels hash to %s", got)
	}
}

// covered returns the values of an entry's first frame wherever most of a texel is covered in mask.
func covered(t *testing.T, c, mask *cache.Cache, id, mapName string, level int) (values []byte) {
	t.Helper()
	frame, maskFrame := c.Manifest.Billboards[id].Frames[0], mask.Manifest.Billboards[id].Frames[0]
	picture, err := c.Image(frame.Page, mapName, level)
	spritetest.Check(t, err)
	alpha, err := mask.Image(maskFrame.Page, "color", level)
	spritetest.Check(t, err)
	for y := range frame.Rect[3] >> level {
		for x := range frame.Rect[2] >> level {
			if alpha.NRGBAAt(maskFrame.Rect[0]>>level+x, maskFrame.Rect[1]>>level+y).A > 127 {
				values = append(values, picture.Pix[picture.PixOffset(frame.Rect[0]>>level+x, frame.Rect[1]>>level+y):][:3]...)
			}
		}
	}
	return values
}

func TestFormat1BlocksShowTheSamePicturesAsItsPNGs(t *testing.T) {
	plain := frozen(t, format1, "png")
	for _, encoding := range []string{"bc3", "bc7"} {
		c := frozen(t, format1, encoding)
		for _, mapName := range []string{"color", "depth", "normal", "material", "emission"} {
			for level := range 3 {
				got, want := covered(t, c, plain, "object.glowing", mapName, level), covered(t, plain, plain, "object.glowing", mapName, level)
				var off float64
				for i := range want {
					off += math.Abs(float64(got[i])-float64(want[i])) / float64(len(want))
				}
				// A tenth of the range: the normals of a whole rock share one block of the last level.
				if len(want) == 0 || off > 25 {
					t.Errorf("%s: level %d of %s is off by %.1f steps in %d values", encoding, level, mapName, off, len(want))
				}
			}
		}
	}
}
