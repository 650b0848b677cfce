package python

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file finds the names that stand for the current object or its class.
// Python gives that role to a method's first parameter, whatever it is called.

// selvesInside returns those names for the body of a function.
func (r *reader) selvesInside(function *node, d *source.Decl, outside scope) []string {
	parameters := r.parameterNames(function)
	if !d.Is(source.Method) {
		// A nested function sees its method's self, unless a parameter hides it.
		return slices.DeleteFunc(slices.Clone(outside.selves), func(name string) bool { return slices.Contains(parameters, name) })
	}
	if len(parameters) == 0 || slices.Contains(d.Decorators, "staticmethod") && d.Name != "__new__" {
		return nil
	}
	selves := []string{parameters[0]}
	if d.Name == "__new__" {
		selves = append(selves, r.newInstances(function.Child("body"))...)
	}
	return selves
}

// parameterNames has "" for a parameter with no plain name, such as *args.
func (r *reader) parameterNames(function *node) []string {
	var names []string
	for _, parameter := range function.Child("parameters").Items() {
		if parameter.Is("typed_parameter", "default_parameter", "typed_default_parameter") {
			parameter = parameter.Item()
		}
		if !parameter.Is("identifier") {
			parameter = nil
		}
		names = append(names, r.text(parameter))
	}
	return names
}

// newInstances returns the x of each "x = base.__new__(…)" in a node.
func (r *reader) newInstances(n *node) []string {
	if n.Is("assignment") && n.Child("left").Is("identifier") {
		if called := n.Child("right").Child("function"); r.text(lastName(called)) == "__new__" {
			return []string{r.text(n.Child("left"))}
		}
	}
	var names []string
	for child := range n.Children() {
		names = append(names, r.newInstances(child)...)
	}
	return names
}
