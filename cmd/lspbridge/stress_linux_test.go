package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"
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

// The daemon is killed as a rename replaces its files, and then someone works on.
// Either every file stays as they left it, or they did nothing and the rename is gone.
func TestStressKillsDuringEdits(t *testing.T) {
	t.Parallel()
	const notes, maxMisses = 150, 20
	p := newProject(t, "-- tsconfig.json --\n{}\n-- a.ts --\nexport function name0() {}\n-- other.txt --\n")
	for i := range notes {
		p.write(fmt.Sprintf("n%03d.txt", i), fmt.Sprintf("%d: name0\n", i))
	}
	p.commit()
	random := rand.New(rand.NewPCG(2, 3))
	const old, renamed = "name0", "name1"
	appendTo := func(name string) { p.write(name, p.read(name)+"// later work\n") }
	works := []func(){
		nil,
		func() { appendTo("a.ts") },
		func() { appendTo("other.txt") },
		func() { appendTo(fmt.Sprintf("n%03d.txt", random.IntN(notes))) },
		func() { p.git("commit", "-qam", "half") },
		func() {
			for name, content := range p.contents() {
				p.write(name, strings.ReplaceAll(content, old, renamed))
			}
			p.git("commit", "-qam", "finished by hand")
		},
	}
	p.git("tag", "start")
	rounds, misses := max(len(works), *stressQueries/50), 0
	for round := 0; round < rounds; {
		p.git("reset", "-q", "--hard", "start")
		before := p.contents()
		p.killDuringEdit("rename", old, renamed, "--mentions", "all")
		if !strings.Contains(p.read(fmt.Sprintf("n%03d.txt", notes-1)), old) {
			if misses++; misses > maxMisses {
				t.Fatal("the rename keeps finishing before the kill")
			}
			p.run("search", old) // closes the journal, if that was all there was left to do
			continue
		}
		want, outcome := before, "is rolled back; restored: a.ts"
		if work := works[round%len(works)]; work != nil {
			work()
			want, outcome = p.contents(), "files with it: "
		}
		if round%len(works) == len(works)-1 {
			outcome = "is kept"
		}
		told := p.want(0, "was interrupted", "search", "name").stdout
		if got := p.contents(); !maps.Equal(got, want) || !strings.Contains(told, "a.ts") {
			t.Fatalf("round %d: got %q, want %q, after:\n%s", round, got, want, told)
		}
		// With a.ts changed, it may be that no other file was reached.
		if !strings.Contains(told, outcome) && !strings.Contains(told, "may have it: a.ts") {
			t.Errorf("round %d: want %q in:\n%s", round, outcome, told)
		}
		round++
	}
	t.Logf("%d kills in mid-edit, and %d too late", rounds, misses)
}

// contents reads the files at the top of the project, but for staged ones.
func (p *project) contents() map[string]string {
	entries, err := os.ReadDir(p.root)
	p.must(err)
	contents := map[string]string{}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			contents[entry.Name()] = p.read(entry.Name())
		}
	}
	return contents
}

// killDuringEdit kills the daemon as soon as a file is renamed into the project.
func (p *project) killDuringEdit(args ...string) {
	p.t.Helper()
	p.want(0, "", "read", "a.ts") // starts the daemon
	pid := p.status().PID
	daemon, err := unix.PidfdOpen(pid, 0)
	p.must(err)
	defer unix.Close(daemon)
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	p.must(err)
	events := os.NewFile(uintptr(fd), "inotify")
	_, err = unix.InotifyAddWatch(fd, p.root, unix.IN_MOVED_TO)
	p.must(err)
	var editing sync.WaitGroup
	var edit result
	editing.Go(func() {
		defer events.Close()
		edit = p.run(args...)
	})
	_, err = events.Read(make([]byte, 4096))
	if err == nil {
		err = unix.PidfdSendSignal(daemon, unix.SIGKILL, nil, 0)
	}
	editing.Wait()
	if err != nil {
		p.t.Fatalf("%v; the edit gave %+v", err, edit)
	}
	awaitExit(p.t, pid, "the daemon")
}
