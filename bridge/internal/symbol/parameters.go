package symbol

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Where callers can name a parameter, it is more than a local. It is one symbol
// across overloads, and a framework may fill it with whatever has its name.

// CanBeNamed reports whether a site declares a parameter that callers can name.
func CanBeNamed(at attempt.Site) bool {
	return at.Traits().NamedArguments && at.Has(source.Parameter) && !at.Has(source.Unnamed)
}

// FunctionOf returns the function that has a parameter at a site, if callers can name that.
func FunctionOf(a *attempt.Attempt, parameter attempt.Site) (Declared, bool) {
	if !CanBeNamed(parameter) {
		return Declared{}, false
	}
	d := a.Outline(parameter.Source).FunctionAround(parameter.Offset)
	if d == nil || parameter.Offset >= d.HeaderEnd { // It is a lambda's.
		return Declared{}, false
	}
	return Declared{parameter.Moved(d.At), d}, true
}

// Parameters returns those of the function declared at a site.
func Parameters(a *attempt.Attempt, function attempt.Site) []attempt.Site {
	d := a.DeclAt(function)
	var parameters []attempt.Site
	for _, name := range function.Syntax().NamesIn(source.Span{Start: d.At, End: d.HeaderEnd}) {
		if name.Role.Has(source.Parameter) {
			parameters = append(parameters, function.Moved(int(name.Offset)))
		}
	}
	return parameters
}

// ParametersNamed returns the parameters with a name of some functions in the workspace.
func ParametersNamed(a *attempt.Attempt, functions []attempt.Site, name string) []attempt.Site {
	var found []attempt.Site
	for _, function := range functions {
		if !function.Ignored {
			found = append(found, attempt.Keep(Parameters(a, function), func(p attempt.Site) bool { return p.Word() == name })...)
		}
	}
	return found
}

// inOverloads returns the same parameter in the other declarations of its function.
func inOverloads(a *attempt.Attempt, parameter attempt.Site) []attempt.Site {
	function, ok := FunctionOf(a, parameter)
	if !ok || function.Rank != source.Named || IsReceiver(a, function, parameter) {
		return nil
	}
	return ParametersNamed(a, At(a, function.Site).Sites, parameter.Word())
}

// IsReceiver reports whether a parameter is the one through which a method gets its object.
func IsReceiver(a *attempt.Attempt, function Declared, parameter attempt.Site) bool {
	return function.Is(source.Method) && !function.TakesNoReceiver && Parameters(a, function.Site)[0] == parameter
}

// Providers returns the declarations of a name that a framework passes to parameters.
func Providers(a *attempt.Attempt, language, name string) []Declared {
	return attempt.Keep(DeclaredIn(a, language, name), func(d Declared) bool { return d.Provides })
}

// Receives reports whether a framework fills the parameter at a site by its name.
func Receives(a *attempt.Attempt, parameter attempt.Site) bool {
	function, ok := FunctionOf(a, parameter)
	return ok && function.Receives && len(QuotedParameters(function, parameter.Word())) == 0
}

// QuotedParameters returns the strings among the decorators of a function, or of
// its class, that name one of its parameters.
func QuotedParameters(function Declared, name string) []attempt.Site {
	var found []attempt.Site
	for _, d := range []*source.Decl{function.Decl, function.Parent} {
		if d == nil {
			continue
		}
		for _, offset := range source.Words(function.Bytes()[d.Start:d.Head], name) {
			if quoted, ok := function.Syntax().QuotedNameAt(d.Start + offset); ok && quoted.Lookup == source.AsParameter {
				found = append(found, function.Moved(d.Start+offset))
			}
		}
	}
	return found
}

// NearestProvider returns the one of some providers that a framework takes for a site.
func NearestProvider(providers []Declared, at attempt.Site) (attempt.Site, bool) {
	injector, ok := at.Language.(lang.Injector)
	if !ok {
		return attempt.Site{}, false
	}
	var nearest attempt.Site
	best := 0
	for _, provider := range providers {
		nearness := 2 * injector.Nearness(provider.Path, at.Path)
		inSameFile := provider.Source == at.Source
		switch {
		case inSameFile && provider.Contains(at.Offset): // It asks for the one that it overrides.
			continue
		case provider.Parent != nil && (!inSameFile || !provider.Parent.Contains(at.Offset)):
			continue
		case provider.Parent != nil:
			nearness++
		}
		if nearness > best {
			nearest, best = provider.Site, nearness
		}
	}
	return nearest, best > 0
}

// injectedInto returns the declaration whose result a framework passes to a parameter.
func injectedInto(a *attempt.Attempt, parameter attempt.Site) (attempt.Site, bool) {
	if !Receives(a, parameter) {
		return attempt.Site{}, false
	}
	return NearestProvider(Providers(a, parameter.LanguageName(), parameter.Word()), parameter)
}
