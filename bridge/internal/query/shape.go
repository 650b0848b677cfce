package query

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file holds what can be told about a site from the tokens around it.

// lookBack bounds the search for an enclosing bracket.
const lookBack = 16 << 10

func (s site) end() int { return s.at + len(s.word()) }

func (s site) before() string {
	token, _ := s.Lex().Before(s.at)
	return token
}

func (s site) after() string {
	token, _ := s.Lex().After(s.end())
	return token
}

// isWhole is false for the "id" of "$id", which grep counts as a word.
func (s site) isWhole(name string) bool {
	start, end := lex.NameAt(s.Bytes(), s.at)
	return start == s.at && end == s.at+len(name)
}

// receiver returns the token before the dot of "x.name", and whether there is a dot.
func (s site) receiver() (string, bool) {
	token, at := s.Lex().Before(s.at)
	if token == "#" {
		token, at = s.Lex().Before(at)
	}
	if token != "." || bytes.HasSuffix(s.Lex().Mask[:at], []byte("..")) {
		return "", false
	}
	token, _ = s.Lex().Before(at)
	return token, true
}

func (s site) dotted() bool {
	_, dotted := s.receiver()
	return dotted
}

// statementStart returns the first token of the logical line that holds the site.
func (s site) statementStart() int {
	mask, at := s.Lex().Mask, s.at
	for {
		at = bytes.LastIndexByte(mask[:at], '\n') + 1
		if opener := s.Lex().Opener(at, lookBack); opener >= 0 {
			at = opener
		} else if previous := bytes.TrimRight(mask[:at], "\r\n"); bytes.HasSuffix(previous, []byte(`\`)) {
			at = len(previous)
		} else {
			_, at = s.Lex().After(at)
			return at
		}
	}
}

var (
	scriptImportHead = regexp.MustCompile(`(^|[^.\w$])(import\s*(type\s+)?([\w$]+\s*,\s*)?(\*\s*as\s+)?|export\s*\*\s*as\s+)$`)
	scriptListHead   = regexp.MustCompile(`(^|[^.\w$])(import|export)\s*(type\s*)?([\w$]+\s*,\s*)?$`)
	scriptRequire    = regexp.MustCompile(`^\s*=\s*require\s*\(`)
)

// isImport reports whether the site is a name in an import, or in an export list.
func (s site) isImport() bool {
	mask := s.Lex().Mask
	switch language(s.Source) {
	case python:
		first := site{s.Source, s.statementStart()}.word()
		return first == "from" || first == "import"
	case rust:
		statement := bytes.Fields(mask[bytes.LastIndexByte(mask[:s.at], ';')+1 : s.at])
		return slices.ContainsFunc(statement, func(word []byte) bool { return string(word) == "use" })
	case typescript:
		if scriptImportHead.Match(mask[max(0, s.at-60):s.at]) || scriptRequire.Match(mask[s.end():]) {
			return true
		}
		if before := s.before(); before != "{" && before != "," && before != "as" && before != "type" && before != ":" {
			return false
		}
		opener := s.Lex().Opener(s.at, lookBack)
		return opener >= 0 && mask[opener] == '{' && (scriptListHead.Match(mask[max(0, opener-60):opener]) ||
			scriptRequire.Match(mask[min(s.Lex().Find(s.at, "")+1, len(mask)):]))
	}
	return false
}

// alias returns the "g" of "f as g" in an import.
func (s site) alias() (site, bool) {
	token, at := s.Lex().After(s.end())
	if token != "as" || !s.isImport() {
		return site{}, false
	}
	_, at = s.Lex().After(at + len(token))
	return site{s.Source, at}, true
}

// mayDeclare is false only for a site that is surely a use. It spares outlines.
func (s site) mayDeclare() bool {
	if receiver, dotted := s.receiver(); dotted {
		return language(s.Source) != golang && (s.after() == "=" || s.after() == ":" || s.after() == ",") &&
			(language(s.Source) != python || receiver == "self" || receiver == "cls")
	}
	switch language(s.Source) {
	case python:
		return s.before() == "def" || s.before() == "class" || s.after() != "(" && s.after() != "." && !s.isImport()
	case typescript:
		return s.after() != "." && !s.isImport()
	}
	return true
}

var typeArgumentsThenCall = regexp.MustCompile(`^(\?\.|!|::)?(<[^;()=]{0,200}>|\[[\w.,*\[\] ]{1,80}\])?\(`)

// isCall reports whether the name is called, constructed, used as a decorator or
// a template's tag, or opened as a JSX element.
func (s site) isCall() bool {
	before, mask := s.before(), s.Lex().Mask
	if before == "def" || before == "class" || before == "func" || before == "function" || before == "fn" {
		return false
	}
	if before == "@" && s.after() != "." || before == "new" && language(s.Source) == typescript && s.after() != "." {
		return true
	}
	if s.isJSXTag() || language(s.Source) == typescript && bytes.HasPrefix(s.Bytes()[s.end():], []byte("`")) {
		return true
	}
	m := typeArgumentsThenCall.FindSubmatch(mask[s.end():min(len(mask), s.end()+220)])
	return m != nil && (!bytes.HasPrefix(m[2], []byte("[")) || language(s.Source) == golang || language(s.Source) == python)
}

func (s site) isJSXTag() bool {
	mask := s.Lex().Mask
	return s.at > 1 && mask[s.at-1] == '<' && !lex.IsNameByte(mask[s.at-2]) && s.after() != "." &&
		language(s.Source) == typescript && !strings.HasSuffix(s.Path, "ts")
}

// isKeywordArgument recognises the "name" of Python's "f(name=1)".
func (s site) isKeywordArgument() bool {
	mask := s.Lex().Mask
	_, at := s.Lex().After(s.end())
	if !bytes.HasPrefix(mask[at:], []byte("=")) || bytes.HasPrefix(mask[at:], []byte("==")) || s.before() != "(" && s.before() != "," {
		return false
	}
	opener := s.Lex().Opener(s.at, lookBack)
	return opener >= 0 && mask[opener] == '('
}

// isMinified recognises a bundle, whose declarations are not what anyone asks for.
func isMinified(s *workspace.Source) bool {
	return language(s) == typescript && s.Size() > 2000 && s.Size()/int64(s.LineCount()) > 500
}

var testPath = regexp.MustCompile(`(^|/)(tests?|__tests__|spec|testdata|e2e)/|(^|/)(test_[^/]*|conftest\.py|tests?\.py)$|[._](test|spec)\.\w+$`)

func isTest(file string) bool { return testPath.MatchString(file) }

// modulePath returns the parts of a file's dotted name, without "__init__" or "index".
func modulePath(file string) []string {
	parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), ".d"), "/")
	if last := len(parts) - 1; parts[last] == "__init__" || parts[last] == "index" {
		return parts[:last]
	}
	return parts
}

// goPackage returns the name in a Go file's package clause.
func goPackage(s *workspace.Source) string {
	keyword, at := s.Lex().After(0)
	name, _ := s.Lex().After(at + len(keyword))
	return name
}

var keywords = map[string][]string{
	golang: strings.Fields(`break case chan const continue default defer else fallthrough for func go goto if import
		interface map package range return select struct switch type var`),
	python: strings.Fields(`False None True and as assert async await break class continue def del elif else except finally
		for from global if import in is lambda nonlocal not or pass raise return try while with yield`),
	typescript: strings.Fields(`await break case catch class const continue debugger default delete do else enum export extends
		false finally for function if import in instanceof let new null return static super switch this throw true try typeof var
		void while with yield`),
	clang: strings.Fields(`case char class const do double else enum float for if int long new return short sizeof static struct switch void while`),
	rust:  strings.Fields(`as const else enum fn for if impl in let loop match mod mut pub return self Self struct trait type use while`),
}

func (s site) isKeyword() bool {
	return slices.Contains(keywords[language(s.Source)], s.word()) && !s.dotted()
}
