//go:build integration

package tests

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
	"github.com/bakeatlas/bakeatlas/internal/view/export"
)

// answer is what project/open.gd says about a cache.
type answer struct {
	Error, Message string
	Billboards     int
	Icons          map[string]int
	RefusesAbsent  bool
}

func TestABadCacheOrIdGivesAnErrorValueAndAMessage(t *testing.T) {
	t.Parallel()
	g := bakeSample(t, "return {}", "")
	whole, err := os.ReadFile(g.path)
	must(t, err)
	colour := g.cache.Manifest.Pages[0].Maps["color"]
	manifest := func(old, replacement string) []byte {
		return rewrite(t, whole, "manifest.json", func(data []byte) []byte {
			var compact bytes.Buffer
			must(t, json.Compact(&compact, data))
			return bytes.Replace(compact.Bytes(), []byte(old), []byte(replacement), 1)
		})
	}
	flipped := bytes.Clone(whole)
	flipped[bytes.Index(whole, []byte("IDAT"))+100] ^= 1
	const corrupt = "File corrupt"
	cases := []struct {
		name           string
		data           []byte
		error, message string
	}{
		{"whole", whole, "OK", ""},
		{"missing", nil, "File not found", "no such file"},
		{"empty", []byte{}, corrupt, "cut short"},
		{"cut short", whole[:len(whole)/2], corrupt, "cut short"},
		{"another kind", bytes.Repeat([]byte("<html>"), 20), "File unrecognized", "not a billboard cache"},
		{"newer", manifest(`"format":1`, `"format":99`), "Unavailable", "format 99"},
		{"flipped bit", flipped, corrupt, "cannot be read"},
		{"no JSON", manifest(`{`, `[`), corrupt, "manifest.json"},
		{"page out of range", manifest(`"page":0`, `"page":99`), corrupt, `"page"`},
		{"wrong type", manifest(`"frames":[`, `"frames":["x",`), corrupt, `"frames"`},
		{"short list", manifest(`"rect":[`, `"rect":[],"was":[`), corrupt, `"rect"`},
		{"no pages", manifest(`"pages":`, `"was":`), corrupt, `"page"`},
		{"grid without frames", manifest(`"views":"single"`, `"views":"sphere"`), corrupt, `"frames"`},
		{"absent page", manifest(colour, "absent.png"), corrupt, "color map of page 0"},
		{"page of text", rewrite(t, whole, colour, func([]byte) []byte { return []byte("text") }), corrupt, "color map of page 0"},
	}
	var paths []string
	for _, c := range cases {
		paths = append(paths, filepath.Join(g.dir, c.name+".cache"))
		if c.data != nil {
			must(t, os.WriteFile(paths[len(paths)-1], c.data, 0o644))
		}
	}
	output := newProject(t).Script(t, godottest.Headless, "open.gd", paths...)
	answers := strings.Split(output, "answer ")[1:]
	if len(answers) != len(cases) || !strings.Contains(output, `no billboard "object.absent"`) {
		t.Fatalf("want an answer for each cache, and a message about the absent id:\n%s", output)
	}
	for i, c := range cases {
		var got answer
		must(t, json.NewDecoder(strings.NewReader(answers[i])).Decode(&got))
		billboards, iconSize, start := 0, 0, paths[i]
		if c.error == "OK" {
			billboards, iconSize, start = len(g.cache.Manifest.Billboards), 128, ""
		}
		cause, named := strings.CutPrefix(got.Message, start)
		if got.Error != c.error || !named || !strings.Contains(cause, c.message) ||
			got.Billboards != billboards || got.Icons["item.axe"] != iconSize || !got.RefusesAbsent {
			t.Errorf("%s: got %+v, want %q, %q and %d billboards", c.name, got, c.error, c.message, billboards)
		}
	}
}

// rewrite returns a ZIP file with one of its files edited.
func rewrite(t *testing.T, archive []byte, name string, edit func([]byte) []byte) []byte {
	t.Helper()
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	must(t, err)
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, file := range reader.File {
		if file.Name != name {
			must(t, writer.Copy(file))
			continue
		}
		data, err := fs.ReadFile(reader, name)
		must(t, err)
		entry, err := writer.Create(name)
		must(t, err)
		_, err = entry.Write(edit(data))
		must(t, err)
	}
	must(t, writer.Close())
	return out.Bytes()
}

func TestTheEnginesDecoderAgreesWithExport(t *testing.T) {
	t.Parallel()
	const relit = `def.object.oak.billboard = { shading = "relit" } def.object.hut.billboard = { quality = "medium", views = 2 }`
	// BC7 is defined to the bit. The others leave the rounding of blends, and of 5-bit ends, to the decoder.
	tolerance := map[string]int{".bc1": 2, ".bc3": 2, ".bc4": 1, ".bc7": 0, ".png": 0}
	project := newProject(t)
	for _, encoding := range []string{"bc3", "bc7"} {
		g := bakeSample(t, fmt.Sprintf("return { compress = %q, billboard = { size = 32 } }", encoding), relit)
		exported := t.TempDir()
		_, err := export.Write(g.cache, exported, export.Options{})
		must(t, err)
		project.Script(t, godottest.Headless, "decode.gd", g.path)
		for number, page := range g.cache.Manifest.Pages {
			for name, file := range page.Maps {
				want := readPNG(t, filepath.Join(exported, fmt.Sprintf("page%d.%s.png", number, name)))
				for level := 1; level < page.Levels; level++ {
					smaller, err := g.cache.Image(number, name, level)
					must(t, err)
					want = append(want, smaller.Pix...)
				}
				got, err := os.ReadFile(fmt.Sprintf("%s.%d.%s", g.path, number, name))
				must(t, err)
				worst := 0
				for i, value := range want {
					worst = max(worst, int(max(value, got[i])-min(value, got[i])))
				}
				if steps := tolerance[filepath.Ext(file)]; worst > steps {
					t.Errorf("%s, page %d, %s: off by %d steps, want at most %d", encoding, number, name, worst, steps)
				}
			}
		}
	}
}

func readPNG(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	decoded, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	if straight, ok := decoded.(*image.NRGBA); ok {
		return straight.Pix
	}
	opaque := image.NewNRGBA(decoded.Bounds())
	draw.Draw(opaque, opaque.Rect, decoded, image.Point{}, draw.Src)
	return opaque.Pix
}
