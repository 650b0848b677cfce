package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

var stressQueries = flag.Int("stress", 240, "how many questions TestStress asks")

// Eight clients ask while files change and servers and the daemon are killed.
// Each version of a file has its one call on a line of its own, so an answer
// shows which version it saw: one that was on disk at some moment of the call.
func TestStress(t *testing.T) {
	t.Parallel()
	const clients, killEvery = 8, 80
	served := languages[:3]
	p := newProject(t, "")
	var begun, finished [3]atomic.Int64
	var editing [3]sync.Mutex
	edit := func(i int) {
		editing[i].Lock()
		defer editing[i].Unlock()
		l, version := served[i], begun[i].Add(1)
		content := strings.Repeat("\n", int(version)) + strings.ReplaceAll(l.user("app"), "Target", fmt.Sprint("Target", i))
		staged := p.path("../staged" + l.ending)
		if err := os.WriteFile(staged, []byte(content), 0o644); err != nil || os.Rename(staged, p.path("app/use"+l.ending)) != nil {
			t.Errorf("editing: %v", err)
		}
		finished[i].Store(version)
	}
	for i, l := range served {
		p.unpack(strings.ReplaceAll(l.base, "Target", fmt.Sprint("Target", i)))
		edit(i)
	}

	var asked, complete, kills atomic.Int64
	var sampling sync.Mutex
	var samples []string
	disturb := func(random *rand.Rand, n int64) {
		sampling.Lock()
		defer sampling.Unlock()
		status := p.status()
		if len(status.Workspaces) == 0 || len(status.Workspaces[0].Servers) == 0 {
			return
		}
		open := descriptors(status.PID)
		samples = append(samples, fmt.Sprintf("%d: %d MB, %d descriptors", n, status.Memory>>20, open))
		if open > 60 || status.Memory > 400<<20 { // the race detector's own memory included
			t.Errorf("the daemon has grown: %v", samples)
		}
		victim := status.Workspaces[0].Servers[random.IntN(len(status.Workspaces[0].Servers))].PID
		if kills.Add(1)%8 == 2 {
			victim = status.PID
		}
		p.kill(victim)
	}

	use := regexp.MustCompile(`(?m)^app/use\.\w+:(\d+): `)
	var running sync.WaitGroup
	var sessions []*mcpSession
	for c := range clients {
		s, random := p.serve("--timeout", "5m"), rand.New(rand.NewPCG(1, uint64(c)))
		sessions = append(sessions, s)
		running.Go(func() {
			for n := asked.Add(1); n <= int64(*stressQueries); n = asked.Add(1) {
				if n%killEvery == killEvery/2 {
					disturb(random, n)
				}
				i := random.IntN(len(served))
				if random.IntN(4) == 0 {
					edit(i)
				}
				oldest := finished[i].Load()
				text := s.references(fmt.Sprint("Target", i))
				if head, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(head, "INCOMPLETE") {
					continue
				}
				complete.Add(1)
				line := 0
				if m := use.FindStringSubmatch(text); m != nil {
					line, _ = strconv.Atoi(m[1])
				}
				if version := int64(line - 4); !strings.HasPrefix(text, oneReference) || version < oldest || version > begun[i].Load() {
					t.Errorf("question %d, at version %d or later:\n%s", n, oldest, text)
				}
			}
		})
	}
	running.Wait()
	t.Logf("%d of %d answers complete; %d kills; the daemon at question %s", complete.Load(), *stressQueries, kills.Load(), strings.Join(samples, "; "))
	if complete.Load() < int64(*stressQueries)*8/10 || kills.Load() < 2 {
		t.Error("too few answers were complete, or too little was killed")
	}
	for _, s := range sessions {
		p.must(s.stdin.Close())
		p.must(s.cmd.Wait())
	}
	p.want(0, "stopped", "stop")
	p.wantNoProcesses()
}
