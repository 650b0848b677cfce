package arm

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

var grepLine = regexp.MustCompile(`(?m)^([^:\n]+):(\d+):`)

type ripgrep struct{ Workspace }

func newRipgrep(ctx context.Context, w Workspace) (Arm, error) {
	w = w.withEnv("RIPGREP_CONFIG_PATH=")
	out, err := w.run(ctx, "rg", "--version")
	if err != nil {
		return Arm{}, err
	}
	return Arm{Version: firstLine(out), Connect: func(context.Context) (Session, error) { return ripgrep{w}, nil }}, nil
}

func (r ripgrep) Ask(ctx context.Context, q oracle.Question) (Answer, error) {
	argv := []string{"rg", "-nw", q.Symbol.Name}
	if q.Kind == oracle.Definition {
		argv = []string{"rg", "-n", declarationPattern(r.Language, q.Symbol)}
	}
	out, err := r.run(ctx, argv...)
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) && exit.ExitCode() == 1 {
		err = nil // no match
	}
	return Answer{
		Calls:  []Exchange{{Request: strings.Join(argv, " "), Response: string(out)}},
		Hits:   r.hits(string(out), grepLine, 1),
		Source: true,
	}, err
}

// declarationPattern is the expression that someone who knows the language would grep for.
func declarationPattern(language corpus.Language, s oracle.Symbol) string {
	method := s.Container != ""
	switch {
	case language == corpus.Python:
		return fmt.Sprintf(`\b(def|class) %s\b`, s.Name)
	case language == corpus.Go && method:
		// The second form is a method of an interface, which has no receiver to match.
		return fmt.Sprintf(`^func \(.*\b%s\b.*\) %[2]s\(|^\t%[2]s\(.*\) \S`, s.Container, s.Name)
	case language == corpus.Go:
		return fmt.Sprintf(`^(func|type) %[1]s\b|^\t%[1]s\s+(struct|interface)\b`, s.Name)
	case method:
		return fmt.Sprintf(`^\s+(\w+ )*%s\??[<(]`, s.Name)
	}
	return fmt.Sprintf(`\b(function\*?|class|interface|type) %s\b`, s.Name)
}

// Memory is zero because nothing stays resident between searches.
func (ripgrep) Memory(context.Context) Memory { return Memory{} }

func (ripgrep) Close(context.Context) {}

func firstLine(out []byte) string {
	line, _, _ := strings.Cut(string(out), "\n")
	return strings.TrimSpace(line)
}
