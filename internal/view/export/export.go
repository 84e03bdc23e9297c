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
	if err := errors.Join(e.writeAll(), root.Close()); err != nil {
		return e.written, fmt.Errorf("exporting to %s: %w", dir, err)
	}
	return e.written, nil
}

// writeAll writes the manifest last, so that it never names a file that is not there yet.
func (e *exporter) writeAll() error {
	manifest := e.cache.Manifest
	manifest.Pages = slices.Clone(manifest.Pages)
	billboards, icons := byPage(manifest.Billboards), byPage(manifest.Icons)
	for number := range manifest.Pages {
		if err := e.writePage(number, &manifest.Pages[number]); err != nil {
			return err
		}
		if err := e.writeEntries(number, billboards[number], icons[number]); err != nil {
			return err
		}
	}
	text, err := e.cache.File(cachezip.ManifestName)
	// The stored text keeps the keys of later releases, but serves only if it names the files written.
	var stored struct{ Pages []cache.Page }
	if err == nil && (json.Unmarshal(text, &stored) != nil || !reflect.DeepEqual(manifest.Pages, stored.Pages)) {
		text, err = json.Marshal(manifest)
	}
	if err != nil {
		return err
	}
	return e.create(cachezip.ManifestName, text)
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
func (e *exporter) writePage(number int, page *cache.Page) error {
	page.Maps, page.Mips = maps.Clone(page.Maps), maps.Clone(page.Mips)
	for _, mapName := range slices.Sorted(maps.Keys(page.Maps)) {
		files := append([]string{page.Maps[mapName]}, page.Mips[mapName]...)
		for level, stored := range files {
			content, err := e.levelAsPNG(number, mapName, level, stored)
			if err != nil {
				return err
			}
			files[level] = e.names.claim("", strings.TrimSuffix(stored, path.Ext(stored)), ".png")
			if err := e.create(files[level], content); err != nil {
				return err
			}
		}
		if page.Maps[mapName] = files[0]; len(files) > 1 {
			page.Mips[mapName] = files[1:]
		}
	}
	return nil
}

func (e *exporter) levelAsPNG(page int, mapName string, level int, stored string) ([]byte, error) {
	if p := e.cache.Manifest.Pages[page]; cachezip.StoredPlane(p.Encoding, mapName, p.Maps[mapName], level).Encoding == "png" {
		return e.cache.File(stored)
	}
	shown, err := e.cache.Image(page, mapName, level)
	if err != nil {
		return nil, err
	}
	return encodePNG(shown)
}

func (e *exporter) writeEntries(page int, billboards, icons []string) error {
	if !e.options.Sprites && (!e.options.GLB || len(billboards) == 0) {
		return nil
	}
	color, err := e.cache.Image(page, "color", 0)
	if err != nil {
		return err
	}
	manifest := &e.cache.Manifest
	for _, id := range billboards {
		if err := e.writeFrames("billboards", id, manifest.Billboards[id].Frames, color); err != nil {
			return err
		}
		if err := e.writeCards(id, color); err != nil {
			return err
		}
	}
	for _, id := range icons {
		if err := e.writeFrames("icons", id, manifest.Icons[id].Frames, color); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) writeFrames(folder, id string, frames []cache.Frame, color *image.NRGBA) error {
	if !e.options.Sprites {
		return nil
	}
	for i := range frames {
		suffix := ".png"
		if len(frames) > 1 {
			suffix = "." + strconv.Itoa(i) + suffix
		}
		content, err := framePNG(color, &frames[i])
		if err != nil {
			return err
		}
		if err := e.create(e.names.claim(folder, id, suffix), content); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) writeCards(id string, color *image.NRGBA) error {
	if !e.options.GLB {
		return nil
	}
	entry := e.cache.Manifest.Billboards[id]
	content, err := cardsGLB(id, &entry, color)
	if err != nil {
		return fmt.Errorf("%q: %w", id, err)
	}
	return e.create(e.names.claim("glb", id, ".glb"), content)
}

func framePNG(page *image.NRGBA, frame *cache.Frame) ([]byte, error) {
	x, y, width, height := frame.Rect[0], frame.Rect[1], frame.Rect[2], frame.Rect[3]
	return encodePNG(page.SubImage(image.Rect(x, y, x+width, y+height)))
}

func encodePNG(picture image.Image) ([]byte, error) {
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture)
	return file.Bytes(), err
}

// create replaces a file and never writes into it: it may be a link to one elsewhere.
func (e *exporter) create(name string, content []byte) error {
	if err := e.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	if err := e.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := e.root.WriteFile(name, content, 0o666); err != nil {
		return err
	}
	e.written++
	return nil
}
