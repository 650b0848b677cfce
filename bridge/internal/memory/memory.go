// Package memory gives back to the system what this process no longer needs.
package memory

import (
	"runtime/debug"
	"runtime/metrics"
)

// worthReleasing is how many unused bytes justify a collection, which takes some 30 ms.
const worthReleasing = 16 << 20

// Release gives back what a large question needed. Go would take minutes to.
func Release() {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"}, {Name: "/gc/heap/live:bytes"},
	}
	metrics.Read(samples)
	held, live := samples[0].Value.Uint64()+samples[1].Value.Uint64(), samples[2].Value.Uint64()
	if held > live+worthReleasing {
		debug.FreeOSMemory()
		trimParsers()
	}
}
