package typescript

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/typescript/component"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// A Vue or Svelte component is one more kind of file of this language, since
// one server resolves names across them all.

// ComponentEndings are those of the components that this build can parse.
func ComponentEndings() []string {
	if !treesitter.Available {
		return nil
	}
	return slices.Clone(component.Endings)
}

func parseComponent(file string, src []byte) (*component.File, error) {
	return component.Parse(file, src, func(code []byte, allowsJSX bool) (*treesitter.Tree, error) {
		if allowsJSX {
			return parseRespelling(tsxGrammar, code)
		}
		return parseRespelling(plainGrammar, code)
	})
}

func readComponent(file string, src []byte) *source.File {
	parsed, err := parseComponent(file, src)
	if err != nil {
		return generic.Known()[path.Ext(file)].Parse(file, src)
	}
	facts := readTree(parsed.Tree, src, &source.File{Texts: parsed.Texts, Spellings: parsed.Spellings, InstanceMembers: parsed.InstanceMembers}, !parsed.IsTyped)
	if bytes.Contains(src, []byte("$$Props")) || bytes.Contains(src, []byte("$$props")) {
		for _, d := range facts.Outline {
			isProp := d.Is(source.Variable) && d.Rank == source.Named && source.WordAt(src, d.Head) == "export"
			d.Automatic = isProp || d.Owner == "$$Props"
		}
	}
	return facts
}

// HasTemplate implements [lang.Templated].
func (Language) HasTemplate(file string) bool { return component.Is(file) }

// OtherSpellings implements [lang.Templated].
func (Language) OtherSpellings(name string) []string { return component.OtherSpellings(name) }

// TagName implements [lang.Templated].
func (Language) TagName(file string) string { return component.TagName(file) }

// Reserves implements [lang.Templated].
func (Language) Reserves(file, name string, role source.Role) bool {
	return role.Has(source.Element) && component.IsBuiltInTag(file, name) || role.Has(source.ArgumentLabel) && component.IsBuiltInAttribute(file, name)
}

// ScriptPath implements [lang.Templated].
func (Language) ScriptPath(file string) string { return scriptPath(file) }

func scriptPath(file string) string {
	if component.Is(file) {
		return file + ".ts"
	}
	return file
}

// cutAtScriptEnd divides a file where code can be added to it.
func cutAtScriptEnd(file string, src []byte) (before, after []byte) {
	if !component.Is(file) {
		return slices.Clone(src), nil
	}
	if parsed, err := parseComponent(file, src); err == nil && parsed.ScriptEnd > 0 {
		return slices.Clone(src[:parsed.ScriptEnd]), src[parsed.ScriptEnd:]
	}
	return slices.Concat(src, []byte("\n<script>")), []byte("</script>\n")
}

var (
	// vueOptions are the keys of a component's default export.
	vueOptions = strings.Fields(`name data props computed methods watch emits expose components directives mixins extends
		provide inject inheritAttrs setup render beforeCreate created beforeMount mounted beforeUpdate updated beforeUnmount
		unmounted beforeDestroy destroyed activated deactivated errorCaptured serverPrefetch
		beforeRouteEnter beforeRouteUpdate beforeRouteLeave`)
	// kitNames are what SvelteKit takes from a route's files, or passes to them.
	kitNames = strings.Fields(`load actions prerender ssr csr trailingSlash config entries snapshot data form params children
		GET POST PUT PATCH DELETE OPTIONS HEAD fallback`)
)

// isFrameworkName reports whether a framework looks for a declaration by its name.
func isFrameworkName(sym lang.Symbol) bool {
	isKey := sym.IsMember() || sym.Is(source.Property)
	name := path.Base(sym.Path)
	switch {
	case isKey && (sym.Name == "modelValue" || sym.Name == "modelModifiers"): // v-model
		return true
	case path.Ext(name) == ".vue":
		return sym.Owner == "" && (sym.List != nil || isKey) && slices.Contains(vueOptions, sym.Name)
	case path.Ext(name) == ".svelte" && slices.Contains([]string{"$$Props", "$$Events", "$$Slots"}, sym.Name):
		return true
	case path.Ext(name) == ".svelte" && isKey && sym.Name == "children": // the content between its tags
		return true
	}
	isRoute := strings.HasPrefix(name, "+page") || strings.HasPrefix(name, "+layout") || strings.HasPrefix(name, "+server")
	return isRoute && sym.Owner == "" && sym.Rank != source.Local && slices.Contains(kitNames, sym.Name)
}
