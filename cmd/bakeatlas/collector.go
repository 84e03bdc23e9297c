package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// usualMemoryBytes is the soft limit on memory. A bake of any number of ordinary models holds less,
// but Go's collector would let the heap grow to twice what is held.
const usualMemoryBytes = 320 << 20

// paceCollector keeps the process near usualMemoryBytes, unless the user has set a limit.
func paceCollector() {
	if os.Getenv("GOMEMLIMIT") == "" {
		followLiveHeap(struct{}{})
	}
	// The first collection waits for 64 MiB in place of 4, so that a run with nothing to do needs none. Later
	// ones come early: pixels hold no pointers, so collecting them costs less than fresh pages from the system do.
	if os.Getenv("GOGC") == "" {
		const firstPercent, laterPercent = 1600, 40
		debug.SetGCPercent(firstPercent)
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
	}
}

// followLiveHeap sets the limit, and again after each collection: under a fixed one, a huge model
// would have the collector running without pause. A collection's work is the bytes that hold pointers, as
// Lua's tables do, so the limit leaves at least that much room.
func followLiveHeap(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(live)
	held, scanned := int64(live[0].Value.Uint64()), int64(live[1].Value.Uint64())
	debug.SetMemoryLimit(max(usualMemoryBytes, held+max(held/3, scanned)))
	runtime.AddCleanup(new(*byte), followLiveHeap, struct{}{})
}
