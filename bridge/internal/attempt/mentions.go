package attempt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// The limits on what is listed from all files other than code. The rest is counted.
const (
	maxMentions = 50_000
	// maxMentionBytes bounds the size of those files, since each is kept whole.
	maxMentionBytes = 40 << 20
)

// MatchesEverywhere adds the other files to [Attempt.Matches]. It is for the name that
// was asked about, since it notes the mentions that are too many to list.
func (a *Attempt) MatchesEverywhere(name string) []workspace.Match {
	return once(&a.mu, a.mentions, name, func() []workspace.Match {
		all := slices.Concat(a.Matches(name), a.searched(a.searchTexts(name)))
		slices.SortFunc(all, func(x, y workspace.Match) int { return strings.Compare(x.Path, y.Path) })
		return all
	})
}

// searchTexts takes the smallest files first, so that data never crowds out settings.
func (a *Attempt) searchTexts(name string) (listed []workspace.Match, skipped []workspace.Skip, err error) {
	files := workspace.MayHold(a.Snapshot.Texts(), name)
	slices.SortStableFunc(files, func(x, y *workspace.File) int { return cmp.Compare(x.Size(), y.Size()) })
	mentions, size := 0, int64(0)
	for len(files) > 0 {
		n := countWithin(files, workspace.MaxListedSize)
		found, passedOver, err := workspace.Words(a.caller, files[:n], name)
		if err != nil {
			return nil, nil, err
		}
		files, skipped = files[n:], append(skipped, passedOver...)
		for _, m := range found {
			if mentions+len(m.Offsets) > maxMentions || size+m.Size() > maxMentionBytes {
				skipped = append(skipped, workspace.Skip{File: m.File, Reason: workspace.CountedError{Mentions: len(m.Offsets)}})
				continue
			}
			mentions, size = mentions+len(m.Offsets), size+m.Size()
			listed = append(listed, m)
		}
	}
	return listed, skipped, nil
}

// countWithin returns how many of the first files fit in a size, and at least one.
func countWithin(files []*workspace.File, size int64) int {
	for i, f := range files {
		size -= f.Size()
		if size < 0 {
			return max(i, 1)
		}
	}
	return len(files)
}
