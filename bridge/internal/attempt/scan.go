package attempt

import (
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Scan shows each text file to visit, several at a time, and keeps none. The data is
// valid only during the call. A file that cannot be read is a gap, and is returned.
func (a *Attempt) Scan(files []*workspace.File, visit func(i int, data []byte)) (unread []string) {
	isUnread := make([]bool, len(files))
	Each(files, func(i int, f *workspace.File) {
		// The word filter makes the searches for single names quick, which often follow.
		workspace.Index(a.caller, files[i:i+1])
		_, skipped, err := workspace.Search(a.caller, files[i:i+1], func(data []byte) []int {
			visit(i, data)
			return nil
		})
		if len(skipped) > 0 {
			err = skipped[0].Reason
		}
		if err != nil {
			isUnread[i] = true
			a.fail(f.Path, err)
		}
	})
	for i, f := range files {
		if isUnread[i] {
			unread = append(unread, f.Path)
		}
	}
	return unread
}

// GapFiles returns the files that the gaps name. Everywhere means that some gap is not
// about particular files.
func (a *Attempt) GapFiles() (files map[*workspace.File]bool, everywhere bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	files = map[*workspace.File]bool{}
	for _, places := range a.gaps {
		everywhere = everywhere || len(places) == 0
		for _, place := range places {
			f := a.Snapshot.File(place)
			if colon := strings.LastIndexByte(place, ':'); f == nil && colon > 0 { // path:line
				f = a.Snapshot.File(place[:colon])
			}
			files[f], everywhere = true, everywhere || f == nil
		}
	}
	return files, everywhere
}
