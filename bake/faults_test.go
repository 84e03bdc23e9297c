package bake

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

func (g *game) setCache(content []byte) { g.ok(os.WriteFile(g.options.Cache, content, 0o600)) }

func (g *game) wantNoLeftovers() {
	g.t.Helper()
	for _, entry := range must(os.ReadDir(filepath.Dir(g.options.Cache))) {
		if name := entry.Name(); name != CacheName && !strings.HasSuffix(name, ".lock") {
			g.t.Errorf("%s is left beside the cache", name)
		}
	}
}

func TestAFailureAtEveryFileOperationLeavesTheOldCacheOrTheNew(t *testing.T) {
	g := bakedIsland(t)
	g.options.Jobs = 1
	old := g.bytes()
	g.write("models/leaf.png", swatch(blue))
	g.bake()
	next, operations := g.bytes(), g.operations
	if g.count("write") == 0 || g.count("sync") == 0 || g.count("rename") == 0 {
		t.Fatalf("the operations are %v", operations)
	}
	for failing, name := range operations {
		if strings.HasPrefix(name, "draw") {
			continue
		}
		g.setCache(old)
		g.interfere = func(string) error {
			if len(g.operations) == failing+1 {
				return errors.New("the injected fault")
			}
			return nil
		}
		result, err := g.run()
		switch {
		case err != nil:
			if !strings.Contains(err.Error(), "the injected fault") || !bytes.Equal(g.bytes(), old) {
				t.Errorf("%s failed with %q, or the old cache is touched", name, err)
			}
		case result.Incomplete:
			g.wantMessage(result, "error", "the injected fault")
		case !bytes.Equal(g.bytes(), next):
			t.Errorf("%s failed unnoticed, and the cache is not the new one", name)
		}
		g.interfere = nil
		g.bake()
		g.wantColour("object.palm", blue)
		g.wantColour("object.rock", red)
		g.wantNoLeftovers()
	}
}

func TestCancellingAtAnyOperationLeavesTheOldCacheOrTheNew(t *testing.T) {
	g := bakedIsland(t)
	old := g.bytes()
	g.write("models/leaf.png", swatch(blue))
	g.bake()
	next := g.bytes()
	for at := range len(g.operations) {
		g.setCache(old)
		ctx, cancel := context.WithCancel(t.Context())
		g.interfere = func(string) error {
			if len(g.operations) > at {
				cancel()
			}
			return nil
		}
		_, err := Run(ctx, g.watched())
		cancel()
		if cancelled := errors.Is(err, context.Canceled) && bytes.Equal(g.bytes(), old); !cancelled && (err != nil || !bytes.Equal(g.bytes(), next)) {
			t.Errorf("cancelling after %v gave %v and a third cache", g.operations[:at], err)
		}
		g.wantNoLeftovers()
	}
}

func TestARunWithNothingToDoNeedsNoWritableFolder(t *testing.T) {
	g := bakedIsland(t)
	g.interfere = func(operation string) error {
		if operation == "lock" || operation == "create" {
			return os.ErrPermission
		}
		return nil
	}
	g.wantNames("kept", g.settled().Kept, "object.palm", "object.rock")
}

func TestAModelThatChangesDuringABakeIsStoredUnderTheChecksumOfWhatWasDrawn(t *testing.T) {
	g := bakedIsland(t)
	g.write("models/rock.glb", card(2, 1, paint(green)))
	drawn := card(2, 1, paint(blue))
	g.interfere = func(operation string) error {
		switch {
		case operation == "source res://models/rock.glb" && g.count(operation) == 2:
			g.write("models/rock.glb", drawn)
		case operation == "draw res://models/rock.glb":
			g.write("models/rock.glb", card(2, 1, paint(yellow)))
		}
		return nil
	}
	g.bake()
	g.wantColour("object.rock", blue)
	got := g.cache().Manifest.Billboards["object.rock"].Sources["res://models/rock.glb"]
	if want := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(drawn))); got != want {
		t.Errorf("the checksum is %s, want %s", got, want)
	}
	g.interfere = nil
	g.wantNames("baked", g.bake().Baked, "object.rock")
	g.wantColour("object.rock", yellow)
}

func TestBakesOfOneCacheTakeTurns(t *testing.T) {
	g := newGame(t, islandFiles())
	var bakes sync.WaitGroup
	var writers atomic.Int32
	for range 8 {
		bakes.Go(func() {
			if result, err := Run(t.Context(), g.options); err != nil {
				t.Error(err)
			} else if result.Changed {
				writers.Add(1)
			}
		})
	}
	bakes.Wait()
	if writers.Load() != 1 {
		t.Errorf("%d of eight bakes wrote the cache", writers.Load())
	}
	g.settled()
}

func TestAPanicOnOneModelFailsOnlyItsDefinition(t *testing.T) {
	g := newGame(t, islandFiles())
	g.interfere = func(operation string) error {
		if operation == "draw res://models/palm.glb" {
			panic("the injected panic")
		}
		return nil
	}
	result := g.bake()
	g.wantNames("failed", result.Failed, "object.palm")
	g.wantNames("baked", result.Baked, "object.rock")
	g.wantMessage(result, "error", "palm.glb", "the injected panic")
	g.settled()
}

func TestAFilePastTheSizeLimitIsRefusedUnread(t *testing.T) {
	g := bakedIsland(t)
	g.ok(os.Truncate(g.path("models/rock.glb"), sources.MaxFileBytes+1))
	g.wantMessage(g.bake(), "error", "rock.glb", "512 MiB")
	if g.settled(); g.count("source res://models/rock.glb") > 0 {
		t.Error("the file was read")
	}
}

func TestTexturesThatAreTooLargeTogetherAreRefusedUndecoded(t *testing.T) {
	// Only the header of this picture says that it is 8192 by 8192.
	huge := []byte(swatch(red))
	const sizeAt, headerAt, checksumAt = 16, 12, 29
	binary.BigEndian.PutUint64(huge[sizeAt:], 8192<<32|8192)
	binary.BigEndian.PutUint32(huge[checksumAt:], crc32.ChecksumIEEE(huge[headerAt:checksumAt]))
	files := map[string]string{"defs/a.lua": `def.object.a = { model = "res://a.glb" }`}
	var shapes []gltftest.Shape
	for i := range 5 {
		files[fmt.Sprint(i, ".png")] = string(huge)
		shapes = append(shapes, gltftest.Quad(float32(i), 0, float32(i+1), 3, textured(fmt.Sprint(i, ".png"))))
	}
	files["a.glb"] = string(gltftest.GLB(gltftest.Part("wall", shapes...)))
	g := newGame(t, files)
	if g.wantMessage(g.bake(), "error", "128 megapixels"); g.count("draw") > 0 {
		t.Error("the model was drawn")
	}
}

func TestAnotherKindOfFileIsOverwrittenOnlyByForce(t *testing.T) {
	g := newGame(t, islandFiles())
	precious := []byte("a player's saved game, which is named as the cache by mistake")
	g.setCache(precious)
	_, checkErr := Check(t.Context(), g.options)
	if _, err := g.run(); err == nil || checkErr == nil || !strings.Contains(err.Error(), "--force") || !bytes.Equal(g.bytes(), precious) {
		t.Fatalf("the errors are %v and %v", err, checkErr)
	}
	g.options.Force = true
	g.bake()
	g.wantColour("object.rock", red)
}

func TestDamageIsNoticedByCheckAndRepairedByABake(t *testing.T) {
	g := bakedIsland(t)
	whole := g.bytes()
	const samples = 40
	// The first bytes are what tells a cache from some other file.
	for at := 64; at < len(whole); at += len(whole) / samples {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 0x10
		for _, damaged := range [][]byte{flipped, whole[:at]} {
			g.setCache(damaged)
			stale := g.check().Changed
			result := g.bake()
			if stale != result.Changed || len(damaged) < len(whole) && !stale {
				t.Errorf("at %d of %d bytes, check says stale: %v, and the bake wrote: %v", at, len(damaged), stale, result.Changed)
			}
			if stale {
				g.wantMessage(result, "info", "damaged")
			}
			g.wantColour("object.palm", green)
			g.wantColour("object.rock", red)
		}
	}
}

func TestABakeKeepsThePagesThatAreWhole(t *testing.T) {
	g := bakedIsland(t)
	g.write("defs/z.lua", "def.item.coin = { model = 'res://models/rock.glb', icon = { size = 32 } }")
	g.bake()
	c, damaged := g.cache(), g.bytes()
	iconPage := must(c.File(c.Manifest.Pages[c.Manifest.Icons["item.coin"].Frames[0].Page].Maps["color"]))
	damaged[bytes.Index(damaged, iconPage)+len(iconPage)/2] ^= 1
	g.setCache(damaged)
	result := g.bake()
	g.wantNames("baked", result.Baked, "item.coin")
	if result.Stale["item.coin"] != "its icon is damaged" {
		t.Errorf("stale is %v", result.Stale)
	}
	g.wantSameAsClean()
}

func TestACacheOfANewerFormatIsReplaced(t *testing.T) {
	g := bakedIsland(t)
	whole := g.bytes()
	var newer bytes.Buffer
	writer := zip.NewWriter(&newer)
	for i, file := range must(zip.NewReader(bytes.NewReader(whole), int64(len(whole)))).File[:2] {
		content := must(io.ReadAll(must(file.Open())))
		content = bytes.Replace(content, []byte("1"), fmt.Append(nil, cache.Format+1), 1)
		must(must(writer.CreateHeader(&zip.FileHeader{Name: file.Name, Method: []uint16{zip.Store, zip.Deflate}[i]})).Write(content))
	}
	g.ok(writer.Close())
	g.setCache(newer.Bytes())
	g.wantMessage(g.bake(), "info", "newer")
	if !bytes.Equal(g.bytes(), whole) {
		t.Error("the cache is not a clean bake's")
	}
}
