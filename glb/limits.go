package glb

import (
	"fmt"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

const (
	// maxBytes bounds a model's files together with everything decoded from them. It also bounds time,
	// because work that is repeated on shared data is charged each time.
	maxBytes = 512 << 20
	// maxTextBytes is lower, because a data URI is copied twice on its way to a buffer.
	maxTextBytes = 100 << 20
	// jsonCost is charged for each byte of JSON that may be decoded many times, as that is slow.
	jsonCost = 8
	// nameCost is charged for each byte of a name, each time that it is searched for suffixes.
	nameCost = 16
	// These bound the decoded document: "{}" can become 400 bytes, and a key an entry in two maps.
	maxJSONObjects = 400_000
	maxJSONKeys    = 1_000_000
	maxJSONValues  = 4_000_000
	// maxTriangles, maxPrimitives and maxNodes count each instance, as the rasterizer has to.
	maxTriangles  = 10_000_000
	maxPrimitives = 500_000
	maxNodes      = 200_000
	// maxDepth keeps every recursion over the tree shallow.
	maxDepth = 1000
	// maxPathBytes bounds the path of a file or of a node.
	maxPathBytes = 4096
	// maxWarnings keeps a broken file from flooding the terminal and the cache.
	maxWarnings = 20
)

func tooLarge(limit int, what string) error {
	return unsupportedError(fmt.Sprintf("the model is past the limit of %d %s", limit, what))
}

// spend takes count items of size bytes from the model's allowance, before they are made.
func (l *loader) spend(count, size int) {
	if count <= maxBytes {
		l.spentBytes += int64(count) * int64(size)
	}
	if count > maxBytes || l.spentBytes > maxBytes {
		abort.With(tooLarge(maxBytes>>20, "MiB of files and decoded data"))
	}
}
