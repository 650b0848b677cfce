package arm

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/uri"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/child"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// rawSession is the floor: the least that a language server needs to give the
// complete answer. So it is told, at no cost, what any real tool has to find
// out: where the name is, which files hold it, and which file was edited.
type rawSession struct {
	Workspace
	process *child.Process
	open    map[string]int // the version of each open file
}

func newRaw(ctx context.Context, w Workspace) (Arm, error) {
	server, err := locateServer(ctx, w)
	if err != nil {
		return Arm{}, err
	}
	return Arm{Version: describe(server), Connect: func(ctx context.Context) (Session, error) {
		process, err := startServer(ctx, w, server)
		if err != nil {
			return nil, err
		}
		return &rawSession{w, process, map[string]int{}}, nil
	}}, nil
}

func (s *rawSession) Ask(ctx context.Context, q oracle.Question) (Answer, error) {
	ask := s.references
	if q.Kind == oracle.Definition {
		ask = s.definition
	}
	var answer Answer
	err := ask(ctx, &answer, q)
	return answer, err
}

// definition asks at a use of the name.
func (s *rawSession) definition(ctx context.Context, answer *Answer, q oracle.Question) error {
	// A line that has the name twice may mean two things by it.
	var place oracle.Place
	var at position
	for _, place = range append(slices.Clone(q.Truth.References), q.Symbol.Place) {
		var count int
		if at, count = s.find(place, q.Symbol.Name); count == 1 {
			break
		}
	}
	if err := s.openAll(ctx, place); err != nil {
		return err
	}
	_, err := s.request(ctx, answer, "textDocument/definition", place.Path, at)
	return err
}

func (s *rawSession) references(ctx context.Context, answer *Answer, q oracle.Question) error {
	t := q.Truth
	if err := s.openAll(ctx, slices.Concat(t.Declarations, t.References, t.Unscored(), t.Unrelated)...); err != nil {
		return err
	}
	at, _ := s.find(q.Symbol.Place, q.Symbol.Name)
	found, err := s.request(ctx, answer, "textDocument/references", q.Symbol.Path, at)
	if err != nil || s.Language != corpus.Python {
		return err
	}
	// After "import f as g", pyright finds the uses of g only when asked at g.
	renamed := regexp.MustCompile(`^(.*\b` + regexp.QuoteMeta(q.Symbol.Name) + `\s+as\s+)(\w+)`)
	for file, lines := range byFile(found) {
		text := s.lines(file)
		for _, line := range lines {
			if line > len(text) {
				continue
			}
			match := renamed.FindStringSubmatch(text[line-1])
			if match == nil || match[2] == q.Symbol.Name || notImport.MatchString(match[1]) {
				continue
			}
			if _, err := s.request(ctx, answer, "textDocument/references", file, position{line - 1, units(match[1])}); err != nil {
				return err
			}
		}
	}
	return nil
}

// notImport matches the other statements in which "as" follows a name.
var notImport = regexp.MustCompile(`^\s*(except|with|async|case)\b`)

func byFile(hits []Hit) map[string][]int {
	lines := map[string][]int{}
	for _, hit := range hits {
		lines[hit.Path] = append(lines[hit.Path], hit.Line)
	}
	return lines
}

// request adds the locations that a request returns to the answer, and returns them.
func (s *rawSession) request(ctx context.Context, answer *Answer, method, file string, at position) ([]Hit, error) {
	params := object{"textDocument": object{"uri": uri.File(s.Path(file))}, "position": at}
	if method == "textDocument/references" {
		params["context"] = object{"includeDeclaration": true}
	}
	var result json.RawMessage
	err := s.process.Call(ctx, method, params, &result)
	answer.Calls = append(answer.Calls, Exchange{
		Request: fmt.Sprintf("%s %s:%d:%d", method, file, at.Line, at.Character), Response: string(result),
	})
	if err != nil || len(result) == 0 {
		return nil, err
	}
	if result[0] == '{' {
		result = slices.Concat([]byte("["), result, []byte("]"))
	}
	var locations []location
	if err := json.Unmarshal(result, &locations); err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	var hits []Hit
	for _, l := range locations {
		hit := s.hit(uri.URI(l.URI).FsPath(), l.Range.Start.Line+1)
		hit.End = l.Range.End.Line + 1
		hits = append(hits, hit)
	}
	answer.Hits = append(answer.Hits, hits...)
	return hits, nil
}

// find returns where a name is on a line, and how often. Of several it prefers
// one before a bracket, as in "func (r *Reader) Reader()".
func (s *rawSession) find(place oracle.Place, name string) (position, int) {
	lines := s.lines(place.Path)
	if place.Line > len(lines) {
		return position{}, 0
	}
	line := lines[place.Line-1]
	matches := regexp.MustCompile(`\b`+regexp.QuoteMeta(name)+`\b`).FindAllStringIndex(line, -1)
	// In TypeScript, $name is another name.
	matches = slices.DeleteFunc(matches, func(m []int) bool { return strings.HasSuffix(line[:m[0]], "$") })
	if len(matches) == 0 {
		return position{}, 0
	}
	best := max(0, slices.IndexFunc(matches, func(m []int) bool { return strings.IndexAny(line[m[1]:], "([<") == 0 }))
	return position{place.Line - 1, units(line[:matches[best][0]])}, len(matches)
}

// lines returns no lines for a file that cannot be read.
func (s *rawSession) lines(file string) []string {
	content, err := os.ReadFile(s.Path(file))
	if err != nil {
		return nil
	}
	return strings.Split(string(content), "\n")
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }

// openAll opens TypeScript files, because both of its servers search only the
// projects of open files. The other servers need nothing open.
func (s *rawSession) openAll(ctx context.Context, places ...oracle.Place) error {
	for _, p := range places {
		if s.Language != corpus.TypeScript || corpus.LanguageOf(p.Path) != s.Language || s.open[p.Path] > 0 {
			continue
		}
		content, err := os.ReadFile(s.Path(p.Path))
		if err != nil {
			return err
		}
		s.open[p.Path] = 1
		err = s.process.Notify(ctx, "textDocument/didOpen", object{"textDocument": object{
			"uri": uri.File(s.Path(p.Path)), "languageId": languageID(p.Path), "version": 1, "text": string(content),
		}})
		if err != nil {
			return err
		}
	}
	return nil
}

func languageID(file string) string {
	id, extension := "typescript", path.Ext(file)
	if strings.Contains(extension, "js") {
		id = "javascript"
	}
	if strings.HasSuffix(extension, "x") {
		id += "react"
	}
	return id
}

func (s *rawSession) Edited(ctx context.Context, file string) error {
	document := uri.File(s.Path(file))
	if s.open[file] == 0 {
		const changed = 2
		return s.process.Notify(ctx, "workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": document, "type": changed}}})
	}
	content, err := os.ReadFile(s.Path(file))
	if err != nil {
		return err
	}
	s.open[file]++
	return s.process.Notify(ctx, "textDocument/didChange", object{
		"textDocument":   object{"uri": document, "version": s.open[file]},
		"contentChanges": []object{{"text": string(content)}},
	})
}

func (s *rawSession) Memory(context.Context) Memory { return treeMemory(s.process.PID()) }

func (s *rawSession) Close(context.Context) { s.process.Close() }
