package unused

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Where any object with the right members will do, a library can call a method that it
// declares nowhere. This file finds the calls that give a library such an object.

type handoverKey struct{ class *source.Decl }

func (s *survey) handoverDoubt(c *candidate) string {
	if !c.Traits().DuckTyped || !c.Parent.Is(source.Class) || !c.rules.IsExported(forRules(c.Declared), c.Bytes()) {
		return ""
	}
	return attempt.Remember(s.a, handoverKey{c.Parent}, func() string {
		for _, file := range s.sourcesWith(c, c.Parent.Name) {
			for _, at := range s.sitesOf(c.Parent.Name, file.File) {
				if call, ok := s.handover(at); ok {
					return fmt.Sprintf("its class, or an object of it, is given to %s at %s", call.Word(), call)
				}
			}
		}
		return ""
	})
}

// handover follows a class or a new object into a call, directly or through one variable.
func (s *survey) handover(class site) (call site, ok bool) {
	if class.Role() == 0 || class.Has(source.Imported|source.Declares) {
		return site{}, false
	}
	values := []site{class}
	if variable, ok := assignedVariable(class); ok {
		scope := source.Span{End: len(class.Bytes())}
		if function := class.Syntax().Outline.FunctionAround(class.Offset); function != nil && !variable.Has(source.Member) {
			scope = function.Span
		}
		for _, offset := range source.Words(class.Bytes()[:scope.End], variable.Word()) {
			if use := class.Moved(offset); offset >= scope.Start && use.Role() != 0 && !use.Has(source.Sets|source.ArgumentLabel) {
				values = append(values, use)
			}
		}
	}
	for _, value := range values {
		isQualifier := bytes.HasPrefix(value.Bytes()[value.Offset+len(value.Word()):], []byte("."))
		if call, ok := callAround(value); ok && !isQualifier && s.mayGoToLibrary(call) {
			return call, true
		}
	}
	return site{}, false
}

// assignedVariable returns the x of "x = C()", "x: T = m.C()" and "self.x = C()".
func assignedVariable(class site) (site, bool) {
	line := source.Span{Start: source.LineStart(class.Bytes(), class.Offset), End: class.Offset}
	for _, name := range slices.Backward(class.Syntax().NamesIn(line)) {
		if name.Role.Has(source.Sets) && class.Has(source.Call) {
			return class.Moved(int(name.Offset)), true
		}
	}
	return site{}, false
}

// callAround returns the name of the innermost call that has a site among its arguments.
func callAround(at site) (site, bool) {
	const reach = 1000
	start := max(0, at.Offset-reach)
	if function := at.Syntax().Outline.FunctionAround(at.Offset); function != nil {
		start = max(start, min(function.HeaderEnd, at.Offset))
	}
	depth := 0
	for i, c := range slices.Backward(at.Syntax().Mask(at.Bytes(), source.Span{Start: start, End: at.Offset})) {
		switch {
		case c == ')':
			depth++
		case c == '(' && depth > 0:
			depth--
		case c == '(':
			callee := at.Moved(max(at.Syntax().NameBefore(start+i), 0))
			if callee.Has(source.Call) && callee.Offset+len(callee.Word()) == start+i {
				return callee, true
			}
		}
	}
	return site{}, false
}

// mayGoToLibrary is false of the workspace's own functions, and of those that need no import.
func (s *survey) mayGoToLibrary(call site) bool {
	targets := s.a.Meaning(call)
	return len(targets) == 0 || slices.ContainsFunc(targets, func(target site) bool {
		return (target.Outside || target.Ignored) && !call.Language.IsBuiltin(target.Path)
	})
}
