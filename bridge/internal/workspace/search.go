package workspace

import (
	"bytes"
	"context"
	"errors"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Match is a file in which a search found something.
type Match struct {
	*Source
	Offsets []int
}

// Skip is a file that a search could not cover.
type Skip struct {
	*File
	Reason error
}

// Words finds every whole-word occurrence of name.
func Words(ctx context.Context, files []*File, name string) ([]Match, []Skip, error) {
	return searchEach(ctx, MayHold(files, name), func(f *File) (Match, error) { return f.searchWord(ctx, name) })
}

// MayHold returns the files that are not ignored and that the index does not rule out for a name.
func MayHold(files []*File, name string) []*File {
	var hashes []uint32
	eachWord([]byte(name), func(h uint32) { hashes = append(hashes, h) })
	var candidates []*File
	for _, f := range files {
		if filter := f.words.Load(); !f.Ignored && (filter == nil || filter.mayHold(hashes)) {
			candidates = append(candidates, f)
		}
	}
	return candidates
}

var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, 256<<10)) }}

// Search runs find over each text file that is not ignored, and keeps the order
// of files. It returns ErrChanged if a file of code is no longer as listed.
// Among several files, a large one that is not code has its matches only counted.
func Search(ctx context.Context, files []*File, find func(data []byte) []int) ([]Match, []Skip, error) {
	return searchEach(ctx, files, func(f *File) (Match, error) {
		if len(files) > 1 && f.isBulk() && f.Size() <= MaxFileSize {
			return Match{}, f.count(ctx, find)
		}
		return f.search(find)
	})
}

func searchEach(ctx context.Context, files []*File, search func(*File) (Match, error)) ([]Match, []Skip, error) {
	found := make([]Match, len(files))
	failures := make([]error, len(files))
	err := inParallel(ctx, len(files), func(i int) {
		if f := files[i]; !f.Ignored && f.words.Load() != binaryFile {
			found[i], failures[i] = search(f)
		}
	})
	var skipped []Skip
	for i, failure := range failures {
		if errors.Is(failure, ErrChanged) {
			return nil, nil, failure
		} else if failure != nil {
			skipped = append(skipped, Skip{files[i], failure})
		}
	}
	return slices.DeleteFunc(found, func(m Match) bool { return m.Offsets == nil }), skipped, err
}

func (f *File) search(find func([]byte) []int) (Match, error) {
	if s := f.source.Load(); s != nil {
		return Match{s, find(s.Bytes())}, nil
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	data, err := f.readVerified(*buffer)
	switch {
	case errors.Is(err, ErrBinary):
		f.words.Store(binaryFile)
		return Match{}, nil
	case errors.Is(err, ErrChanged) && f.Language == nil: // It is gone.
		return Match{}, nil
	case errors.Is(err, ErrUTF16) && find(narrow(data)) == nil:
		return Match{}, nil
	case err != nil:
		return Match{}, err
	}
	offsets := find(data)
	if offsets == nil {
		return Match{}, nil
	}
	if len(data) <= cap(*buffer) { // The buffer will be used again.
		data = bytes.Clone(data)
	}
	return Match{f.keep(data), offsets}, nil
}

// narrow makes the ASCII in a UTF-16 file searchable, to tell whether it matters.
func narrow(data []byte) []byte { return bytes.ReplaceAll(data, []byte{0}, nil) }

// Index builds the word filter of each file that lacks one, so that later
// searches read only the files that may match. It uses one core.
func Index(ctx context.Context, files []*File) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	for _, f := range files {
		if ctx.Err() != nil {
			return
		}
		if f.Ignored || f.isBulk() || f.words.Load() != nil {
			continue
		}
		if data, err := f.readVerified(*buffer); err == nil {
			f.words.Store(newWordFilter(data))
		} else if errors.Is(err, ErrBinary) {
			f.words.Store(binaryFile)
		}
	}
}

// wordFilter is a Bloom filter of a file's ASCII words, about a sixteenth of
// the file's size.
type wordFilter []uint64

// binaryFile holds no word, and marks a binary file.
var binaryFile = &wordFilter{0}

func newWordFilter(data []byte) *wordFilter {
	filter := make(wordFilter, 1<<min(max(bits.Len(uint(len(data)/192)), 3), 14))
	eachWord(data, func(h uint32) {
		slot, mask := filter.place(h)
		filter[slot] |= mask
	})
	return &filter
}

// place puts a word's three bits in one slot, which costs one cache miss.
func (f wordFilter) place(h uint32) (slot int, mask uint64) {
	mixed := uint64(h) * 0x9E3779B97F4A7C15
	return int(mixed>>32) & (len(f) - 1), 1<<(mixed>>58) | 1<<(mixed>>52&63) | 1<<(mixed>>46&63)
}

func (f wordFilter) mayHold(hashes []uint32) bool {
	for _, h := range hashes {
		if slot, mask := f.place(h); f[slot]&mask != mask {
			return false
		}
	}
	return true
}

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = source.IsWordByte(byte(c))
	}
	return table
}()

// eachWord yields the FNV-1a hash of each ASCII word.
func eachWord(data []byte, yield func(uint32)) {
	const basis, prime = 2166136261, 16777619
	for at := 0; at < len(data); at++ {
		if !wordBytes[data[at]] {
			continue
		}
		h := uint32(basis)
		for ; at < len(data) && wordBytes[data[at]]; at++ {
			h = (h ^ uint32(data[at])) * prime
		}
		yield(h)
	}
}

func inParallel(ctx context.Context, n int, do func(i int)) error {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, 7, n/16) {
		workers.Go(work)
	}
	work()
	workers.Wait()
	return ctx.Err()
}
