package cachezip

import (
	"fmt"

	"github.com/bakeatlas/bakeatlas/internal/input/jsonsize"
)

// What a cache may unpack to. Each is checked before the memory is taken.
const (
	// MaxTextBytes bounds the manifest and the bake's own members.
	MaxTextBytes = 128 << 20
	// EntryBytes and FrameBytes are generous estimates of their text in the manifest, without an entry's sides.
	EntryBytes, FrameBytes = 1000, 360
	// MaxPageSide is the largest texture that desktop GPUs take, in pixels.
	MaxPageSide = 16384

	// Blocks pack to about a third. The factor leaves room for pages that are mostly empty.
	unpackedFactor = 16
	unpackedSlack  = 3 * MaxTextBytes
	// maxGrowthBytes is how much more than its own size a cache of format 1 may unpack to, which is what
	// the first C# reader takes. A later format may unpack to this much more than unpackedFactor allows.
	maxGrowthBytes = 128 << 20
	// maxMembers is 4,000 pages with every map, and what a ZIP holds without its 64-bit extension.
	maxMembers = 1<<16 - 1

	// Two bytes of JSON can stand for 200 in memory, so the values are counted too.
	maxEntries     = 500_000
	maxEntryValues = 2_000_000
	maxValues      = 12_000_000
)

// CheckManifest refuses a manifest that would take too much memory to parse.
func CheckManifest(manifest []byte) error {
	// The depths of the lists that hold entries, and of those within an entry.
	const entryDepth, frameDepth = 2, 4
	if len(manifest) < maxEntries {
		return nil
	}
	count := jsonsize.Count(manifest)
	if count.CommasAt[entryDepth] > maxEntries || count.CommasAt[frameDepth] > maxEntryValues || count.Commas > maxValues {
		return fmt.Errorf("%s has more entries or frames than a reader takes", ManifestName)
	}
	return nil
}
