package query

import (
	"time"

	"github.com/lspbridge/lspbridge/format"
)

// inspection is the errors of some files at one moment.
type inspection struct {
	errors   []format.Hit
	checked  map[string]bool
	complete bool
}

func midpoint(deadline time.Time) time.Time { return time.Now().Add(time.Until(deadline) / 2) }

// errorsIn is a question of its own, so that it sees the disk as it is now and
// its gaps do not count against the edit.
func (q *Query) errorsIn(paths []string, deadline time.Time) (found inspection, notes []string) {
	outcome, err := q.Run(q.outer, nil, deadline, Limits{}, func(inner *Query) (*format.Answer, error) {
		found = inspection{checked: map[string]bool{}}
		for _, path := range paths {
			hits, checked := inner.check(inner.snapshot.Under(path))
			found.checked[path] = checked > 0
			for _, h := range hits {
				if h.Verdict == format.Error {
					found.errors = append(found.errors, h)
				}
			}
		}
		return &format.Answer{}, nil
	})
	if err != nil {
		return inspection{}, []string{err.Error()}
	}
	found.complete = outcome.Answer.Complete
	return found, outcome.Answer.Notes
}

// newErrors matches errors by file and message, since an edit moves lines. Of
// several equal messages, those on a source line that was there before are the old ones.
func newErrors(before, after inspection, reword func(string) string) []format.Hit {
	if reword == nil {
		reword = func(s string) string { return s }
	}
	old := map[[3]string]int{}
	for _, h := range before.errors {
		old[[3]string{h.Path, reword(h.Note)}]++
		old[[3]string{h.Path, reword(h.Note), reword(h.Text)}]++
	}
	var moved []format.Hit
	for _, h := range after.errors {
		if exact := [3]string{h.Path, reword(h.Note), reword(h.Text)}; old[exact] > 0 {
			old[exact]--
			old[[3]string{h.Path, reword(h.Note)}]--
		} else if before.checked[h.Path] {
			moved = append(moved, h)
		}
	}
	fresh := []format.Hit{}
	for _, h := range moved {
		key := [3]string{h.Path, reword(h.Note)}
		if old[key]--; old[key] < 0 {
			fresh = append(fresh, h)
		}
	}
	return fresh
}
