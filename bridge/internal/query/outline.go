package query

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// rank orders the meanings of a bare name: only the best rank present counts.
type rank int

const (
	// rankNamed is top-level symbols and the members of types.
	rankNamed rank = iota
	// rankIncidental is keys of object literals and embedded fields.
	rankIncidental
	rankLocal
)

// decl is one entry of a file's outline. It holds offsets, not content.
type decl struct {
	name, kind string
	// owner is the qualified name of what it is a member or a local of.
	owner          string
	at, start, end int
	parent         *decl
	rank           rank
	// callable is also true of a variable that holds a function literal.
	callable bool
}

func (d *decl) qualified() string {
	if d.owner == "" {
		return d.name
	}
	return d.owner + "." + d.name
}

func (d *decl) isType() bool {
	return d != nil && slices.Contains([]string{"class", "interface", "struct", "enum", "type", "impl"}, d.kind)
}

func (d *decl) isMember() bool { return d.parent.isType() || d.kind == "method" || d.kind == "field" }

// outline is a file's declarations, each before those inside it.
type outline []*decl

// outline asks once for each version of a file. It is empty, with a gap
// recorded, if the server cannot give it.
func (q *Query) outline(s *workspace.Source) outline {
	o, err := q.tryOutline(s)
	if err != nil {
		q.failed(s.Path, err)
	}
	return o
}

func (q *Query) tryOutline(s *workspace.Source) (outline, error) {
	if known, ok := s.Memo.Load().(outline); ok || s.Syntax == nil {
		return known, nil
	}
	// An outline is syntax, so any build configuration will do.
	lease, err := q.serverFor(s, servers.Variant{}, false)
	if err != nil {
		return nil, err
	}
	if _, empty := lease.Memo.Load(memoKey{"outline", s.File, 0}); empty {
		return outline{}, nil
	}
	symbols, err := lease.Symbols(q.ctx, servers.Document(s))
	if err != nil {
		return nil, err
	}
	o := outline{}
	o.add(s, symbols, nil, false)
	slices.SortStableFunc(o, func(a, b *decl) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	// An empty reply is also what a dying server gives, so it is kept only as
	// long as that server.
	if len(o) > 0 {
		s.Memo.Store(o)
	} else {
		lease.Memo.Store(memoKey{"outline", s.File, 0}, o)
	}
	return o, nil
}

func (o *outline) add(s *workspace.Source, symbols []lspclient.Symbol, parent *decl, anonymous bool) {
	for _, symbol := range symbols {
		d := newDecl(s, symbol)
		if d == nil || parent != nil && (d.at == parent.at || d.kind == "constructor" && d.at < parent.at) {
			o.add(s, symbol.Children, parent, true)
			continue
		}
		// TypeScript 7 lists the members of a type literal in a header as the class's.
		if parent != nil && language(s) == typescript && (site{s, parent.at}).declaresClass() && d.at < headerEnd(site{s, parent.at}, parent.at) {
			continue
		}
		if d.parent = parent; parent != nil {
			d.owner, d.rank = parent.qualified(), max(d.rank, parent.rank)
		}
		inValue := parent != nil && slices.Contains([]string{"variable", "constant", "property"}, parent.kind)
		switch {
		// JavaScript's "F.prototype.m = …" lies outside F.
		case parent != nil && (d.at >= parent.end || site{s, d.at}.followsPrototype()):
			d.kind = "method"
		case anonymous, parent != nil && parent.callable, inValue && (d.kind == "variable" || d.kind == "constant"):
			d.rank = rankLocal
		case inValue && !d.callable, parent == nil && d.kind == "property":
			d.rank = max(d.rank, rankIncidental)
		}
		switch {
		case parent != nil && parent.kind == "enum" && !d.callable:
			d.kind, d.rank = "enum member", parent.rank
		case parent.isType() && d.kind == "function":
			d.kind = "method"
		case parent.isType() && d.kind == "variable":
			d.kind = "field"
		}
		*o = append(*o, d)
		o.add(s, symbol.Children, d, false)
	}
}

func (s site) followsPrototype() bool {
	receiver, _ := s.receiver()
	return receiver == "prototype"
}

var (
	// ownedName splits gopls's "(*T[K]).M" and clangd's "T::m".
	ownedName     = regexp.MustCompile(`^\(?\*?([^()\[]+?)(?:\[.*\])?\)?(?:\.|::)([^.:]+)$`)
	rustImpl      = regexp.MustCompile(`^impl\b(?:.* for)?[^ ]* &?(?:\w+::)*(\w+)`)
	functionValue = regexp.MustCompile(`^[^=;{]*=\s*(async\b\s*)?(function\b|func\b|[\w$]+\s*=>|[(<])|^\s*:\s*(async\b\s*)?(function\b|\([^)]*\)\s*=>)`)
)

// newDecl evens out the servers' outlines. It returns nil for a callback, an
// import or anything else that declares no name.
func newDecl(s *workspace.Source, symbol lspclient.Symbol) *decl {
	d := &decl{name: strings.TrimPrefix(symbol.Name, "#"), kind: symbol.Kind, at: symbol.NameStart, start: symbol.Start, end: max(symbol.Start, symbol.End)}
	lang, mask := language(s), s.Lex().Mask
	if m := rustImpl.FindStringSubmatch(d.name); m != nil && lang == rust {
		d.name, d.kind, d.rank = m[1], "impl", rankNamed
	} else if m := ownedName.FindStringSubmatch(d.name); m != nil && lang != typescript {
		d.owner, d.name = strings.ReplaceAll(m[1], "::", "."), m[2]
	}
	if (site{s, d.at}).word() != d.name {
		lineStart := max(bytes.LastIndexByte(mask[:d.start], '\n')+1, d.start-100)
		// TypeScript 7 gives "exports.f = function () {}" the function's range.
		if left := lex.Words(mask[lineStart:d.start], d.name); left != nil && (site{s, lineStart + left[len(left)-1]}).after() == "=" {
			d.at = lineStart + left[len(left)-1]
			d.start = d.at
		} else if inside := lex.Words(mask[d.start:d.end], d.name); inside != nil {
			d.at = d.start + inside[0]
		} else {
			return nil
		}
	}
	at := site{s, d.at}
	if at.word() != d.name || d.kind == "type parameter" || lang == typescript && at.isImport() {
		return nil
	}
	switch before := at.before(); {
	case d.kind == "module" && lang == typescript:
		d.kind = "namespace"
	case before == "type" && lang == typescript, lang == golang && d.kind == "class":
		d.kind = "type"
	case lang == typescript && (before == "get" || before == "set"):
		d.kind, d.callable = "property", true
	case lang == typescript && (d.kind == "constant" || d.kind == "variable"):
		// "const {f} = lib" only passes a name along.
		if d.kind = "variable"; d.end == at.end() && at.mayBeShorthand() {
			d.rank = rankIncidental
		}
	case lang == golang && d.kind == "field" && (d.end == at.end() || mask[at.end()] == '['):
		d.rank = rankIncidental
	}
	d.callable = d.callable || d.kind == "function" || d.kind == "method" || d.kind == "constructor" || lang != python && !d.isType() && holdsFunction(at, d.end)
	return d
}

func holdsFunction(name site, end int) bool {
	value := name.Lex().Mask[name.end():max(end, name.end())]
	m := functionValue.FindSubmatch(value[:min(len(value), 300)])
	if m == nil || string(m[2]) != "(" && string(m[2]) != "<" {
		return m != nil
	}
	return bytes.Contains(value, []byte("=>"))
}

// at returns the declaration whose name starts at an offset, or nil.
func (o outline) at(offset int) *decl {
	for _, d := range o {
		if d.at == offset && d.kind != "impl" {
			return d
		}
	}
	return nil
}

// around returns the innermost declaration that encloses an offset, other than
// one declared there, and that passes the test.
func (o outline) around(offset int, test func(*decl) bool) *decl {
	for _, d := range slices.Backward(o) {
		if d.start <= offset && offset < d.end && d.at != offset && test(d) {
			return d
		}
	}
	return nil
}

// container is the declaration by which a reader would place an offset.
func (o outline) container(offset int) *decl {
	return o.around(offset, func(d *decl) bool {
		return d.rank == rankNamed || d.kind == "function" || d.kind == "method" || d.kind == "class"
	})
}

// declAt describes the declaration at a site, even one that outlines leave out:
// a local, an earlier Python overload, a member of a type literal.
func (q *Query) declAt(s site) *decl {
	o := q.outline(s.Source)
	if d := o.at(s.at); d != nil {
		return d
	}
	d := &decl{name: s.word(), kind: "variable", at: s.at, start: s.at, end: s.end()}
	d.parent = o.around(s.at, func(p *decl) bool {
		return p.callable || p.isType() || p.kind == "namespace" || p.kind == "module" || p.rank == rankNamed
	})
	receiver, _ := s.receiver()
	if receiver == "self" || receiver == "cls" || receiver == "this" {
		d.parent = o.around(s.at, (*decl).isType)
	}
	if d.parent != nil {
		d.owner, d.rank = d.parent.qualified(), d.parent.rank
	}
	switch before := s.before(); {
	case s.at == 0 && (language(s.Source) == python || s.isKeyword() || d.name == ""):
		d.name, d.kind = lastOf(modulePath(s.Path)), "module"
	case before == "def" && d.parent.isType():
		d.kind, d.callable = "method", true
	case before == "def" || before == "func" || before == "function":
		d.kind, d.callable = "function", true
	case before == "class" || before == "type" || before == "package" || before == "interface":
		d.kind = before
	case d.parent.isType():
		d.kind = "field"
	case d.parent != nil, s.Lex().Opener(s.at, lookBack) >= 0 && language(s.Source) != golang:
		d.rank = rankLocal
	}
	if d.parent != nil && d.parent.callable {
		d.rank = rankLocal
	}
	return d
}

func lastOf(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return parts[len(parts)-1]
}
