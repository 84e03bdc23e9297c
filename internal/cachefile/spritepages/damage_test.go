package spritepages_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
	"github.com/bakeatlas/bakeatlas/internal/view/inspect"
)

var mutations = flag.Int("mutations", 300, "how many mutated caches to try")

// smallCache has one sprite on page 0 and one on page 1.
func smallCache(t testing.TB) ([]byte, sprites) {
	t.Helper()
	all := sprites{
		"object.a": spritetest.Sprite(1, shape{Width: 5, Height: 4}),
		"icon.b":   spritetest.Sprite(2, shape{Width: 3, Height: 3}),
	}
	return spritetest.Write(t, pngPages(64), all), all
}

// spans returns where each member's packed bytes start and end.
func spans(t *testing.T, file []byte) map[string][2]int {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	spritetest.Check(t, err)
	all := map[string][2]int{}
	for _, m := range archive.File {
		at, err := m.DataOffset()
		spritetest.Check(t, err)
		all[m.Name] = [2]int{int(at), int(at) + int(m.CompressedSize64)}
	}
	return all
}

// checkDamaged takes a cache that lacks the bytes from one offset to another, and expects all that lay
// outside them to be kept, and nothing wrong to be read.
func checkDamaged(t *testing.T, what string, damaged, whole []byte, where map[string][2]int, from, to int) {
	t.Helper()
	source, err := spritepages.Open(bytes.NewReader(damaged), int64(len(damaged)))
	if err != nil || source.Damage == "" {
		t.Fatalf("%s is not taken for damage: %v", what, err)
	}
	spared := func(prefix string) bool {
		for name, span := range where {
			// A damaged length in a member's own header hides its start from the directory too.
			if header := span[0] - len(name) - 30; strings.HasPrefix(name, prefix) && from < span[1] && to > header {
				return false
			}
		}
		return true
	}
	for key, page := range map[string]string{"object.a": "page0", "icon.b": "page1"} {
		if spared("sprites") && spared(page) && source.Sprite(key) == nil {
			t.Fatalf("%s loses %s", what, key)
		}
	}
	if state := source.State; string(state) != spritetest.State && (spared("state") || state != nil) {
		t.Fatalf("%s leaves the state %q", what, state)
	}
	c, err := cache.Read(bytes.NewReader(damaged), int64(len(damaged)))
	if err != nil && !errors.Is(err, cache.ErrDamaged) {
		t.Fatalf("%s: %v", what, err)
	}
	if err == nil && (!reflect.DeepEqual(c.Manifest, spritetest.Read(t, whole).Manifest) || !reflect.DeepEqual(cells(t, damaged), cells(t, whole))) {
		t.Fatalf("%s is read without an error, and differs", what)
	}
}

func TestEveryTruncationIsNoticedAndWhatComesBeforeItIsKept(t *testing.T) {
	whole, _ := smallCache(t)
	where := spans(t, whole)
	for length := range whole {
		checkDamaged(t, fmt.Sprintf("a cut at %d", length), whole[:length], whole, where, length, len(whole))
	}
}

func TestEveryFlippedByteIsNoticedAndCostsOnlyItsOwnMember(t *testing.T) {
	whole, all := smallCache(t)
	where := spans(t, whole)
	for at := range whole {
		damaged := bytes.Clone(whole)
		damaged[at] ^= []byte{0x01, 0xff, 0x20}[at%3]
		checkDamaged(t, fmt.Sprintf("a flip at %d", at), damaged, whole, where, at, at+1)
		if at%17 == 0 && !bytes.Equal(spritetest.Write(t, pngPages(64), all, open(t, damaged)), whole) {
			t.Fatalf("a flip at %d is not repaired", at)
		}
	}
}

func TestDamageNamesTheFiles(t *testing.T) {
	whole, _ := smallCache(t)
	where := spans(t, whole)
	flipped := bytes.Clone(whole)
	flipped[where["page1.color.png"][0]]++
	swapped := spritetest.Rezip(t, whole, func(name string, content []byte) (string, []byte) {
		return strings.NewReplacer("page0.color.png", "page1.color.png", "page1.color.png", "page0.color.png").Replace(name), content
	})
	for want, file := range map[string][]byte{
		"":                                      whole,
		"the file is empty":                     nil,
		"page1.color.png is damaged or missing": flipped,
		"page0.color.png and page1.color.png are damaged or missing":     swapped,
		"page0.color.png and 5 more of its files are damaged or missing": whole[:where["page0.color.png"][0]],
		"manifest.json, sprites.bin and state are damaged or missing":    make([]byte, 5000),
		"it is not byte for byte as it was written":                      append(bytes.Clone(whole), 0),
	} {
		if got := open(t, file).Damage; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

type failingReader struct{}

func (failingReader) ReadAt([]byte, int64) (int, error) { return 0, errFull }

func TestAFailedReadIsNotTakenForDamage(t *testing.T) {
	if _, err := spritepages.Open(failingReader{}, 1000); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
}

// exercise does with a file all that a game, inspect and a bake would. It may fail, but not panic.
func exercise(t *testing.T, file []byte) {
	t.Helper()
	if c, err := cache.Read(bytes.NewReader(file), int64(len(file))); err == nil {
		spritetest.Check(t, inspect.New(&c.Manifest).WriteText(io.Discard))
		for number, page := range c.Manifest.Pages {
			for mapName := range page.Maps {
				if picture, err := c.Image(number, mapName, 0); err == nil && len(picture.Pix) != 4*page.Width*page.Height {
					t.Fatalf("a page of %d×%d has %d bytes", page.Width, page.Height, len(picture.Pix))
				}
			}
		}
	}
	source, err := spritepages.Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return
	}
	// Another page size has every page cut up.
	options, kept := pngPages(80), map[string]*spritepages.Sprite{}
	for key := range everyKind() {
		if sprite := source.Sprite(key); sprite != nil && options.Fit(sprite) == nil {
			kept[key] = sprite
		}
	}
	var rewritten bytes.Buffer
	if spritetest.WriteCut(t.Context(), &rewritten, options, spritetest.Memory(), kept) == nil {
		if damage := open(t, rewritten.Bytes()).Damage; damage != "" {
			t.Fatalf("what was kept is written damaged: %s", damage)
		}
	}
}

func seedCaches(t testing.TB) [][]byte {
	t.Helper()
	return [][]byte{
		spritetest.Write(t, pngPages(96), everyKind()),
		spritetest.Write(t, spritepages.Options{PageSize: 96, Encoding: "bc7"}, everyKind()),
	}
}

func mutate(random *rand.Rand, content []byte) []byte {
	content = bytes.Clone(content)
	for range 1 + random.IntN(3) {
		if len(content) < 8 {
			break
		}
		at := random.IntN(len(content) - 4)
		switch random.IntN(5) {
		case 0:
			content[at] ^= 1 << random.IntN(8)
		case 1:
			binary.LittleEndian.PutUint32(content[at:], []uint32{0, 1, 16, 16384, 1<<31 - 1, 1<<32 - 1}[random.IntN(6)])
		case 2:
			content = slices.Delete(content, at, at+random.IntN(min(len(content)-at, 200)))
		default: // another number leaves JSON well-formed
			if digit := bytes.IndexAny(content[at:], "0123456789"); digit >= 0 {
				content = slices.Replace(content, at+digit, at+digit+1, []byte([]string{"0", "7", "-1", "4096", "9223372036854775807"}[random.IntN(5)])...)
			}
		}
	}
	return content
}

// editMember changes a member and makes its checksum right, so that the change reaches the parsers.
func editMember(t *testing.T, file []byte, target string, edit func([]byte) []byte) []byte {
	t.Helper()
	return spritetest.Rezip(t, file, func(name string, content []byte) (string, []byte) {
		if name == target {
			content = edit(content)
		}
		return name, content
	})
}

func TestMutatedCachesGiveNoPanicAndNoHang(t *testing.T) {
	seeds := seedCaches(t)
	for i := range *mutations {
		random := rand.New(rand.NewPCG(uint64(i), 0))
		edit := func(content []byte) []byte { return mutate(random, content) }
		seed := seeds[i%len(seeds)]
		if target := []string{"", "manifest.json", "sprites.bin", "page1.depth.png", "manifest.json"}[i%5]; target != "" {
			exercise(t, editMember(t, seed, target, edit))
		} else {
			exercise(t, edit(seed))
		}
	}
}

func FuzzCache(f *testing.F) {
	small, _ := smallCache(f)
	f.Add(small)
	for _, seed := range seedCaches(f) {
		f.Add(seed)
	}
	f.Fuzz(exercise)
}

// FuzzMembers gets past the checksums, which stop nearly all of FuzzCache's inputs.
func FuzzMembers(f *testing.F) {
	seed, names := seedCaches(f)[1], []string{"manifest.json", "sprites.bin", "page0.color.bc7", "page1.depth.png"}
	for i, name := range names {
		f.Add(uint8(i), member(f, seed, name))
	}
	f.Fuzz(func(t *testing.T, target uint8, content []byte) {
		exercise(t, editMember(t, seed, names[int(target)%len(names)], func([]byte) []byte { return content }))
	})
}
