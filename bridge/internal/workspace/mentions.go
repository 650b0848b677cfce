package workspace

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// A log or a data file can hold a name a million times, and can change many times a
// second. Neither may cost a question its memory or its completeness.

const (
	// MaxListedSize is the largest file, other than source code, whose mentions are listed.
	MaxListedSize = 8 << 20
	// MaxListedMentions is the most that are listed from one such file.
	MaxListedMentions = 5000
	// MaxOccurrences is the most that are judged in one file of source code.
	MaxOccurrences = 100_000
)

// ErrManyOccurrences is the reason to pass over a file of source code.
var ErrManyOccurrences = fmt.Errorf("it holds the name more than %d times", MaxOccurrences)

// CountedError is the reason of a [Skip] whose mentions were counted, and not kept.
type CountedError struct{ Mentions int }

func (e CountedError) Error() string { return fmt.Sprintf("%d mentions", e.Mentions) }

// isBulk reports whether a file is too large to keep in a search of many.
func (f *File) isBulk() bool { return f.Language == nil && f.Size() > MaxListedSize }

// searchWord applies the limits above.
func (f *File) searchWord(ctx context.Context, name string) (Match, error) {
	if f.isBulk() && f.Size() <= MaxFileSize {
		return Match{}, f.count(ctx, func(data []byte) []int { return source.Words(data, name) })
	}
	var tooMany error
	m, err := f.search(func(data []byte) []int {
		offsets := source.Words(data, name)
		switch {
		case f.Language == nil && len(offsets) > MaxListedMentions:
			tooMany = CountedError{len(offsets)}
		case len(offsets) > MaxOccurrences:
			tooMany = ErrManyOccurrences
		default:
			return offsets
		}
		return nil
	})
	if tooMany != nil {
		return Match{}, tooMany
	}
	return m, err
}

// count streams a file, and returns a [CountedError] if find finds anything.
func (f *File) count(ctx context.Context, find func([]byte) []int) error {
	file, err := os.Open(f.Abs())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	const chunkSize = 256 << 10
	chunks := bufio.NewScanner(io.LimitReader(file, MaxFileSize))
	chunks.Buffer(make([]byte, chunkSize), MaxFileSize+1)
	chunks.Split(manyLines)
	count := 0
	for isFirst := true; ctx.Err() == nil && chunks.Scan(); isFirst = false {
		chunk := chunks.Bytes()
		if isFirst && bytes.IndexByte(chunk[:min(len(chunk), sniffLength)], 0) >= 0 {
			f.words.Store(binaryFile)
			return nil
		}
		count += len(find(chunk))
	}
	if count > 0 {
		return CountedError{count}
	}
	return chunks.Err()
}

// manyLines is a [bufio.SplitFunc] that takes all the whole lines that it can. It cuts
// a very long line between two names.
func manyLines(data []byte, atEOF bool) (advance int, chunk []byte, err error) {
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	const longLine = 1 << 20
	for i, c := range slices.Backward(data) {
		if c == '\n' || len(data) > longLine && !source.IsNameByte(c) {
			return i + 1, data[:i+1], nil
		}
	}
	return 0, nil, nil
}
