package workspace

import (
	"errors"
	"runtime"
	"strings"
	"testing"
)

func TestALargeDataFileIsNeverHeldInMemory(t *testing.T) {
	const line = "1,fetchUser,2,fetchUsers,padding,padding,padding,padding,padding,padding,padding,padding\n"
	const size = 30 << 20
	tr := newTree(t, false, "data.csv", strings.Repeat(line, size/len(line)))
	files := tr.barrier(tr.open(false)).Files

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	found, skipped, err := Words(t.Context(), files, "fetchUser")
	runtime.ReadMemStats(&after)

	if err != nil || len(found) > 0 || len(skipped) != 1 || !errors.Is(skipped[0].Reason, CountedError{size / len(line)}) {
		t.Fatalf("found %d files, skipped %v, error %v", len(found), skipped, err)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/2 {
		t.Errorf("allocated %d MB", allocated>>20)
	}
}
