package manifests

import (
	"bytes"
	"encoding/json"
	"errors"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
	"github.com/bakeatlas/bakeatlas/internal/view/export"
	"github.com/bakeatlas/bakeatlas/internal/view/inspect"
	"github.com/bakeatlas/bakeatlas/internal/view/preview"
)

// openWhole decodes every picture, as the other readers check them when they open a cache.
func openWhole(path string) (*cache.Cache, error) {
	c, err := cache.Open(path)
	if err != nil {
		return nil, err
	}
	for number, page := range c.Manifest.Pages {
		for name := range page.Maps {
			for level := range page.Levels {
				if _, err := c.Image(number, name, level); err != nil {
					return nil, err
				}
			}
		}
	}
	return c, nil
}

func TestGoGivesEachManifestItsVerdict(t *testing.T) {
	cases := Write(t)
	var got []string
	for _, path := range cases.Paths {
		switch c, err := openWhole(path); {
		case errors.Is(err, cache.ErrDamaged):
			got = append(got, "damaged")
		case errors.Is(err, cache.ErrNewer):
			got = append(got, "newer")
		default:
			spritetest.Check(t, err)
			got = append(got, Opens(slices.Collect(maps.Keys(c.Manifest.Pages[0].Maps))))
		}
	}
	cases.Compare(t, got)
}

func TestEveryViewOfACacheShowsTheMapsOfItsVerdict(t *testing.T) {
	cases := Write(t)
	for i, path := range cases.Paths {
		if !strings.HasPrefix(cases.Verdicts[i], "opens") {
			continue
		}
		c, err := cache.Open(path)
		spritetest.Check(t, err)
		for view, names := range map[string][]string{
			"inspect": inspect.New(&c.Manifest).Pages[0].Maps, "export": exportedMaps(t, c), "the preview": previewedMaps(t, c),
		} {
			if got := Opens(names); got != cases.Verdicts[i] {
				t.Errorf("%s in %s: got %q, want %q", filepath.Base(path), view, got, cases.Verdicts[i])
			}
		}
	}
}

// exportedMaps lists the maps of the exported manifest, each of which must be a PNG beside it.
func exportedMaps(t *testing.T, c *cache.Cache) (names []string) {
	dir := t.TempDir()
	_, err := export.Write(c, dir, export.Options{Sprites: true, GLB: true})
	spritetest.Check(t, err)
	text, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
	spritetest.Check(t, err)
	var manifest cache.Manifest
	spritetest.Check(t, json.Unmarshal(text, &manifest))
	for name, file := range manifest.Pages[0].Maps {
		content, err := os.ReadFile(filepath.Join(dir, file))
		spritetest.Check(t, err)
		_, err = png.Decode(bytes.NewReader(content))
		spritetest.Check(t, err)
		names = append(names, name)
	}
	return names
}

func previewedMaps(t *testing.T, c *cache.Cache) []string {
	var html bytes.Buffer
	spritetest.Check(t, preview.Write(&html, c, "a cache"))
	var pictures map[string][]string
	spritetest.Check(t, json.Unmarshal(regexp.MustCompile(`"pictures":(\{.*?\})`).FindSubmatch(html.Bytes())[1], &pictures))
	return slices.Collect(maps.Keys(pictures))
}
