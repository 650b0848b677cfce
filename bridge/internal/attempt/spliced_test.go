package attempt

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestSplicedTranslatesOffsetsBothWays(t *testing.T) {
	original := []byte("a XX b YYYY c")
	var s spliced
	s.replace(original, source.Span{Start: 2, End: 4}, "longer")
	s.replace(original, source.Span{Start: 7, End: 11}, "y")
	if got := string(s.finish(original)); got != "a longer b y c" {
		t.Fatalf("the probe is %q", got)
	}
	for inFile, inProbe := range map[int]int{0: 0, 4: 8, 5: 9, 12: 13} {
		if back, ok := s.toFile(inProbe); s.toProbe(inFile) != inProbe || !ok || back != inFile {
			t.Errorf("%d leads to %d, and %d back to %d, %t", inFile, s.toProbe(inFile), inProbe, back, ok)
		}
	}
	for _, replaced := range []int{2, 7, 11} {
		if _, ok := s.toFile(replaced); ok {
			t.Errorf("%d is in the file", replaced)
		}
	}
}
