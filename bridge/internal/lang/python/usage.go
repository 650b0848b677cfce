package python

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// noteComputedLookup records the expression that a name such as getattr begins.
func (r *reader) noteComputedLookup(name *node, in scope) {
	whole := name
	if name.IsField("attribute", "attribute") {
		whole = name.Parent
	}
	isCall := whole.IsField("function", "call")
	var isLookup, ofModule bool
	switch string(r.src[name.Start:name.End]) {
	case "getattr", "hasattr":
		arguments := whole.Parent.Child("arguments").Items()
		isLookup = isCall && (len(arguments) < 2 || !arguments[1].Is("string") || arguments[1].Find("interpolation") != nil)
	case "dir", "vars", "getmembers", "Fire":
		isLookup = isCall
		ofModule = whole.Parent.Child("arguments").Item() == nil
	case "__dict__", "__getattribute__", "__subclasses__":
		isLookup = whole != name
	case "globals", "eval", "exec", "from_object":
		isLookup, ofModule = isCall, true
	case "locals":
		isLookup, ofModule = isCall && !in.local, true
	case "modules":
		isLookup, ofModule = whole.IsField("value", "subscript") && r.text(whole.Parent.Child("subscript")) == "__name__", true
	}
	if isLookup {
		object := whole.First
		if isCall {
			object = whole.Parent.Child("arguments").Item()
		}
		lookup := source.ComputedLookup{OfModule: ofModule}
		if !ofModule && in.class != nil && len(in.class.Bases) == 0 && slices.Contains(in.selves, r.text(object)) {
			lookup.Type = in.class.Name
		}
		for whole.IsField("function", "call") || whole.IsField("value", "subscript") {
			whole = whole.Parent
		}
		lookup.Span = whole.Span
		r.file.ComputedLookups = append(r.file.ComputedLookups, lookup)
	}
}

// acts finds what [source.Decl.Acts] means. A function runs only its default values,
// and there any call counts, since the roles of names take it for part of the function.
func (r *reader) acts(n *node, inDefaults bool) bool {
	switch {
	case n == nil:
		return false
	case n.Is("function_definition", "lambda"):
		return r.acts(n.Child("parameters"), true)
	case n.Is("await", "named_expression", "delete_statement"),
		n.Is("attribute", "subscript") && isSet(n):
		return true
	case n.Is("call"):
		if name := lastName(n.First); name == nil || inDefaults && !slices.Contains(inertCalls, r.text(name)) {
			return true
		}
	}
	for child := n.First; child != nil; child = child.Next {
		if r.acts(child, inDefaults) {
			return true
		}
	}
	return false
}

// IsExported goes by __all__, and else by the underscore. A script or a test exports nothing.
func (Language) IsExported(sym lang.Symbol, src []byte) bool {
	if sym.IsMember() {
		return !strings.HasPrefix(sym.Name, "_")
	}
	hasList := false
	for _, quoted := range sym.File.QuotedNames {
		if quoted.Lookup == source.AsExport && string(src[quoted.Start:quoted.End]) == sym.Name {
			return true
		}
		hasList = hasList || quoted.Lookup == source.AsExport
	}
	base := path.Base(sym.Path)
	isTest := strings.HasPrefix(base, "test_") || strings.HasSuffix(base, "_test.py") || base == "tests.py"
	return !hasList && !isTest && !strings.HasPrefix(sym.Name, "_") && !isScript(sym, src)
}

// isScript is true of a file outside any folder that tests for __main__. A module of a package may do that too.
func isScript(sym lang.Symbol, src []byte) bool {
	return path.Base(sym.Path) == "__main__.py" || !strings.Contains(sym.Path, "/") && bytes.Contains(src, []byte("__main__"))
}

// Exposure takes a project that can be built for a library.
func (Language) Exposure(tree *lang.Tree) func(string) lang.Exposure {
	isLibrary := map[string]bool{}
	return func(file string) lang.Exposure {
		project := tree.Nearest(file, "pyproject.toml", "setup.py")
		if _, known := isLibrary[project]; !known {
			isLibrary[project] = project != "" && canBeBuilt(tree, project)
		}
		rest, _ := lang.Below(project, file)
		switch {
		case !isLibrary[project] || !isPackaged(tree, project, rest):
			return lang.Unpublished
		case strings.Contains(strings.Replace("/"+rest, "/__init__.", "/", 1), "/_"):
			return lang.InLibrary
		}
		return lang.Importable
	}
}

// isPackaged tells a project's modules from its documentation, examples and tools.
func isPackaged(tree *lang.Tree, project, file string) bool {
	top, _, isNested := strings.Cut(file, "/")
	if tree.IsFolder(path.Join(project, "src")) {
		return top == "src"
	}
	isAside := slices.Contains([]string{"docs", "doc", "examples", "scripts", "tools", "benchmarks"}, top)
	return !isNested || !isAside
}

func canBeBuilt(tree *lang.Tree, project string) bool {
	settings := tree.Read(path.Join(project, "pyproject.toml"))
	has := func(text string) bool { return bytes.Contains(settings, []byte(text)) }
	isPrivate := has("Private :: Do Not Upload") || has("package-mode = false") || has("package = false")
	return !isPrivate && (has("[build-system]") || tree.Has(path.Join(project, "setup.py")))
}

// PassesOn implements [lang.UsageRules].
func (Language) PassesOn(_ *source.File, _ []byte, imported source.Import) bool {
	return imported.Everything
}

// duckMethods are those that the standard library and common others call on any object that they are given.
var duckMethods = strings.Fields(`read read1 readline readlines readinto readable write writelines writable flush close closed seek seekable
	tell truncate fileno isatty getvalue dumps loads keys values items get send throw find_spec find_module load_module create_module exec_module
	invalidate_caches filter format emit handle utcoffset dst tzname fit transform predict _asdict _fields
	process_request process_response process_view process_exception process_template_response process_item
	db_for_read db_for_write allow_relation allow_migrate authenticate get_user has_perm deconstruct
	on_get on_post on_put on_patch on_delete`)

// moduleSettings are the names that frameworks read from a module.
var moduleSettings = strings.Fields(`urlpatterns app_name handler400 handler403 handler404 handler500 default_app_config
	application app handler lambda_handler setup load_ipython_extension`)

// Doubt implements [lang.UsageRules].
func (Language) Doubt(sym lang.Symbol, _ []byte) string {
	isSettings := slices.ContainsFunc(strings.Split(strings.TrimSuffix(sym.Path, ".py"), "/"), func(part string) bool {
		return strings.HasSuffix(part, "settings")
	})
	isDisplayHook := strings.HasPrefix(sym.Name, "_repr_") || strings.HasPrefix(sym.Name, "_ipython_")
	switch {
	case path.Ext(sym.Path) == ".pyi":
		return "a stub describes code that is elsewhere"
	case sym.Provides:
		return "a fixture may stand in for one of a plugin"
	case sym.IsMember() && (slices.Contains(duckMethods, sym.Name) || isDisplayHook):
		return "libraries use a member of this name on objects that they are given"
	case !sym.IsMember() && (slices.Contains(moduleSettings, sym.Name) || isSettings && sym.Is(source.Constant)):
		return "a framework may read it from its module"
	case sym.Parent.IsType() && registeringDecorator(sym.Parent) != "":
		return "the decorator of its class may use it"
	case sym.Parent.IsType() && len(sym.Parent.Decorators) > 0 && !sym.Callable:
		return "the decorator of its class may make a parameter of it"
	}
	return ""
}

// plainModules hold the bases that call only the members that they declare.
var plainModules = []string{"builtins", "abc", "typing", "typing_extensions", "_collections_abc"}

// InspectsHeirs is true of a class with a metaclass, and of any from a library.
func (Language) InspectsHeirs(class lang.Symbol, src []byte) bool {
	if class.Outside {
		module, _, _ := strings.Cut(path.Base(class.Path), ".")
		return !slices.Contains(plainModules, module)
	}
	header := src[class.Head:max(class.Head, class.HeaderEnd)]
	return bytes.Contains(header, []byte("metaclass")) && source.Words(header, "ABCMeta") == nil
}

var inertCalls = strings.Fields(`object dict list set frozenset tuple str int float bool bytes range len sorted compile getLogger
	TypeVar ParamSpec NewType namedtuple defaultdict OrderedDict deque Lock RLock Path timedelta Decimal split join format
	property cached_property setter deleter staticmethod classmethod abstractmethod overload override final`)

// IsInertCall implements [lang.UsageRules].
func (Language) IsInertCall(name string) bool { return slices.Contains(inertCalls, name) }
