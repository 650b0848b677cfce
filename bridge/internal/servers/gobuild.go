package servers

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"go/version"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// This file asks the go command what the default build is. Its answer covers the
// environment, "go env -w", and the toolchain that go.mod selects.

const (
	goTimeout = 5 * time.Second
	// retryGoAfter is how long a guess stands in for an answer that go did not give.
	retryGoAfter = 10 * time.Second
)

// goBuild remembers the go command's answer until a file that it rests on changes.
type goBuild func() *goSettings

type goSettings struct {
	context build.Context
	env     struct{ GOENV, GOFLAGS, GOMODCACHE, GOROOT, GOVERSION, GOWORK, GOMOD, GO111MODULE string }
	stamps  stamps
	// failure is why some of the settings are guesses.
	failure error
	asked   time.Time
}

func newGoBuild(p profile.Project) goBuild {
	var mu sync.Mutex
	var known *goSettings
	return func() *goSettings {
		mu.Lock()
		defer mu.Unlock()
		if known == nil || !known.stamps.hold() || known.failure != nil && time.Since(known.asked) > retryGoAfter {
			known = askGo(p)
		}
		return known
	}
}

func askGo(p profile.Project) *goSettings {
	ctx, cancel := context.WithTimeout(context.Background(), goTimeout)
	defer cancel()
	s := &goSettings{context: build.Default, stamps: stamps{}}
	s.stamps.add(p.LookPath("go"))
	s.stamps.add(goProjectFiles(p.Root)...)
	// go/build.Default shares its slices, which decoding would overwrite.
	s.context.ToolTags, s.context.ReleaseTags = slices.Clone(s.context.ToolTags), slices.Clone(s.context.ReleaseTags)
	// With no modules, a broken go.mod is no obstacle and nothing is downloaded.
	local := withEnv(p, "GO111MODULE=off", "GOTOOLCHAIN=local")
	ask := func(p profile.Project, into any, args ...string) {
		out, err := p.RunGo(ctx, ".", args...)
		if err == nil {
			err = json.Unmarshal(out, into)
		}
		if s.failure == nil {
			s.failure = err
		}
	}
	ask(local, &s.env, "env", "-json", "GOENV", "GOFLAGS", "GOMODCACHE", "GOROOT", "GOVERSION")
	s.stamps.add(s.env.GOENV)
	ask(local, &s.context, "list", "-e", "-f", contextTemplate, "unsafe")
	ask(withEnv(p, "GOPROXY=off"), &s.env, "env", "-json", "GOROOT", "GOVERSION", "GOWORK", "GOMOD", "GO111MODULE")
	if s.failure != nil { // go.mod is broken, or its toolchain is yet to be downloaded.
		ask(withEnv(p, "GOTOOLCHAIN=local"), &s.env, "env", "-json", "GOWORK", "GOMOD", "GO111MODULE")
	}
	if tags := releaseTags(s.env.GOVERSION); tags != nil {
		s.context.ReleaseTags = tags
	}
	if len(p.BuildTags) > 0 { // They are passed as a flag, which overrides GOFLAGS.
		s.context.BuildTags = p.BuildTags
	}
	s.asked = time.Now()
	return s
}

// contextTemplate prints the fields of a [build.Context] that select files, as JSON.
const contextTemplate = `{{define "list"}}[{{range $i, $tag := .}}{{if $i}},{{end}}{{printf "%q" $tag}}{{end}}]{{end}}
{{with context}}{"GOOS": "{{.GOOS}}", "GOARCH": "{{.GOARCH}}", "CgoEnabled": {{.CgoEnabled}}, "Compiler": "{{.Compiler}}",
"BuildTags": {{template "list" .BuildTags}}, "ToolTags": {{template "list" .ToolTags}}, "ReleaseTags": {{template "list" .ReleaseTags}}}{{end}}`

// releaseTags returns go1.1 and onwards, up to a version. It returns nil for a development build.
func releaseTags(goVersion string) []string {
	var tags []string
	for minor := 1; version.Compare("go1."+strconv.Itoa(minor), version.Lang(goVersion)) <= 0; minor++ {
		tags = append(tags, "go1."+strconv.Itoa(minor))
	}
	return tags
}

func withEnv(p profile.Project, variables ...string) profile.Project {
	if p.Env == nil {
		p.Env = os.Environ()
	}
	p.Env = slices.Concat(p.Env, variables)
	return p
}

// findings say what the default build is, and where its settings came from.
func (s *goSettings) findings(p profile.Project) []string {
	c := s.context
	origin := "as go list says"
	if s.failure != nil {
		origin = "partly a guess, since go failed: " + s.failure.Error()
	}
	found := []string{fmt.Sprintf("default build GOOS=%s GOARCH=%s cgo=%t tags=%s with %s, %s",
		c.GOOS, c.GOARCH, c.CgoEnabled, cmp.Or(strings.Join(c.BuildTags, ","), "none"), s.env.GOVERSION, origin)}
	written, _ := os.ReadFile(s.env.GOENV) // there is none until "go env -w" is used
	for _, name := range []string{"GOOS", "GOARCH", "CGO_ENABLED", "GOFLAGS", "GOEXPERIMENT", "GOTOOLCHAIN", "GOWORK"} {
		if value := p.Getenv(name); value != "" {
			found = append(found, name+"="+value+", from the environment")
			continue
		}
		for line := range strings.Lines(string(written)) {
			if strings.HasPrefix(line, name+"=") {
				found = append(found, strings.TrimSpace(line)+", from "+s.env.GOENV)
			}
		}
	}
	if s.hasWorkspace() {
		found = append(found, "modules listed in "+s.env.GOWORK)
	}
	return found
}

func (s *goSettings) hasWorkspace() bool { return s.env.GOWORK != "" && s.env.GOWORK != "off" }

// hasModule is false in GOPATH mode too.
func (s *goSettings) hasModule() bool { return s.env.GOMOD != "" && s.env.GOMOD != os.DevNull }

// usesModules is false with GO111MODULE=off.
func (s *goSettings) usesModules() bool { return s.env.GO111MODULE != "off" }
