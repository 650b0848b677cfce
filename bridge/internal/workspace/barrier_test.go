package workspace

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var vocabulary = []string{"one", "two", "six", "é"}

// mutate makes one random change. Many are impossible, such as renaming a file
// that is absent, and those fail harmlessly.
func mutate(tr *tree, r *rand.Rand) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	folder := func() string { return pick("a", "b", "a/b", "a/b/c", "out", "out/.x", "node_modules/p") }
	file := func() string { return tr.abs(path.Join(pick(".", folder()), pick("f.py", "g.py", "h.txt"))) }
	put := func(name, content string) {
		_ = os.MkdirAll(filepath.Dir(name), 0o755)
		_ = os.WriteFile(name, []byte(content), 0o644)
	}
	words := func() string { return pick(vocabulary...) + " " + pick(vocabulary...) }
	switch name := file(); r.IntN(16) {
	case 0:
		_ = os.Remove(name)
	case 1:
		_ = os.RemoveAll(tr.abs(folder()))
	case 2:
		_ = os.Rename(name, file())
	case 3:
		_ = os.Rename(tr.abs(folder()), tr.abs(folder()))
	case 4:
		put(tr.abs(pick(".", "a")+"/.gitignore"), pick("out", "*.py", "b/", "")+"\n"+pick("!f.py", "h.txt", "/g.py", ""))
	case 5:
		_ = os.Remove(tr.abs(pick(".", "a") + "/.gitignore"))
	case 6:
		_ = os.Link(name, file())
	case 7:
		if tr.gitProgram != "" && exists(name) {
			tr.git("add", "--force", name)
		}
	case 8, 9, 10:
		if info, err := os.Stat(name); err == nil {
			put(name, (words() + "    ")[:info.Size()])
			tr.must(os.Chtimes(name, info.ModTime(), info.ModTime()))
		}
	default:
		put(name, words())
	}
}

func describe(tr *tree, s *Snapshot) string {
	var out strings.Builder
	fmt.Fprintln(&out, s.Dependencies, s.Unreadable)
	for _, f := range s.Files {
		source, err := f.Load()
		tr.must(err)
		fmt.Fprintf(&out, "%s ignored=%v %q\n", f.Path, f.Ignored, source.Bytes())
	}
	for _, word := range vocabulary {
		matches, skipped, err := Words(tr.Context(), s.Files, word)
		tr.must(err)
		for _, m := range matches {
			fmt.Fprintln(&out, word, m.Path, m.Offsets, len(skipped))
		}
	}
	return out.String()
}

func TestBarrierEqualsAFreshSweep(t *testing.T) {
	withAndWithoutGit(t, func(t *testing.T, useGit bool) {
		for seed, indexed := range []bool{false, true} {
			tr, r := newTree(t, useGit, "keep.py", ""), rand.New(rand.NewPCG(uint64(seed), 1))
			watched, swept := tr.open(true), tr.open(false)
			last, replayed := &Snapshot{}, map[string]*File{}
			for step := range map[bool]int{false: 200, true: 40}[useGit] {
				for range 1 + r.IntN(3) {
					mutate(tr, r)
				}
				want := describe(tr, tr.barrier(tr.open(false)))
				for _, w := range []*Workspace{watched, swept} {
					s := tr.barrier(w)
					if indexed {
						Index(t.Context(), s.Files)
					}
					if got := describe(tr, s); got != want {
						t.Fatalf("seed %d, step %d, watching %v: got\n%swant\n%s", seed, step, w.Watching(), got, want)
					}
				}
				settle(watched)
				s := tr.barrier(watched)
				s.Diff(last, func(before, after *File) {
					if after == nil {
						delete(replayed, before.Path)
					} else {
						replayed[after.Path] = after
					}
				})
				files := slices.SortedFunc(maps.Values(replayed), func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
				if last = s; !slices.Equal(files, s.Files) {
					t.Fatalf("seed %d, step %d: the differences do not add up to the snapshot", seed, step)
				}
			}
		}
	})
}

func TestUnchangedFilesKeepTheirPointers(t *testing.T) {
	for _, watch := range []bool{false, true} {
		tr := newTree(t, false, hits("a.py", "b.py")...)
		w := tr.open(watch)
		first := tr.barrier(w)
		if tr.barrier(w) != first {
			t.Error("a new snapshot, though nothing changed")
		}
		tr.write("b.py", "new")
		if next := tr.barrier(w); next.Serial <= first.Serial || next.File("a.py") != first.File("a.py") || next.File("b.py") == first.File("b.py") {
			t.Errorf("watch %v: only b.py should be new", watch)
		}
	}
}

func TestHardLinkFromOutside(t *testing.T) {
	tr := newTree(t, false, hits("a.py")...)
	w := tr.open(true)
	f := tr.barrier(w).File("a.py")
	tr.must(os.Link(tr.abs("a.py"), tr.abs("../link")))
	_, _ = f.Load() // No event came, so this is where the new stamp is noticed.
	tr.wantHits(w, "a.py")
	tr.write("../link", "gone")
	tr.wantHits(w)
}

func BenchmarkBarrier(b *testing.B) {
	tr := newTree(b, true)
	for i := range 5000 {
		tr.write(fmt.Sprintf("p%d/f%d.py", i/10, i), "hit")
	}
	tr.git("add", ".")
	for mode, watch := range map[string]bool{"sweep": false, "watch": true} {
		w := tr.open(watch)
		created := 0
		for name, change := range map[string]func(){
			"idle":   func() {},
			"edit":   func() { tr.write("p0/f0.py", "new") },
			"create": func() { created++; tr.write(fmt.Sprintf("p0/%s%d.py", mode, created), "new") },
		} {
			b.Run(mode+"/"+name, func(b *testing.B) {
				tr.barrier(w)
				for b.Loop() {
					change()
					tr.barrier(w)
				}
			})
		}
	}
}
