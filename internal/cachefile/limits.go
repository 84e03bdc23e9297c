package cachefile

import "fmt"

// What a cache may unpack to. Each is checked before the memory is taken.
const (
	// MaxTextBytes bounds the manifest and the bake's own members. An entry takes about 1 kB, and a
	// frame 0.3 kB.
	MaxTextBytes = 128 << 20
	// MaxPageSide is the largest texture that desktop GPUs take, in pixels.
	MaxPageSide = 16384

	// Pages are stored as they are, so only the text should unpack to more than the file holds. The
	// factor leaves room for a cache that another program has zipped again.
	unpackedFactor = 16
	unpackedSlack  = 3 * MaxTextBytes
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
	var depth, entries, entryValues, values int
	inString := false
	for i := 0; i < len(manifest); i++ {
		switch c := manifest[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == ',':
			values++
			switch depth {
			case entryDepth:
				entries++
			case frameDepth:
				entryValues++
			}
		}
	}
	if entries > maxEntries || entryValues > maxEntryValues || values > maxValues {
		return fmt.Errorf("%s has more entries or frames than a reader takes", ManifestName)
	}
	return nil
}
