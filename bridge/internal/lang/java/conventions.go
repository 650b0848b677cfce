package java

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

var (
	// inertAnnotations mean something only to a compiler or a checker.
	inertAnnotations = strings.Fields(`Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface Nullable NonNull Nonnull NotNull
		CheckForNull NullMarked CanIgnoreReturnValue CheckReturnValue VisibleForTesting GuardedBy Immutable ThreadSafe Beta Generated
		Retention Target Documented Inherited Repeatable SuppressFBWarnings Contract`)
	// testAnnotations make a test runner call a method, whatever its name.
	testAnnotations = strings.Fields(`Test ParameterizedTest RepeatedTest TestFactory Nested Before After BeforeClass AfterClass BeforeEach
		AfterEach BeforeAll AfterAll Disabled Ignore DisplayName Timeout ValueSource CsvSource EnumSource Benchmark`)
	// encodingAnnotations on a class make methods, keys or columns from the names of its members.
	encodingAnnotations = strings.Fields("Data Value Getter Setter Builder With Entity Embeddable ConfigurationProperties XmlRootElement JsonAutoDetect AutoValue")
	serializationNames  = strings.Fields("serialVersionUID serialPersistentFields readObject writeObject readResolve writeReplace readObjectNoData")
)

// ImplicitUse implements [lang.Conventions].
func (Language) ImplicitUse(sym lang.Symbol) lang.ImplicitUse {
	anyName := func(reason string) lang.ImplicitUse {
		return lang.ImplicitUse{Reason: reason, ByName: true, AnyName: true}
	}
	isTest := func(name string) bool { return slices.Contains(testAnnotations, name) }
	mayRegister := func(name string) bool { return !slices.Contains(inertAnnotations, name) && !isTest(name) }
	switch {
	case sym.Name == "main" && sym.Is(source.Method):
		return lang.ImplicitUse{Reason: "a program starts here", ByName: true, Entry: true}
	case sym.Foreign:
		return anyName("its native code is found by its name")
	case sym.IsMember() && slices.Contains(serializationNames, sym.Name):
		return lang.ImplicitUse{Reason: "serialization looks for this name", ByName: true}
	case sym.Is(source.Method) && slices.Contains(objectMethods, sym.Name+sym.Overload):
		return lang.ImplicitUse{Reason: "libraries call it as a method of Object", ByName: true}
	case sym.Name == "value" && sym.Automatic:
		return lang.ImplicitUse{Reason: "an annotation with one argument leaves this name out", ByName: true}
	case annotation(sym.Decl, isTest) != "":
		return lang.ImplicitUse{Reason: "a test runner calls it", Entry: true}
	case annotation(sym.Decl, mayRegister) != "":
		return anyName("a framework may find it by @" + annotation(sym.Decl, mayRegister))
	}
	encodes := annotation(sym.Parent, func(name string) bool { return slices.Contains(encodingAnnotations, name) })
	if encodes != "" && !sym.Static && (sym.Is(source.Field) || sym.Abstract) {
		return anyName("@" + encodes + " makes other names from it")
	}
	return lang.ImplicitUse{}
}

// annotation returns the first of a declaration's that passes a test, or "". It accepts nil.
func annotation(d *source.Decl, test func(name string) bool) string {
	if d == nil {
		return ""
	}
	for _, dotted := range d.Decorators {
		if name := dotted[strings.LastIndexByte(dotted, '.')+1:]; test(name) {
			return name
		}
	}
	return ""
}

var commonTypes = strings.Fields(`Object String Integer Long Double Boolean Character Number Math System Thread Class Enum Record Void
	Iterable Comparable Runnable Exception Error Throwable Override Process Module Package`)

// NewNameHazard implements [lang.Conventions].
func (Language) NewNameHazard(sym lang.Symbol, newName string, _ lang.Uses) string {
	isTestName := func(name string) bool {
		return strings.HasPrefix(name, "Test") || strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests")
	}
	switch {
	case !sym.IsType() || sym.Parent != nil:
		return ""
	case slices.Contains(commonTypes, newName):
		return "the new name hides java.lang." + newName + " in its package"
	case isTestName(sym.Name) && !isTestName(newName):
		return "Maven runs the tests of a class by its name, and will pass over the new one"
	}
	return ""
}

// Derive knows the name Outer$Inner, by which a nested class is loaded.
func (Language) Derive(sym lang.Symbol, word string, _ lang.Use) (lang.Derived, bool) {
	isLoadedBy := sym.IsType() && strings.HasPrefix(word+"$", strings.ReplaceAll(sym.Qualified(), ".", "$")+"$")
	return lang.Derived{Reason: "a nested class is loaded by this name", Follows: -1}, isLoadedBy
}
