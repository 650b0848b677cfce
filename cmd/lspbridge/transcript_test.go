package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite the transcripts from the first server's output")

func TestTranscripts(t *testing.T) { runTranscripts(t, "testdata/transcripts/*.txtar") }

// runTranscripts replays each archive's comment against real servers. A line
// "$ COMMAND" is followed by its exact output. A line "# servers: A B" runs the
// transcript once for each --server choice.
func runTranscripts(t *testing.T, pattern string) {
	t.Parallel()
	files, _ := filepath.Glob(pattern)
	if len(files) == 0 {
		t.Fatal("no transcripts")
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		want, choices := string(archive.Comment), []string{""}
		if m := regexp.MustCompile(`(?m)^# servers: (.*)`).FindStringSubmatch(want); m != nil {
			choices = strings.Fields(m[1])
		}
		for i, choice := range choices {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar")+"/"+choice, func(t *testing.T) {
				t.Parallel()
				p := newProject(t, string(txtar.Format(archive)))
				p.commit()
				if choice != "" {
					p.flags = []string{"--server", choice}
				}
				got := p.replay(want)
				if *update && i == 0 {
					p.must(os.WriteFile(file, txtar.Format(&txtar.Archive{Comment: []byte(got), Files: archive.Files}), 0o644))
				} else if got != want {
					t.Error(udiff.Unified("want", "got", want, got))
				}
			})
		}
	}
}

var (
	word = regexp.MustCompile(`'[^']*'|\S+`)
	// outsidePlace varies with the machine and the version of a toolchain.
	outsidePlace = regexp.MustCompile(`(?m)(^\s*| at )/\S*/([^/\s:]+):\d+(:\d+)?`)
)

func (p *project) replay(transcript string) string {
	var got strings.Builder
	for line := range strings.Lines(transcript) {
		if strings.HasPrefix(line, "## ") || strings.HasPrefix(line, "# servers:") {
			got.WriteString(line)
		}
		command, ok := strings.CutPrefix(line, "$ ")
		if !ok {
			continue
		}
		args := word.FindAllString(command, -1)
		for i := range args {
			args[i] = strings.ReplaceAll(strings.Trim(args[i], "'"), `\n`, "\n")
		}
		got.WriteString(line + p.step(args))
	}
	return got.String()
}

// step also knows "changes", which shows the lines changed since the start and
// then undoes them (with a flag it is the command), "write FILE TEXT", and "fill FOLDER", which makes a folder large.
func (p *project) step(args []string) string {
	switch args[0] {
	case "write":
		p.write(args[1], args[2])
		return ""
	case "fill":
		for i := range 300 {
			p.write(fmt.Sprintf("%s/%d.txt", args[1], i), "text\n")
		}
		return ""
	case "changes":
		if len(args) > 1 {
			break
		}
		var shown strings.Builder
		for line := range strings.Lines(p.gitOutput("diff", "-U0", "--no-prefix")) {
			if strings.HasPrefix(line, "+++ ") {
				shown.WriteString(strings.TrimPrefix(line, "+++ "))
			} else if line[0] == '+' || line[0] == '-' && !strings.HasPrefix(line, "--- ") {
				shown.WriteString(strings.TrimRight(line, " \n") + "\n")
			}
		}
		p.git("checkout", "-q", ".")
		return shown.String()
	}
	r := p.run(args...)
	out := strings.ReplaceAll(r.stdout+r.stderr, p.root, "ROOT")
	out = strings.ReplaceAll(outsidePlace.ReplaceAllString(out, "$1…/$2"), "\n--\n", "\n(--)\n")
	if r.status != 0 {
		out += fmt.Sprintf("[exit %d]\n", r.status)
	}
	return out
}
