package typescript

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// enumerators list or reach the members of an object, methods included.
var enumerators = []string{"getOwnPropertyNames", "getOwnPropertyDescriptors", "ownKeys", "Proxy"}

// noteComputedLookup records this[name], a[name]() and the like.
func (r *reader) noteComputedLookup(n *node, in scope) {
	var isLookup, ofModule bool
	ofType := ""
	switch n.Kind {
	case "subscript_expression":
		index := n.Child("index")
		isFixed := index.Is("string", "number")
		isLookup = !isFixed && (unwrap(n.First).Is("this") || isCalled(n) || n.IsField("object", "member_expression") && r.isRebinding(n.Parent))
		ofModule = !isFixed && slices.Contains([]string{"window", "globalThis", "exports"}, r.text(lastName(unwrap(n.First))))
		if unwrap(n.First).Is("this") && in.class != nil && len(in.class.Bases) == 0 {
			ofType = in.class.Name
		}
	case "index_type_query": // keyof
		ofType = r.text(lastName(n.Item()))
		isLookup = ofType != "" || n.Item().Is("this_type")
	case "call_expression", "new_expression":
		function := r.text(lastName(n.Item()))
		isLookup, ofModule = slices.Contains(enumerators, function), function == "eval"
	}
	if isLookup || ofModule {
		r.file.ComputedLookups = append(r.file.ComputedLookups, source.ComputedLookup{Span: n.Span, OfModule: ofModule, Type: ofType})
	}
}

func (r *reader) isRebinding(member *node) bool {
	return slices.Contains([]string{"call", "apply", "bind"}, r.text(member.Child("property")))
}

// acts finds what [source.Decl.Acts] means. It passes over what runs only later.
func acts(n *node) bool {
	if n == nil {
		return false
	}
	switch n.Kind {
	case "arrow_function", "function_expression", "generator_function", "function_declaration",
		"generator_function_declaration", "method_definition", "object_type", "interface_body":
		return false
	case "public_field_definition":
		if n.Find("static") == nil {
			return false
		}
	case "class_static_block", "await_expression", "yield_expression", "assignment_expression",
		"augmented_assignment_expression", "update_expression", "delete":
		return true
	case "call_expression", "new_expression":
		if lastName(unwrap(n.Item())) == nil {
			return true
		}
	}
	for child := n.First; child != nil; child = child.Next {
		if acts(child) {
			return true
		}
	}
	return false
}

// IsExported counts the top-level symbols of a script, which are global.
func (l Language) IsExported(sym lang.Symbol, src []byte) bool {
	if sym.IsMember() {
		return !l.IsPrivate(src, sym.Decl)
	}
	// The second variable of "export const a = 1, b = 2" has no modifiers of its own.
	if sym.Assigned || sym.Shared || source.WordAt(src, sym.Head) == "export" {
		return true
	}
	isModule := len(sym.File.Imports) > 0 || bytes.Contains(src, []byte("export"))
	return !isModule || slices.ContainsFunc(source.Words(src, sym.Name), func(offset int) bool {
		return sym.File.RoleAt(offset).Has(source.Imported | source.DefaultExport | source.PassedOn)
	})
}

// publishing is what a package.json says about the files that others may import.
type publishing struct {
	Private                                        bool
	Main, Module, Browser, Types, Typings, Exports any
}

// Exposure goes by the nearest package.json that has a name.
func (Language) Exposure(tree *lang.Tree) func(string) lang.Exposure {
	entriesOf := map[string][]string{}
	return func(file string) lang.Exposure {
		for _, folder := range lang.Folders(file) {
			entries, known := entriesOf[folder]
			if !known {
				entries = readEntries(tree, folder)
				entriesOf[folder] = entries
			}
			rest, _ := lang.Below(folder, file)
			switch {
			case entries == nil:
				continue
			case len(entries) == 0:
				return lang.Unpublished
			case slices.ContainsFunc(entries, func(entry string) bool { return mayBeSourceOf(rest, entry) }):
				return lang.Importable
			}
			return lang.InLibrary
		}
		return lang.Unpublished
	}
}

// readEntries returns nil for a folder that is no package, and none for a package that is not published.
func readEntries(tree *lang.Tree, folder string) []string {
	name := path.Join(folder, "package.json")
	if !tree.Has(name) {
		return nil
	}
	src := bytes.TrimPrefix(tree.Read(name), []byte(source.BOM))
	if !bytes.Contains(src, []byte(`"name"`)) {
		return nil
	}
	var m publishing
	_ = json.Unmarshal(src, &m) // A value of the wrong type is skipped, and the rest is read.
	entries := stringsIn([]any{m.Main, m.Module, m.Browser, m.Types, m.Typings, m.Exports})
	if m.Private || len(entries) == 0 && !tree.Has(path.Join(folder, "index.js")) {
		return []string{}
	}
	return append(entries, "index") // A bundle may have any name.
}

// mayBeSourceOf reports whether an entry such as "./dist/esm/a/index.js" may be built from a
// file such as "src/a/index.ts". The entry may hold a "*".
func mayBeSourceOf(file, entry string) bool {
	stem := func(name string) string { return strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".d") }
	file = stem(file)
	_, inSourceFolder, _ := strings.Cut(file, "/")
	if !slices.Contains([]string{"src", "lib", "source"}, strings.Split(file, "/")[0]) {
		inSourceFolder = file
	}
	for rest, more := stem(path.Clean(entry)), true; more; _, rest, more = strings.Cut(rest, "/") {
		before, _, isPattern := strings.Cut(rest, "*")
		for _, name := range []string{file, inSourceFolder} {
			if name == rest || name == rest+"/index" || isPattern && strings.HasPrefix(name, before) {
				return true
			}
		}
		// Only the folders of a build, such as "dist/esm", may be missing from the source's path.
		if first, _, _ := strings.Cut(rest, "/"); !slices.Contains(buildFolders, first) {
			break
		}
	}
	return false
}

var buildFolders = strings.Fields("dist build lib out esm cjs es es6 commonjs module types typings umd src node browser")

// PassesOn knows "export *", a namespace that is exported, and "module.exports = require(…)".
func (Language) PassesOn(file *source.File, src []byte, imported source.Import) bool {
	switch {
	case imported.Namespace != "":
		return slices.ContainsFunc(source.Words(src, imported.Namespace), func(offset int) bool {
			return !imported.Contains(offset) && file.RoleAt(offset).Has(source.Imported|source.DefaultExport)
		})
	case imported.Static:
		return bytes.Contains(file.Mask(src, imported.Span), []byte("*"))
	}
	line := src[source.LineStart(src, imported.Start):imported.Start]
	return bytes.Contains(line, []byte("exports")) || bytes.HasSuffix(line, []byte("...")) || bytes.HasSuffix(line, []byte(": "))
}

// duckMethods are those that the runtime and common libraries call on any object that they are given.
var duckMethods = strings.Fields(`next return throw get set has apply construct ownKeys deleteProperty write end close abort start
	pull cancel transform flush read destroy pipe emit on inspect render dispose toPrimitive asymmetricMatch adoptedCallback`)

// frameworkExports are the names that frameworks read from a module.
var frameworkExports = strings.Fields(`getServerSideProps getStaticProps getStaticPaths generateMetadata generateStaticParams metadata
	config loader action load middleware handler activate deactivate GET HEAD POST PUT PATCH DELETE OPTIONS`)

// Doubt implements [lang.UsageRules].
func (l Language) Doubt(sym lang.Symbol, src []byte) string {
	isTest := strings.Contains(sym.Path, ".test") || strings.Contains(sym.Path, ".spec") || strings.Contains("/"+sym.Path, "/test")
	switch {
	case l.OnlyDeclares(sym.Path) || isAmbient(sym, src):
		return "it describes code that is elsewhere"
	case sym.Assigned && sym.Owner != "" && sym.Parent == nil:
		return "it is put on an object that other code may call"
	case sym.IsMember() && slices.Contains(duckMethods, sym.Name):
		return "libraries use a member of this name on objects that they are given"
	case sym.Parent.IsType() && len(sym.Parent.Decorators) > 0 && l.IsExported(sym, src):
		return "the decorator of its class may use it"
	case sym.Is(source.Property) && sym.List != nil:
		return "it is a parameter of its constructor too"
	case sym.IsMember() && !sym.Callable && !sym.Private && !sym.Static && l.IsPrivate(src, sym.Decl): // Only "#" hides it at run time.
		return "a field can be read with its whole object, as by an encoder"
	case !sym.IsMember() && slices.Contains(frameworkExports, sym.Name) && l.IsExported(sym, src):
		return "a framework may read it from its module"
	case isTest && sym.Is(source.Type, source.Variable) && !sym.Callable && !isJavaScript(sym.Path):
		return "it may be there for the compiler to check"
	}
	return ""
}

// isAmbient recognises "declare const x", and what may stand in "declare global { … }".
func isAmbient(sym lang.Symbol, src []byte) bool {
	top := sym.Decl
	for top.Parent != nil {
		top = top.Parent
	}
	isNested := top.Start > source.LineStart(src, top.Start)
	follows := func(text string) bool { return bytes.Contains(src[:top.Start], []byte(text)) }
	return source.Words(src[min(top.Head, top.At):top.At], "declare") != nil || isNested && (follows("declare global") || follows("declare module"))
}

// InspectsHeirs is true of any class from a library.
func (l Language) InspectsHeirs(class lang.Symbol, _ []byte) bool {
	return class.Outside && !l.IsBuiltin(class.Path)
}

var inertCalls = strings.Fields("Map Set WeakMap WeakSet RegExp Symbol Error Date BigInt Number String Array Uint8Array freeze split join")

// IsInertCall implements [lang.UsageRules].
func (Language) IsInertCall(name string) bool { return slices.Contains(inertCalls, name) }
