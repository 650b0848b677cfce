package typescript

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/typescript/component"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// calledByName are the members that the language, the browser, Node or a common
// framework looks for on any object.
var calledByName = strings.Fields(`toString toJSON valueOf then toLocaleString handleEvent
	connectedCallback disconnectedCallback attributeChangedCallback observedAttributes
	_read _write _writev _transform _flush _final _destroy _construct
	ngOnInit ngOnChanges ngOnDestroy ngDoCheck ngAfterViewInit ngAfterContentInit
	displayName defaultProps propTypes getDerivedStateFromProps getDerivedStateFromError`)

// ImplicitUse implements [lang.Conventions].
func (Language) ImplicitUse(sym lang.Symbol) lang.ImplicitUse {
	byName := func(reason string) lang.ImplicitUse { return lang.ImplicitUse{Reason: reason, ByName: true} }
	isMember := sym.IsMember() || sym.Is(source.Property)
	switch {
	case sym.Constructs:
		return byName("it runs when " + sym.Owner + " is constructed")
	case isMember && slices.Contains(calledByName, sym.Name):
		return byName("the runtime or a framework looks for a member named " + sym.Name)
	case sym.Automatic:
		return lang.ImplicitUse{Reason: "Svelte ties an exported variable to $$Props and $$props by its name", ByName: true, AnyName: true}
	case isFrameworkName(sym):
		return byName("Vue or SvelteKit gives the name " + sym.Name + " its meaning here")
	case strings.HasPrefix(sym.Name, "["):
		return byName("its key is computed")
	case len(sym.Decorators) > 0:
		return lang.ImplicitUse{Reason: "the decorator @" + sym.Decorators[0] + " may register it, perhaps under its name", ByName: true, AnyName: true}
	}
	return lang.ImplicitUse{}
}

// NewNameHazard covers a prop that no attribute spells, as when a parent passes a whole object.
func (Language) NewNameHazard(sym lang.Symbol, newName string, _ lang.Uses) string {
	mayBeProp := (sym.IsMember() || sym.Is(source.Property)) && (sym.Owner == "" || strings.Contains(sym.Owner, "Props"))
	if mayBeProp && component.IsBuiltInAttribute(sym.Path, newName) {
		return "if it is a prop, the framework keeps an attribute of the new name for itself"
	}
	return ""
}

// Derive knows of no such names.
func (Language) Derive(lang.Symbol, string, lang.Use) (lang.Derived, bool) {
	return lang.Derived{}, false
}

// RunsWith implements [lang.Script].
func (Language) RunsWith(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), "node") }

// MayGoUnchecked implements [lang.LooselyChecked]. JavaScript is checked only under checkJs.
func (Language) MayGoUnchecked(path string, src []byte) bool {
	if component.Is(path) {
		parsed, err := parseComponent(path, src)
		return err != nil || !parsed.IsTyped
	}
	return isJavaScript(path)
}

// UncheckedNote implements [lang.LooselyChecked].
func (Language) UncheckedNote() string {
	return "without checkJs, JavaScript is checked only for syntax and for relative imports"
}

// OnlyDeclares implements [lang.LooselyChecked].
func (Language) OnlyDeclares(path string) bool {
	return strings.HasSuffix(path, ".d.ts") || strings.HasSuffix(path, ".d.mts") || strings.HasSuffix(path, ".d.cts")
}

// MayDeclareNext implements [lang.CommentDeclarer], for JSDoc.
func (Language) MayDeclareNext(start []byte) bool {
	lastTag := string(start[bytes.LastIndexByte(start, '@')+1:])
	return strings.HasPrefix(lastTag, "typedef") || strings.HasPrefix(lastTag, "callback")
}
