package python

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// settingsClasses are the nested classes from which libraries read a class's options.
var settingsClasses = []string{"Meta", "Config", "Media"}

// enumHooks are called by the enum module.
var enumHooks = []string{"_missing_", "_generate_next_value_", "_ignore_", "_order_"}

// ImplicitUse implements [lang.Conventions].
func (Language) ImplicitUse(sym lang.Symbol) lang.ImplicitUse {
	byName := func(reason string) lang.ImplicitUse { return lang.ImplicitUse{Reason: reason, ByName: true} }
	switch {
	case isDunder(sym.Name) && sym.Rank == source.Named || sym.IsMember() && (isDunder(sym.Name) || slices.Contains(enumHooks, sym.Name)):
		return byName("Python gives the name " + sym.Name + " its meaning")
	case isSettingsClass(sym.Decl) || isSettingsClass(sym.Parent):
		return byName("a library may read the options in a nested class of that name")
	}
	if use := testRunnerUse(sym); use.Reason != "" {
		return use
	}
	if decorator := registeringDecorator(sym.Decl); decorator != "" {
		return lang.ImplicitUse{Reason: "the decorator @" + decorator + " may register it, perhaps under its name", ByName: true, AnyName: true}
	}
	return lang.ImplicitUse{}
}

func isDunder(name string) bool {
	return len(name) > len("____") && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

func isSettingsClass(d *source.Decl) bool {
	return d.Is(source.Class) && d.Parent.Is(source.Class) && slices.Contains(settingsClasses, d.Name)
}

// NewNameHazard implements [lang.Conventions].
func (Language) NewNameHazard(sym lang.Symbol, newName string, uses lang.Uses) string {
	isMangled := func(name string) bool { return strings.HasPrefix(name, "__") && !isDunder(name) }
	switch {
	case isMangled(newName) && !isMangled(sym.Name) && (uses.OutsideOwner || !sym.IsMember()):
		return "inside a class, Python adds the class's name to one that begins with two underscores"
	case strings.HasPrefix(newName, "_") && !strings.HasPrefix(sym.Name, "_") && uses.ThroughWildcard:
		return `"import *" leaves out a name that begins with an underscore`
	}
	return ""
}

// fieldHooks are the names that libraries make from a field's, which stands for the "*".
var fieldHooks = []string{"clean_*", "validate_*", "get_*", "get_*_display", "resolve_*", "*_id", "*_set"}

// Derive implements [lang.Conventions].
func (Language) Derive(sym lang.Symbol, word string, use lang.Use) (lang.Derived, bool) {
	isString := use.Role == 0
	isClassField := sym.Is(source.Field) && !sym.File.RoleAt(sym.At).Has(source.OnSelf)
	hasLibraryBase := sym.Parent != nil && len(sym.Parent.Bases) > 0
	reason := ""
	switch {
	case sym.Is(source.Class) && use.Role.Has(source.Declares) && isVisitor(word, sym.Name):
		reason = "a visitor may be found by the name of the class"
	case isClassField && (isString || use.Role.Has(source.ArgumentLabel)) && slices.Contains(strings.Split(word, "__"), sym.Name):
		reason = "a lookup that may name the field"
	case isClassField && hasLibraryBase && slices.Contains(fieldHooks, strings.Replace(word, sym.Name, "*", 1)):
		reason = "a library may make this name from the field's"
	case isClassField && len(sym.Parent.Decorators) > 0 && use.Role.Has(source.ArgumentLabel) && "_"+word == sym.Name:
		reason = "a generated constructor may take the field under this name"
	case sym.IsMember() && word == "_"+sym.Parent.Name+sym.Name, sym.Is(source.Class) && strings.HasPrefix(word, "_"+sym.Name+"__"):
		reason = "the name that Python gives to a private member"
	}
	return lang.Derived{Reason: reason, Follows: -1}, reason != ""
}

func isVisitor(method, class string) bool {
	return slices.ContainsFunc([]string{"visit_", "leave_", "depart_", "enter_", "exit_"}, func(prefix string) bool { return method == prefix+class })
}

// RunsWith implements [lang.Script].
func (Language) RunsWith(line string) bool { return strings.Contains(line, "python") }
