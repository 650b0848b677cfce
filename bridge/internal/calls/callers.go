package calls

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// callers adds, for a constructor or a class, the calls that reach one through the other.
func callers(a *attempt.Attempt, sym *symbol.Symbol, isRoot bool) []call {
	search := refs.Find(a, sym)
	if !sym.Constructs {
		search.NoteUnseenUses(isRoot)
	}
	calls := directCallers(a, search)
	var others []site
	switch {
	case sym.Constructs && sym.Parent.IsType():
		others = classesConstructedBy(a, sym)
		calls = slices.Concat(calls, ownClassCalls(a, sym, others), unwrittenBaseCalls(a, sym))
	case sym.Implicit:
		a.Gap("the calls that the language makes to " + sym.Name + " cannot be listed")
	case sym.Is(source.Class):
		others = hierarchy.ConstructorsOf(a, sym.Site)
		calls = append(calls, ownClassCalls(a, sym, []site{sym.Site})...)
		if len(others) == 0 {
			calls = append(calls, baseCalls(a, sym)...)
		}
	}
	for _, other := range symbol.Join(a, others) {
		for _, c := range directCallers(a, refs.Find(a, other)) {
			isNew := !slices.ContainsFunc(calls, func(known call) bool { return known.at == c.at })
			if isNew && (c.hit.Verdict == format.Reference || other.IsType()) && !runsOtherConstructor(a, sym, c.at) {
				calls = append(calls, c)
			}
		}
	}
	slices.SortStableFunc(calls, func(x, y call) int { return attempt.CompareSites(x.at, y.at) })
	return calls
}

// runsOtherConstructor reports whether a call of a constructor's class goes to another overload.
func runsOtherConstructor(a *attempt.Attempt, constructor *symbol.Symbol, at site) bool {
	if !constructor.Namesake {
		return false
	}
	targets := a.Targets(at)
	return !constructor.IsAmong(targets...) && slices.ContainsFunc(targets, func(t site) bool { return a.DeclAt(t).Namesake })
}

// ownClassCalls finds each "cls(…)" in some classes.
func ownClassCalls(a *attempt.Attempt, sym *symbol.Symbol, classes []site) []call {
	var calls []call
	for _, class := range classes {
		for _, at := range callSites(a, class, a.DeclAt(class)) {
			if at.Has(source.OwnClass) && a.Outline(at.Source).Around(at.Offset, (*source.Decl).IsType).At == class.Offset {
				calls = append(calls, certainCall(a, at, sym))
			}
		}
	}
	return calls
}

func certainCall(a *attempt.Attempt, at site, sym *symbol.Symbol) call {
	hit := a.PlacedHit(at, format.Reference)
	hit.Target = sym.Qualified()
	return call{at: at, hit: hit, next: callerAt(a, at)}
}

// baseCalls finds each "super(…)" of a class that has no constructor for servers to list them under.
func baseCalls(a *attempt.Attempt, class *symbol.Symbol) []call {
	var calls []call
	for _, heir := range hierarchy.Descendants(a, class.Site) {
		for _, at := range callSites(a, heir, a.DeclAt(heir)) {
			if at.IsKeyword() && class.IsAmong(a.Targets(at)...) {
				calls = append(calls, certainCall(a, at, class))
			}
		}
	}
	return calls
}

// unwrittenBaseCalls lists the direct heirs of a class for its constructor with no
// parameters, which theirs call unless they name another.
func unwrittenBaseCalls(a *attempt.Attempt, constructor *symbol.Symbol) []call {
	if !constructor.Namesake || constructor.Overload != "()" {
		return nil
	}
	class := constructor.Site.Moved(constructor.Parent.At)
	var calls []call
	for _, heir := range hierarchy.Descendants(a, class) {
		for _, base := range hierarchy.BaseNames(a, heir) {
			if !base.Has(source.Call) && slices.Contains(hierarchy.TypesNamedBy(a, base), class) {
				hit := a.PlacedHit(base, format.Possible)
				hit.Target, hit.Note = constructor.Qualified(), "its constructors may call it unwritten"
				calls = append(calls, call{at: base, hit: hit})
			}
		}
	}
	return calls
}

// classesConstructedBy returns a constructor's class, and the heirs that have none of their own.
func classesConstructedBy(a *attempt.Attempt, constructor *symbol.Symbol) []site {
	class := constructor.Site.Moved(constructor.Parent.At)
	if constructor.Namesake { // No heir gets it.
		return []site{class}
	}
	return attempt.Keep(append([]site{class}, hierarchy.Descendants(a, class)...), func(heir site) bool {
		members := hierarchy.MembersOf(a, hierarchy.LookupOrder(a, heir), constructor.Name)
		return len(members) > 0 && constructor.IsAmong(members[0])
	})
}

// directCallers includes calls through a relative, and uses as a value, since
// either may end in this function being run.
func directCallers(a *attempt.Attempt, search *refs.Search) []call {
	sym := search.Symbol
	sites := search.Sites(format.Reference, format.Related, format.Possible)
	a.OutlineAll(sites)
	bases := symbol.Join(a, basesOf(a, search))
	isUnlikely := review.Unlikely(a, search)
	var calls []call
	for _, at := range sites {
		c := search.Verdicts[at]
		if search.RelatedDecls[at] || !mayRun(sym, at, c.Verdict) {
			continue
		}
		if c.Verdict == format.Related && !mayDispatchTo(sym, at, symbol.AnyAmong(bases, c.Target)) {
			continue
		}
		hit := a.PlacedHit(at, c.Verdict)
		hit.Target, hit.Unlikely = sym.Qualified(), isUnlikely(at)
		if c.Verdict == format.Related {
			hit.Target = a.DeclAt(c.Target).Qualified()
		}
		if !at.Has(source.Call) && !sym.Is(source.Property) {
			hit.Note = "not called here"
		}
		calls = append(calls, call{at: at, hit: hit, next: callerAt(a, at)})
	}
	if n := len(search.Sites(format.Unchecked)); n > 0 {
		a.Note("%d other uses of the name %s went unchecked, and may include possible callers; check_all sorts them", n, sym.Name)
	}
	return calls
}

// callerAt returns the declaration whose callers lead on to a site, if there is one.
// For a function with no name, as in "save = debounce(() => write())", that is the
// variable around it.
func callerAt(a *attempt.Attempt, at site) site {
	outline := a.Outline(at.Source)
	caller := outline.FunctionAround(at.Offset)
	if caller == nil && at.Has(source.InFunction) {
		caller = outline.Around(at.Offset, func(d *source.Decl) bool {
			return d.Is(source.Variable, source.Constant, source.Field, source.Property)
		})
	}
	if caller == nil {
		return site{}
	}
	return at.Moved(caller.At)
}

// basesOf returns the members through which a call may reach the symbol.
func basesOf(a *attempt.Attempt, search *refs.Search) []site {
	bases := slices.Concat(search.Family.Up, search.Family.ViaSharedSubtype)
	if search.Symbol.Parent.IsType() {
		return bases
	}
	// An object's method names no base. It implements what the server ties it to.
	for at := range search.RelatedDecls {
		if d := a.DeclAt(at); d.Parent.IsType() || d.Abstract || d.Is(source.Field) {
			bases = append(bases, at)
		}
	}
	return attempt.Unique(bases)
}

// mayRun reports whether a use is a call, or passes the function on to be called.
func mayRun(sym *symbol.Symbol, at site, verdict format.Verdict) bool {
	switch {
	case !at.IsCode() || at.Has(source.Imported):
		return false
	case at.Has(source.Call):
		return true
	case at.Has(source.Write):
		return sym.Is(source.Property) && sym.Callable // a setter
	}
	return sym.Callable && (verdict != format.Possible || at.Has(source.Member))
}

// mayDispatchTo reports whether a call of a relative may end in the symbol. A call
// on an overriding type runs the override, and one on super is not virtual.
func mayDispatchTo(sym *symbol.Symbol, at site, callsBase bool) bool {
	return sym.Traits().ImplicitInterfaces || sym.Abstract || callsBase && !at.Has(source.OnSuper)
}
