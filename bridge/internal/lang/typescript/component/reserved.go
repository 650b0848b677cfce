package component

import (
	"path"
	"slices"
	"strings"
)

var (
	vueTags = strings.Fields("Transition TransitionGroup BaseTransition KeepAlive Teleport Suspense Component")
	// builtInAttributes never reach a component as they are written.
	builtInAttributes = map[string][]string{".vue": {"key", "ref", "class", "style"}, ".svelte": {"slot"}}
)

// IsBuiltInTag reports whether a tag means the framework's component, whatever a file imports.
func IsBuiltInTag(file, name string) bool {
	return path.Ext(file) == ".vue" && slices.Contains(vueTags, name)
}

// IsBuiltInAttribute reports whether the framework keeps an attribute for itself.
func IsBuiltInAttribute(file, name string) bool {
	return slices.Contains(builtInAttributes[path.Ext(file)], name)
}
