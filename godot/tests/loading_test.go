//go:build integration

package tests

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/testing/checkout"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
	"github.com/bakeatlas/bakeatlas/internal/testing/manifests"
)

func TestAnAtlasLoadsInTheBackgroundOrWhenItIsNeeded(t *testing.T) {
	t.Parallel()
	path, other := filepath.Join(checkout.Root(), "testdata/format2/bc3.cache"), filepath.Join(checkout.Root(), "testdata/format1/png.cache")
	sample, err := cache.Open(path)
	must(t, err)
	small := manifests.Write(t).Paths
	tiny := small[slices.IndexFunc(small, func(path string) bool { return filepath.Base(path) == "one_view.cache" })]
	output := newProject(t).Script(t, godottest.Headless, "loading.gd", path, other, tiny, withPicturesCutShort(t, tiny))
	for _, want := range []string{
		"shaders of a page, from a thread: 2", "at once: false []", "tint: (1.0, 0.0, 0.0, 1.0)", "only the page asked for: true",
		fmt.Sprintf("loaded: %d billboards, %d pages", len(sample.Manifest.Billboards), len(sample.Manifest.Pages)),
		"icon of the old file: true", "missing: File not found", "the page asked about is first: true", "dropped while loading: true",
		"repaired: File corrupt, then OK", "changed or cut files: most refused true, misread 0",
		`"color.0.png" cannot be decoded`, "undecodable: true", "quits while loading: true",
	} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	_, end, _ := strings.Cut(output, "undecodable: ")
	wantCleanExit(t, end)
}

// withPicturesCutShort writes a sealed copy of a cache, whose PNG files end after their headers.
func withPicturesCutShort(t *testing.T, path string) string {
	t.Helper()
	const headerBytes = 33
	whole, err := cache.Open(path)
	must(t, err)
	manifest, err := os.ReadFile(filepath.Join(checkout.Root(), "testdata/manifests/one_view.json"))
	must(t, err)
	var file bytes.Buffer
	writer, err := cachezip.NewWriter(&file, 1)
	must(t, err)
	must(t, writer.Deflate(cachezip.ManifestName, manifest))
	for _, name := range []string{"color.0.png", "color.1.png"} {
		picture, err := whole.File(name)
		must(t, err)
		must(t, writer.Store(name, headerBytes, crc32.ChecksumIEEE(picture[:headerBytes]), bytes.NewReader(picture[:headerBytes])))
	}
	must(t, writer.Close())
	must(t, os.WriteFile(path+".cut", file.Bytes(), 0o600))
	return path + ".cut"
}
