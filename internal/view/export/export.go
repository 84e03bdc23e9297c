// Package export writes a cache out as plain files, and never outside the folder that it is given.
package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// Options say what to write beside manifest.json and the pages.
type Options struct {
	// Sprites writes each frame as its own PNG, under billboards/ and icons/.
	Sprites bool
	// GLB writes each billboard as a model of textured cards, under glb/.
	GLB bool
}

type exporter struct {
	cache   *cache.Cache
	options Options
	root    *os.Root
	names   names
	written int
}

// Write makes dir if it is missing, and returns how many files it wrote there.
func Write(c *cache.Cache, dir string, options Options) (int, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return 0, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return 0, err
	}
	e := &exporter{cache: c, options: options, root: root, names: names{}}
	if err := errors.Join(abort.Catch(e.writeAll), root.Close()); err != nil {
		return e.written, fmt.Errorf("exporting to %s: %w", dir, err)
	}
	return e.written, nil
}

// writeAll writes the manifest last, so that it never names a file that is not there yet.
func (e *exporter) writeAll() {
	manifest := e.cache.Manifest
	manifest.Pages = slices.Clone(manifest.Pages)
	billboards, icons := byPage(manifest.Billboards), byPage(manifest.Icons)
	for number := range manifest.Pages {
		e.writePage(number, &manifest.Pages[number])
		e.writeEntries(number, billboards[number], icons[number])
	}
	text := abort.Must(e.cache.File(cachezip.ManifestName))
	// The stored text keeps the keys of later releases, but serves only if it names the files written.
	var stored struct{ Pages []cache.Page }
	if json.Unmarshal(text, &stored) != nil || !reflect.DeepEqual(manifest.Pages, stored.Pages) {
		text = abort.Must(json.Marshal(manifest))
	}
	e.create(cachezip.ManifestName, text)
}

// byPage lists the entries of each page, sorted, so that a page is decoded once.
func byPage(entries map[string]cache.Entry) map[int][]string {
	ids := map[int][]string{}
	for _, id := range slices.Sorted(maps.Keys(entries)) {
		page := entries[id].Frames[0].Page
		ids[page] = append(ids[page], id)
	}
	return ids
}

// writePage writes every level of every map as a PNG, and gives page their new names.
func (e *exporter) writePage(number int, page *cache.Page) {
	page.Maps, page.Mips = maps.Clone(page.Maps), maps.Clone(page.Mips)
	for _, mapName := range slices.Sorted(maps.Keys(page.Maps)) {
		files := append([]string{page.Maps[mapName]}, page.Mips[mapName]...)
		for level, stored := range files {
			files[level] = e.names.claim("", strings.TrimSuffix(stored, path.Ext(stored)), ".png")
			if cachezip.StoredPlane(page.Encoding, mapName, page.Maps[mapName], level).Encoding == "png" {
				e.create(files[level], abort.Must(e.cache.File(stored)))
			} else {
				e.create(files[level], encodePNG(abort.Must(e.cache.Image(number, mapName, level))))
			}
		}
		if page.Maps[mapName] = files[0]; len(files) > 1 {
			page.Mips[mapName] = files[1:]
		}
	}
}

func (e *exporter) writeEntries(page int, billboards, icons []string) {
	if !e.options.Sprites && (!e.options.GLB || len(billboards) == 0) {
		return
	}
	color := abort.Must(e.cache.Image(page, "color", 0))
	for _, id := range billboards {
		entry := e.cache.Manifest.Billboards[id]
		e.writeFrames("billboards", id, entry.Frames, color)
		if e.options.GLB {
			e.create(e.names.claim("glb", id, ".glb"), cardsGLB(id, &entry, color))
		}
	}
	for _, id := range icons {
		e.writeFrames("icons", id, e.cache.Manifest.Icons[id].Frames, color)
	}
}

func (e *exporter) writeFrames(folder, id string, frames []cache.Frame, color *image.NRGBA) {
	if !e.options.Sprites {
		return
	}
	for i := range frames {
		suffix := ".png"
		if len(frames) > 1 {
			suffix = "." + strconv.Itoa(i) + suffix
		}
		e.create(e.names.claim(folder, id, suffix), framePNG(color, &frames[i]))
	}
}

func framePNG(page *image.NRGBA, frame *cache.Frame) []byte {
	x, y, width, height := frame.Rect[0], frame.Rect[1], frame.Rect[2], frame.Rect[3]
	return encodePNG(page.SubImage(image.Rect(x, y, x+width, y+height)))
}

func encodePNG(picture image.Image) []byte {
	var file bytes.Buffer
	abort.If((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture))
	return file.Bytes()
}

// create replaces a file and never writes into it: it may be a link to one elsewhere.
func (e *exporter) create(name string, content []byte) {
	abort.If(e.root.MkdirAll(path.Dir(name), 0o777))
	if err := e.root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		abort.If(err)
	}
	abort.If(e.root.WriteFile(name, content, 0o666))
	e.written++
}
