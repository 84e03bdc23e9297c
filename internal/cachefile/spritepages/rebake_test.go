package spritepages_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
)

func pageArea(t *testing.T, file []byte) (area float64) {
	t.Helper()
	for _, page := range spritetest.Read(t, file).Manifest.Pages {
		area += float64(page.Width * page.Height)
	}
	return area
}

func TestAfter500EditsEverySpriteHasACleanBakesPixelsOnLittleMoreArea(t *testing.T) {
	for encoding, edits := range map[string]int{"png": 500, "bc3": 50} {
		options := spritepages.Options{PageSize: 96, Encoding: encoding}
		random := rand.New(rand.NewPCG(9, 9))
		all := everyKind()
		maps.Copy(all, many(20))
		file := spritetest.Write(t, options, all)
		for edit := range edits {
			keys := slices.Sorted(maps.Keys(all))
			if random.IntN(50) < len(keys) {
				delete(all, keys[random.IntN(len(keys))])
			}
			if random.IntN(2) == 0 {
				s := shape{Width: 1 + random.IntN(30), Height: 1 + random.IntN(30), Frames: 1 + random.IntN(10)/9*2, Relit: random.IntN(10) == 0}
				all[fmt.Sprint("object.new", edit)] = spritetest.Sprite(uint64(edit), s)
			}
			file = spritetest.Write(t, options, all, open(t, file))
			if edit%25 != 24 {
				continue
			}
			clean := spritetest.Write(t, options, all)
			if ratio := pageArea(t, file) / pageArea(t, clean); ratio > 1.3 || !reflect.DeepEqual(cells(t, file), cells(t, clean)) {
				t.Fatalf("%s, edit %d: the pixels differ from a clean bake's, or its area by %.2f", encoding, edit, ratio)
			}
		}
	}
}

// countingReader notes how often each byte is read.
type countingReader struct {
	file  []byte
	reads []int
}

func (c *countingReader) ReadAt(p []byte, at int64) (int, error) {
	n, err := bytes.NewReader(c.file).ReadAt(p, at)
	for i := range n {
		c.reads[int(at)+i]++
	}
	return n, err
}

func TestOnlyThePageThatChangedIsDrawnAndTheRestAreCopied(t *testing.T) {
	all := sprites{}
	for i := range 16 {
		all[fmt.Sprintf("object.%02d", i)] = spritetest.Sprite(uint64(i), shape{Width: 24, Height: 24})
	}
	before := spritetest.Write(t, pngPages(64), all)
	reader := &countingReader{before, make([]int, len(before))}
	old, err := spritepages.Open(reader, int64(len(before)))
	spritetest.Check(t, err)
	clear(reader.reads)

	// Scratch space with no memory spools each cell that is cut out and each band that is drawn.
	spool := &memorySpool{}
	options, scratch := pngPages(64), spritepages.NewScratch(0, func() (spritepages.Spool, error) { return spool, nil })
	delete(all, "object.05")
	all["object.new"] = spritetest.Sprite(99, shape{Width: 24, Height: 24})
	cut := spritetest.Cut(t, options, scratch, all, &old)
	layout := options.Place(slices.Collect(maps.Values(cut)))
	if slices.Max(reader.reads) != 0 {
		t.Error("the old file was read before Write")
	}
	var after bytes.Buffer
	spritetest.Check(t, layout.Write(t.Context(), &after, scratch, spritetest.Manifest(layout, cut), nil))

	const levels, cellsOnAPage = 3, 4
	if want := levels * (cellsOnAPage + 1); spool.writes != want || slices.Max(reader.reads) != 1 {
		t.Errorf("%d cells and bands were made, want %d; a byte was read %d times", spool.writes, want, slices.Max(reader.reads))
	}
	for page := range 4 {
		name := fmt.Sprintf("page%d.color.png", page)
		if same := bytes.Equal(member(t, before, name), member(t, after.Bytes(), name)); same != (page != 1) {
			t.Errorf("%s is the same: %v", name, same)
		}
	}
}

type memorySpool struct {
	content []byte
	writes  int
}

func (m *memorySpool) ReadAt(p []byte, at int64) (int, error) { return copy(p, m.content[at:]), nil }

func (m *memorySpool) WriteAt(p []byte, at int64) (int, error) {
	m.content, m.writes = append(m.content[:at], p...), m.writes+1
	return len(p), nil
}

func member(t testing.TB, file []byte, name string) []byte {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	spritetest.Check(t, err)
	opened, err := archive.Open(name)
	spritetest.Check(t, err)
	content, err := io.ReadAll(opened)
	spritetest.Check(t, err)
	return content
}

func TestKeepingEverySpriteGivesTheSameBytes(t *testing.T) {
	all := many(12)
	file := spritetest.Write(t, pngPages(64), all)
	if !bytes.Equal(spritetest.Write(t, pngPages(64), all, open(t, file)), file) {
		t.Error("the bytes differ")
	}
}

func TestAnotherPageSizeRepacksStoredSpritesToACleanBakesBytes(t *testing.T) {
	all := many(30)
	options := spritepages.Options{PageSize: 64, Encoding: "bc3"}
	old := open(t, spritetest.Write(t, options, all))
	options.PageSize = 256
	if !bytes.Equal(spritetest.Write(t, options, all, old), spritetest.Write(t, options, all)) {
		t.Error("the bytes differ")
	}
	if err := pngPages(16).Fit(old.Sprite("object.2")); !errors.Is(err, spritepages.ErrTooLarge) {
		t.Errorf("keeping a sprite on a page that is too small: %v", err)
	}
}

func TestSpritesOfABaseAndOfAnOldCacheMix(t *testing.T) {
	all, modded := many(20), everyKind()
	base, old := open(t, spritetest.Write(t, pngPages(96), all)), open(t, spritetest.Write(t, pngPages(96), modded))
	maps.Copy(all, modded)
	delete(all, "object.3")
	if !reflect.DeepEqual(cells(t, spritetest.Write(t, pngPages(96), all, old, base)), cells(t, spritetest.Write(t, pngPages(96), all))) {
		t.Error("the pixels differ from a clean bake's")
	}
}

func TestTheSpoolIsAskedForOnlyWhenNeededAndChangesNoByte(t *testing.T) {
	all, asked := many(20), 0
	options := pngPages(96)
	options.Parallel = concurrently
	spool := func() (spritepages.Spool, error) {
		asked++
		file, err := os.Create(filepath.Join(t.TempDir(), "spool"))
		t.Cleanup(func() { spritetest.Check(t, file.Close()) })
		return file, err
	}
	write := func(memoryBytes int64) []byte {
		var file bytes.Buffer
		scratch := spritepages.NewScratch(memoryBytes, spool)
		spritetest.Check(t, spritetest.WriteCut(t.Context(), &file, options, scratch, spritetest.Cut(t, options, scratch, all)))
		return file.Bytes()
	}
	want := write(spritepages.ScratchBytes)
	if asked != 0 {
		t.Error("a small cache asked for the spool")
	}
	if got := write(10_000); asked != 1 || !bytes.Equal(got, want) {
		t.Errorf("the spool was asked for %d times, or the bytes differ", asked)
	}

	full := spritepages.NewScratch(0, func() (spritepages.Spool, error) { return nil, errFull })
	if _, err := options.Cut("key", all["object.1"], false, full); !errors.Is(err, errFull) {
		t.Errorf("with no room for a spool: %v", err)
	}
}

func BenchmarkCacheOf1870Sprites(b *testing.B) {
	all, options := sprites{}, pngPages(2048)
	for i := range 1870 {
		all[fmt.Sprintf("object.%064d", i)] = spritetest.Sprite(uint64(i), shape{Width: 40 + i%89, Height: 128})
	}
	file, keys := spritetest.Write(b, options, all), slices.Sorted(maps.Keys(all))
	b.Run("clean", func(b *testing.B) {
		for b.Loop() {
			spritetest.Write(b, options, all)
		}
	})
	b.Run("one deleted", func(b *testing.B) {
		fewer := maps.Clone(all)
		delete(fewer, keys[0])
		for b.Loop() {
			spritetest.Write(b, options, fewer, open(b, file))
		}
	})
	b.Run("unchanged", func(b *testing.B) {
		for b.Loop() {
			old := open(b, file)
			for _, key := range keys {
				spritetest.Check(b, options.Fit(old.Sprite(key)))
			}
		}
	})
}
