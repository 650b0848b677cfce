package memory

import (
	"runtime"
	"testing"
)

func TestReleaseFreesWhatTheLastCollectionFoundInUse(t *testing.T) {
	const size = 4 * worthReleasing
	for range 2 {
		work := make([]byte, size)
		runtime.GC()
		runtime.KeepAlive(work)
		Release()
		if held := heldBytes(); held >= size {
			t.Fatalf("the heap still holds %d bytes", held)
		}
	}
}
