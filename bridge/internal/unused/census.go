package unused

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// census knows which files hold each word of the code, and each candidate's name elsewhere.
type census struct {
	files []*workspace.File
	// holders has indexes into files.
	holders map[string][]int32
	// unread are the files that could not be searched.
	unread []string
	// vocabulary is all the words, each with a space on either side.
	vocabulary func() string
}

// eachWord yields the words of a text, as "rg -w" delimits them.
func eachWord(data []byte, yield func(word []byte)) {
	start := 0
	for at := 0; at <= len(data); {
		r, size := utf8.DecodeRune(data[at:])
		if !source.IsWordRune(r) {
			if start < at {
				yield(data[start:at])
			}
			start = at + size
		}
		at += max(size, 1)
	}
}

// keyOf returns the word under which a name is found: "store" for "$store".
func keyOf(name string) string {
	word, _, _ := strings.Cut(strings.TrimLeft(name, "$"), "$")
	return word
}

func takeCensus(a *attempt.Attempt, candidates []*candidate) *census {
	wanted := map[string]bool{}
	for _, c := range candidates {
		wanted[keyOf(c.Name)] = true
	}
	c := &census{holders: map[string][]int32{}}
	c.files = attempt.Keep(a.Snapshot.Files, func(f *workspace.File) bool {
		isBulkProse := f.Language == nil && f.Size() > workspace.MaxListedSize && review.IsProse(f.Path)
		return !f.Ignored && !isBulkProse
	})
	var mu sync.Mutex
	c.unread = a.Scan(c.files, func(i int, data []byte) {
		isCode := c.files[i].Language != nil
		words := map[string]bool{}
		eachWord(data, func(word []byte) {
			if (isCode || wanted[string(word)]) && !words[string(word)] {
				words[string(word)] = true
			}
		})
		if f := c.files[i]; lang.HasTemplate(f.Language, f.Path) {
			for _, spelling := range f.Language.Parse(f.Path, data).Spellings {
				words[keyOf(spelling.Name)] = true
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for word := range words {
			c.holders[word] = append(c.holders[word], int32(i))
		}
	})
	for _, indexes := range c.holders {
		slices.Sort(indexes)
	}
	if len(a.Snapshot.Unreadable) > 0 {
		a.Gap("a folder cannot be read", a.Snapshot.Unreadable...)
	}
	a.GapForAbsent(a.Snapshot.Absent)
	c.unread = slices.Concat(c.unread, a.Snapshot.Unreadable, a.Snapshot.Absent)
	c.vocabulary = sync.OnceValue(func() string { return " " + strings.Join(slices.Collect(maps.Keys(c.holders)), " ") + " " })
	return c
}

// filesWith returns the files that may hold a name, in order.
func (c *census) filesWith(name string) []*workspace.File {
	indexes := c.holders[keyOf(name)]
	files := make([]*workspace.File, len(indexes))
	for i, index := range indexes {
		files[i] = c.files[index]
	}
	return files
}

// wordsWith returns the words that have some text in them.
func (c *census) wordsWith(text string) []string {
	var words []string
	for all, from := c.vocabulary(), 0; ; {
		i := strings.Index(all[from:], text)
		if i < 0 {
			return words
		}
		start := strings.LastIndexByte(all[:from+i], ' ') + 1
		from = start + strings.IndexByte(all[start:], ' ')
		words = append(words, all[start:from])
	}
}

// sitesOf returns the occurrences of a name in one file.
func (s *survey) sitesOf(name string, f *workspace.File) []site {
	file := s.a.Load(f)
	if file == nil {
		return nil
	}
	offsets := source.Words(file.Bytes(), name)
	if lang.HasTemplate(f.Language, f.Path) {
		for _, spelling := range file.Syntax().Spellings {
			if spelling.Name == name && !slices.Contains(offsets, spelling.Start) {
				offsets = append(offsets, spelling.Start)
			}
		}
	}
	return attempt.Occurrences(workspace.Match{Source: file, Offsets: offsets})
}

// has reports whether a file of code may hold a name.
func (c *census) has(f *workspace.File, name string) bool {
	_, found := slices.BinarySearchFunc(c.holders[keyOf(name)], f.Path, func(i int32, path string) int { return strings.Compare(c.files[i].Path, path) })
	return found
}
