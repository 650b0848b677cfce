package changes

import (
	"fmt"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file finds code that is as it was, but in another order that matters.

// isReordered compares the order of the names that both lists have. A name may come more than once.
func isReordered(old, now []string) bool {
	old, now = numbered(old), numbered(now)
	place := map[string]int{}
	for i, name := range old {
		place[name] = i + 1
	}
	shared := attempt.Keep(now, func(name string) bool { return place[name] > 0 })
	return !slices.IsSortedFunc(shared, func(x, y string) int { return place[x] - place[y] })
}

func numbered(names []string) (unique []string) {
	count := map[string]int{}
	for _, name := range names {
		count[name]++
		unique = append(unique, fmt.Sprint(name, " ", count[name]))
	}
	return unique
}

// fieldsByOwner lists the fields of each type, whose order is that of its arguments, values or setting up.
func fieldsByOwner(s *workspace.Source) map[*source.Decl][]string {
	fields := map[*source.Decl][]string{}
	for _, d := range s.Syntax().Outline {
		hasOrder := d.Parent.IsType() && !d.Parent.Is(source.Interface, source.Type)
		if hasOrder && (d.Is(source.Field) || !d.Callable && !d.IsType()) && !isSetInFunction(s, d) {
			fields[d.Parent] = append(fields[d.Parent], d.Name)
		}
	}
	return fields
}

// loadSteps names what a file does when it is loaded: it sets values, applies decorators and makes calls.
func loadSteps(s *workspace.Source) (steps []string) {
	if s == nil {
		return nil
	}
	outline := s.Syntax().Outline
	for _, name := range s.Syntax().Names {
		offset := int(name.Offset)
		switch {
		case name.Role.Has(source.InFunction | source.Imported):
		case name.Role.Has(source.Call):
			if _, inImport := s.Syntax().ImportAt(offset); !inImport && outline.Around(offset, isListed) == nil {
				steps = append(steps, source.WordAt(s.Bytes(), offset)+"()")
			}
		default:
			if d := outline.DeclAt(offset); d != nil && isLoadStep(s, d) {
				steps = append(steps, d.Name)
			}
		}
	}
	return steps
}

func isLoadStep(s *workspace.Source, d *source.Decl) bool {
	// Where a folder is a module, constants are worked out in any order.
	isValue := d.Is(source.Variable) || d.Is(source.Constant) && !s.Traits().FolderModules
	return d.Parent == nil && isListed(d) && (isValue && !d.Callable || len(d.Decorators) > 0)
}
