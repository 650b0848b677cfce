// Package memory gives back to the system what this process no longer needs.
package memory

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// worthReleasing is how many bytes of growth justify a collection, which takes some 30 ms.
const worthReleasing = 16 << 20

var (
	mu sync.Mutex
	// lowest is the least that the heap has been seen to hold since the last release.
	// The collector's own figure for live bytes will not do in its place: that may date
	// from the middle of a large question.
	lowest uint64
)

// Release gives back what a large question needed. Go would take minutes to.
func Release() {
	mu.Lock()
	defer mu.Unlock()
	held := heldBytes()
	if held <= lowest+worthReleasing {
		lowest = min(lowest, held)
		return
	}
	debug.FreeOSMemory()
	trimParsers()
	lowest = heldBytes()
}

// heldBytes is what the heap has taken from the system, in use or not.
func heldBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}
