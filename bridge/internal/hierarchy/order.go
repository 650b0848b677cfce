package hierarchy

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
)

// LookupOrder returns a class and its ancestors, in the order in which a member is looked for.
func LookupOrder(a *attempt.Attempt, class attempt.Site) []attempt.Site {
	if class.Traits().Linearized {
		if order, ok := linearize(class, func(c site) []site { return distinctBases(a, c) }, nil); ok {
			return order
		}
	}
	return append([]site{class}, Ancestors(a, class)...)
}

func distinctBases(a *attempt.Attempt, class site) []site {
	var bases []site
	for _, base := range directBases(a, class) {
		if !slices.Contains(bases, base) {
			bases = append(bases, base)
		}
	}
	return bases
}

// Linearize returns a class and its ancestors in the C3 order, if they have one.
func Linearize[T comparable](class T, basesOf func(T) []T) ([]T, bool) {
	return linearize(class, basesOf, nil)
}

// linearize is the C3 algorithm: each class comes before its bases, and bases keep
// their order. It fails where no such order exists, or a class inherits from itself.
func linearize[T comparable](class T, basesOf func(T) []T, below []T) ([]T, bool) {
	if slices.Contains(below, class) {
		return nil, false
	}
	bases := basesOf(class)
	var lists [][]T
	for _, base := range bases {
		list, ok := linearize(base, basesOf, append(slices.Clip(below), class))
		if !ok {
			return nil, false
		}
		lists = append(lists, list)
	}
	lists = append(lists, bases)
	order := []T{class}
	for {
		lists = slices.DeleteFunc(lists, func(list []T) bool { return len(list) == 0 })
		// The next class is the first head that is in no list's tail.
		i := slices.IndexFunc(lists, func(list []T) bool {
			return !slices.ContainsFunc(lists, func(other []T) bool { return slices.Contains(other[1:], list[0]) })
		})
		if i < 0 {
			return order, len(lists) == 0
		}
		next := lists[i][0]
		order = append(order, next)
		for j, list := range lists {
			if list[0] == next {
				lists[j] = list[1:]
			}
		}
	}
}
