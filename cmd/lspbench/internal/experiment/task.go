package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// A Task is a question with one way of scoring it: Contains, Set or Check.
type Task struct {
	Name     string   `toml:"name"`
	Stratum  string   `toml:"stratum"`
	Prompt   string   `toml:"prompt"`
	Contains []string `toml:"contains"`
	Set      []string `toml:"set"`
	Ignore   []string `toml:"ignore"` // items that are neither right nor wrong
	Item     string   `toml:"item"`   // a regular expression for one item of the answer
	Check    []string `toml:"check"`
}

// placeItem matches path:line, without the punctuation that prose and Markdown put around it.
const placeItem = "[^\\s:,;|*\"'`()\\[\\]<>]+:[0-9]+"

func (t Task) check() error {
	item, err := regexp.Compile(cmp.Or(t.Item, placeItem))
	switch {
	case err != nil:
		return fmt.Errorf("item: %w", err)
	case strings.TrimSpace(t.Prompt) == "" || t.Stratum == "":
		return errors.New("it needs a prompt and a stratum")
	case min(len(t.Contains), 1)+min(len(t.Set), 1)+min(len(t.Check), 1) != 1:
		return errors.New("give exactly one of contains, set and check")
	case len(t.Set) == 0 && (t.Item != "" || t.Ignore != nil):
		return errors.New("item and ignore need set")
	case slices.Contains(t.Contains, ""):
		return errors.New("every answer contains the empty string")
	}
	for _, want := range t.Set {
		if want = normalize(want); item.FindString(want) != want {
			return fmt.Errorf("no answer could match %q; set item to a regular expression for one item", want)
		}
	}
	return checkPlaceholders(t.Check, pathPlaceholders)
}

var dotSlash = regexp.MustCompile(`(^|[^\pL\pN./])\./`)

// normalize gives each path one spelling.
func normalize(text string) string {
	return dotSlash.ReplaceAllString(strings.ReplaceAll(norm.NFC.String(text), `\`, "/"), "$1")
}

// score marks the answer to a Contains or Set task, from 0 to 1.
func (t Task) score(answer, root string) float64 {
	answer = strings.ReplaceAll(normalize(answer), normalize(filepath.ToSlash(root))+"/", "")
	if len(t.Set) > 0 {
		return t.f1(regexp.MustCompile(cmp.Or(t.Item, placeItem)).FindAllString(answer, -1))
	}
	for _, want := range t.Contains {
		// Line 650 is no answer to a question about line 65.
		pattern := regexp.QuoteMeta(normalize(want))
		if isDigit(want[0]) {
			pattern = `(^|\D)` + pattern
		}
		if isDigit(want[len(want)-1]) {
			pattern += `(\D|$)`
		}
		if !regexp.MustCompile(pattern).MatchString(answer) {
			return 0
		}
	}
	return 1
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func (t Task) f1(items []string) float64 {
	given, wanted := map[string]bool{}, map[string]bool{}
	for _, item := range items {
		given[item] = true
	}
	for _, item := range t.Set {
		wanted[normalize(item)] = true
	}
	for _, item := range t.Ignore {
		if item = normalize(item); !wanted[item] {
			delete(given, item)
		}
	}
	right := 0
	for item := range given {
		if wanted[item] {
			right++
		}
	}
	return float64(2*right) / float64(len(given)+len(wanted))
}

// taskFor words an oracle's question. Definitions are scored as sets too, so
// that listing every line with the name does not pass.
func taskFor(q oracle.Question) Task {
	s, truth := q.Symbol, q.Truth
	t := Task{Name: fmt.Sprintf("%s %s", q.Kind, s.Qualified()), Stratum: q.String()}
	if q.Kind == oracle.Definition {
		t.Prompt = fmt.Sprintf("Where is the %s `%s` defined? Answer with path:line of its name, and nothing else.", s.Kind, s.Qualified())
		t.Set = places([]oracle.Place{s.Place})
		t.Ignore = places(slices.DeleteFunc(slices.Clone(truth.Declarations), func(p oracle.Place) bool { return p == s.Place }))
	} else {
		t.Prompt = fmt.Sprintf("List every line of code that refers to the %s `%s` of `%s`, imports included, "+
			"comments and strings not. Answer with one path:line on each line, and nothing else.", s.Kind, s.Qualified(), s.Path)
		t.Set, t.Ignore = places(truth.References), places(slices.Concat(truth.Declarations, truth.Unscored()))
	}
	if slices.ContainsFunc(t.Set, func(place string) bool { return regexp.MustCompile(placeItem).FindString(place) != place }) {
		t.Item = `\S.*?:[0-9]+` // some path holds a space or a bracket
	}
	return t
}

func places(list []oracle.Place) (items []string) {
	for _, p := range list {
		items = append(items, fmt.Sprintf("%s:%d", p.Path, p.Line))
	}
	return items
}
