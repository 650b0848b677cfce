package servers

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

func TestHasGrown(t *testing.T) {
	for _, test := range []struct {
		before, now int64
		want        bool
	}{
		{800, 4500, true},
		{1800, 3300, true},
		{800, 1500, false},
		{100, 900, false},
		{3000, 4500, false},
		{4500, 800, false},
		{0, 4500, false},
	} {
		if got := hasGrown(test.before, test.now, 1000); got != test.want {
			t.Errorf("from %d to %d: got %v", test.before, test.now, got)
		}
	}
}

func TestAGrownServerIsReplacedOnceItIsIdle(t *testing.T) {
	if testing.Short() {
		t.Skip("needs gopls")
	}
	root := t.TempDir()
	module := fstest.MapFS{"go.mod": {Data: []byte("module m\n\ngo 1.22\n")}, "m.go": {Data: []byte("package m\n")}}
	if err := os.CopyFS(root, module); err != nil {
		t.Fatal(err)
	}
	set, err := New(Config{Project: profile.Project{Root: root}})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	files := workspace.Open(root, workspace.Options{Language: set.Language, StateDir: t.TempDir()})
	defer files.Close()
	snapshot, err := files.Barrier(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	set.Advance(snapshot)
	acquire := func() *Lease {
		lease, err := set.Acquire(t.Context(), snapshot, Request{Language: "go"})
		if err != nil {
			t.Fatal(err)
		}
		return lease
	}

	first := acquire()
	const limit = 1 << 20
	if first.state.loadedMemory.Swap(1) < limit {
		t.Error("the size after loading was not noted")
	}
	if set.RetireGrown(limit) {
		t.Error("a server was ended during a question")
	}
	first.Release()
	epoch := set.Epoch()
	if !set.RetireGrown(limit) || set.Epoch() == epoch {
		t.Error("the grown server, or its answers, were kept")
	}
	second := acquire()
	second.Release()
	if second.PID() == first.PID() || set.RetireGrown(1<<30) {
		t.Error("want a new server, and that it stays")
	}
}
