package attempt

import "github.com/lspbridge/lspbridge/bridge/internal/source"

// spliced builds a probe by replacing stretches of a text, in order, and translates offsets between the two.
type spliced struct {
	src     []byte
	splices []splice
}

// splice is where a replaced stretch was, and where its replacement is.
type splice struct{ was, now source.Span }

func (s *spliced) replace(original []byte, span source.Span, with string) {
	s.src = append(s.src, original[s.copied():span.Start]...)
	s.splices = append(s.splices, splice{span, source.Span{Start: len(s.src), End: len(s.src) + len(with)}})
	s.src = append(s.src, with...)
}

func (s *spliced) copied() int {
	if len(s.splices) == 0 {
		return 0
	}
	return s.splices[len(s.splices)-1].was.End
}

func (s *spliced) finish(original []byte) []byte { return append(s.src, original[s.copied():]...) }

// toProbe takes an offset that was not replaced.
func (s *spliced) toProbe(offset int) int {
	shift := 0
	for _, one := range s.splices {
		if one.was.End <= offset {
			shift = one.now.End - one.was.End
		}
	}
	return offset + shift
}

// toFile is false of an offset in a replacement.
func (s *spliced) toFile(offset int) (int, bool) {
	shift := 0
	for _, one := range s.splices {
		if one.now.Contains(offset) {
			return 0, false
		}
		if one.now.End <= offset {
			shift = one.now.End - one.was.End
		}
	}
	return offset - shift, true
}
