package spritepages_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/impostor"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
)

type (
	sprites = map[string]*impostor.Sprite
	shape   = spritetest.Shape
)

func pngPages(size int) spritepages.Options {
	return spritepages.Options{PageSize: size, Encoding: "png"}
}

func everyKind() sprites {
	return sprites{
		"object.plain":   spritetest.Sprite(1, shape{Width: 21, Height: 30}),
		"object.tiny":    spritetest.Sprite(2, shape{Width: 1, Height: 1}),
		"object.ring":    spritetest.Sprite(3, shape{Width: 9, Height: 14, Frames: 4}),
		"object.relit":   spritetest.Sprite(4, shape{Width: 12, Height: 7, Relit: true}),
		"object.glowing": spritetest.Sprite(5, shape{Width: 6, Height: 11, Relit: true, Emission: true}),
		"icon.plain":     spritetest.Sprite(6, shape{Width: 16, Height: 16}),
	}
}

func many(n int) sprites {
	all := sprites{}
	for i := range n {
		all[fmt.Sprintf("object.%d", i)] = spritetest.Sprite(uint64(i), shape{Width: 5 + i*7%30, Height: 5 + i*11%30})
	}
	return all
}

func open(t testing.TB, file []byte) *spritepages.Source {
	t.Helper()
	source, err := spritepages.Open(bytes.NewReader(file), int64(len(file)))
	spritetest.Check(t, err)
	return &source
}

func concurrently(n int, task func(int)) {
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { task(n - 1 - i) })
	}
	group.Wait()
}

// cells returns all that a GPU can sample of each entry: every map and level, with the gutter.
func cells(t testing.TB, file []byte) map[string][]byte {
	t.Helper()
	c := spritetest.Read(t, file)
	entries := maps.Clone(c.Manifest.Billboards)
	maps.Copy(entries, c.Manifest.Icons)
	all := map[string][]byte{}
	for number, page := range c.Manifest.Pages {
		for _, mapName := range slices.Sorted(maps.Keys(page.Maps)) {
			for level := range page.Levels {
				picture, err := c.Image(number, mapName, level)
				spritetest.Check(t, err)
				for key, entry := range entries {
					if entry.Frames[0].Page == number {
						all[key] = appendFrames(all[key], picture, level, entry.Frames)
					}
				}
			}
		}
	}
	return all
}

func appendFrames(to []byte, picture *image.NRGBA, level int, frames []cache.Frame) []byte {
	for _, frame := range frames {
		to = fmt.Append(to, frame.Cutoff, frame.Quad)
		r := frame.Rect
		for y := r[1]>>level - 1; y <= (r[1]+r[3])>>level; y++ {
			to = append(to, picture.Pix[picture.PixOffset(r[0]>>level-1, y):picture.PixOffset((r[0]+r[2])>>level+1, y)]...)
		}
	}
	return to
}

func TestEachUVLandsOnItsOwnFrameTheRightWayUp(t *testing.T) {
	all := everyKind()
	maps.Copy(all, many(40))
	c := spritetest.Read(t, spritetest.Write(t, pngPages(128), all))
	for key, entry := range c.Manifest.Billboards {
		for i, frame := range entry.Frames {
			want, page := all[key].Frames[i], c.Manifest.Pages[frame.Page]
			width, height := float64(page.Width), float64(page.Height)
			area := image.Rect(int(frame.UV[0]*width+0.5), int(frame.UV[1]*height+0.5), int(frame.UV[2]*width+0.5), int(frame.UV[3]*height+0.5))
			if area.Size() != want.Color.Rect.Size() || frame.Rect != [4]int{area.Min.X, area.Min.Y, area.Dx(), area.Dy()} || frame.Quad != want.Quad {
				t.Fatalf("%s: frame %+v is not the %v that was added", key, frame, want.Color.Rect.Size())
			}
			sources := map[string]image.Image{"color": want.Color, "depth": want.Depth, "normal": want.Normal, "material": want.Material, "emission": want.Emission}
			for mapName := range page.Maps {
				got, err := c.Image(frame.Page, mapName, 0)
				spritetest.Check(t, err)
				for p := range area.Dx() * area.Dy() {
					x, y := p%area.Dx(), p/area.Dx()
					covered := want.Color.NRGBAAt(x, y).A > 2 && area.Dx() > 1 // a lone pixel may get a ripple
					if wanted := color.NRGBAModel.Convert(sources[mapName].At(x, y)); covered && got.At(area.Min.X+x, area.Min.Y+y) != wanted {
						t.Fatalf("%s: %s at %d,%d is %v, want %v", key, mapName, x, y, got.At(area.Min.X+x, area.Min.Y+y), wanted)
					}
				}
			}
		}
	}
}

func TestEachKindOfSpriteHasPagesWithOnlyItsOwnMaps(t *testing.T) {
	manifest := spritetest.Read(t, spritetest.Write(t, spritepages.Options{PageSize: 256, Encoding: "bc7"}, everyKind())).Manifest
	var got []string
	for _, page := range manifest.Pages {
		got = append(got, strings.Join(slices.Sorted(maps.Keys(page.Maps)), " "))
	}
	want := []string{"color", "color depth", "color depth material normal", "color depth emission material normal", "color"}
	if !slices.Equal(got, want) || manifest.Icons["icon.plain"].Frames[0].Page != 4 {
		t.Errorf("pages have %q, want %q with the icon on the last", got, want)
	}
	if ring := manifest.Pages[1]; ring.Maps["color"] != "page1.color.bc7" || ring.Mips["depth"][1] != "page1.depth.2.png" {
		t.Errorf("the files are %v and %v", ring.Maps, ring.Mips)
	}
}

func TestACleanCacheIsTheSameBytesInAnyOrderOnAnyGoroutines(t *testing.T) {
	all := many(30)
	all["object.banded"] = spritetest.Sprite(99, shape{Width: 500, Height: 600})
	options := pngPages(1024)
	want := spritetest.Write(t, options, all)

	options.Parallel = concurrently
	keys, scratch := slices.Sorted(maps.Keys(all)), spritetest.Memory()
	made, errs := make([]*spritepages.Sprite, len(keys)), make([]error, len(keys))
	concurrently(len(keys), func(i int) { made[i], errs[i] = options.Cut(keys[i], all[keys[i]], false, scratch) })
	spritetest.Check(t, errors.Join(errs...))
	cut := map[string]*spritepages.Sprite{}
	for i, key := range keys {
		cut[key] = made[i]
	}
	var got bytes.Buffer
	spritetest.Check(t, spritetest.WriteCut(t.Context(), &got, options, scratch, cut))
	if !bytes.Equal(got.Bytes(), want) {
		t.Error("the bytes differ")
	}
	if len(cells(t, want)) != len(all) { // image/png checks the checksum that the bands make up
		t.Error("entries are missing")
	}
}

func TestACacheWithNoSpritesIsWhole(t *testing.T) {
	file := spritetest.Write(t, pngPages(64), nil)
	if pages := spritetest.Read(t, file).Manifest.Pages; pages == nil || len(pages) != 0 || open(t, file).Damage != "" {
		t.Errorf("pages are %v, and damage %q", pages, open(t, file).Damage)
	}
}

func TestASpriteThatFitsNoPageSaysWhatToChange(t *testing.T) {
	// Nine cells of 40 pixels fit, with 32 inside their gutters.
	_, err := pngPages(128).Cut("large", spritetest.Sprite(1, shape{Width: 40, Height: 40, Frames: 9}), false, spritetest.Memory())
	want := "too large for a page: 9 frames of up to 40×40 pixels do not fit 128×128 (use fewer views, lower size to 32, or set pageSize = 256 in the settings)"
	if !errors.Is(err, spritepages.ErrTooLarge) || err.Error() != want {
		t.Errorf("got %v", err)
	}
	spritetest.Write(t, pngPages(128), sprites{"small": spritetest.Sprite(1, shape{Width: 32, Height: 32, Frames: 9})})
}

func TestFramesOfMaxSizeFitAndLargerOnesDoNot(t *testing.T) {
	for _, encoding := range []string{"png", "bc3"} {
		for _, frames := range []int{1, 2, 4, 5, 9} {
			options := spritepages.Options{PageSize: 100, Encoding: encoding}
			size := options.MaxSize(frames)
			add := func(size int) error {
				_, err := options.Cut("key", spritetest.Sprite(1, shape{Width: size, Height: size, Frames: frames}), false, spritetest.Memory())
				return err
			}
			if add(size) != nil || !errors.Is(add(size+1), spritepages.ErrTooLarge) {
				t.Errorf("%s, %d frames: size %d gives %v, and one more %v", encoding, frames, size, add(size), add(size+1))
			}
		}
	}
}

func TestVideoMemoryCountsWholeMipChains(t *testing.T) {
	page := cache.Page{Width: 16, Height: 8, Encoding: "png", Maps: map[string]string{"color": "color.png", "depth": "depth.png"}}
	const pixels, blocks = 128 + 32 + 8 + 2 + 1, 8 + 2 + 1 + 1 + 1
	if got := spritepages.PageMemory(page); got != pixels*5 {
		t.Errorf("plain pixels take %d bytes, want %d", got, pixels*5)
	}
	page.Encoding, page.Maps["color"] = "bc7", "color.bc7"
	if got := spritepages.PageMemory(page); got != blocks*16+pixels {
		t.Errorf("blocks take %d bytes, want %d", got, blocks*16+pixels)
	}
	page.Maps["depth"], page.Maps["normal"] = "depth.bc4", "normal.bc1"
	if got := spritepages.PageMemory(page); got != blocks*(16+8+8) {
		t.Errorf("small blocks take %d bytes, want %d", got, blocks*(16+8+8))
	}
}

func TestTheEstimateOfVideoMemoryIsNearAndNotBelowThePages(t *testing.T) {
	for _, s := range []shape{{Width: 30, Height: 41}, {Width: 10, Height: 20, Frames: 3, Relit: true, Emission: true}} {
		options, all := pngPages(256), sprites{}
		for i := range 50 {
			all[fmt.Sprint(i)] = spritetest.Sprite(1, s)
		}
		actual := spritepages.PageMemory(spritetest.Read(t, spritetest.Write(t, options, all)).Manifest.Pages...)
		estimate := options.VideoMemory(spritepages.Shape{Width: s.Width, Height: s.Height, Frames: s.Frames, Maps: spritemap.For(s.Frames, s.Relit, map[bool]spritemap.Set{true: spritemap.Emission}[s.Emission])})
		if ratio := float64(50*estimate) / float64(actual); ratio < 1 || ratio > 1.15 {
			t.Errorf("%+v: the estimate is %.2f of the pages", s, ratio)
		}
	}
}

type fullDisk struct{ room int }

var errFull = errors.New("the disk is full")

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestWriteReportsAFullDiskAndACancellation(t *testing.T) {
	cut := spritetest.Cut(t, pngPages(128), spritetest.Memory(), sprites{"key": spritetest.Sprite(1, shape{Width: 100, Height: 100})})
	write := func(ctx context.Context, w io.Writer) error {
		return spritetest.WriteCut(ctx, w, pngPages(128), spritetest.Memory(), cut)
	}
	var whole bytes.Buffer
	spritetest.Check(t, write(t.Context(), &whole))
	for room := whole.Len() - 1; room >= 0; room -= 300 {
		if err := write(t.Context(), &fullDisk{room}); !errors.Is(err, errFull) {
			t.Fatalf("with room for %d of %d bytes: %v", room, whole.Len(), err)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := write(cancelled, &whole); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
