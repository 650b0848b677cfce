package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// reflectingCalls are those of reflect and net/rpc that reach every exported method.
var reflectingCalls = []string{"MethodByName", "NumMethod", "Register", "RegisterName"}

// noteUnnamedUses records a node that uses members without their names.
func (r *reader) noteUnnamedUses(n ast.Node) {
	switch n := n.(type) {
	case *ast.CallExpr:
		if function, ok := n.Fun.(*ast.SelectorExpr); ok && slices.Contains(reflectingCalls, function.Sel.Name) {
			r.file.ComputedLookups = append(r.file.ComputedLookups, source.ComputedLookup{Span: r.span(n)})
		}
	case *ast.TypeSpec:
		if !n.Assign.IsValid() {
			r.namedType = n.Type
		}
	case *ast.StructType:
		if n != r.namedType && n.Fields != nil {
			r.noteUnnamedFields(n.Fields.List)
		}
	case *ast.CompositeLit:
		if n.Type != nil {
			r.noteLiteral(n, n.Type)
		}
	}
}

func (r *reader) noteUnnamedFields(fields []*ast.Field) {
	for _, field := range fields {
		for _, name := range field.Names {
			r.file.UnnamedFields = append(r.file.UnnamedFields, r.offset(name.Pos()))
		}
	}
}

// noteLiteral also takes the literals inside it that leave out their types. T is nil if it is not known.
func (r *reader) noteLiteral(n *ast.CompositeLit, t ast.Expr) {
	var key, element ast.Expr
	switch t := t.(type) {
	case *ast.ArrayType:
		element = t.Elt
	case *ast.MapType:
		key, element = t.Key, t.Value
	}
	noteInner := func(value, t ast.Expr) {
		if inner, ok := value.(*ast.CompositeLit); ok && inner.Type == nil {
			r.noteLiteral(inner, t)
		}
	}
	isKeyed := false
	for _, value := range n.Elts {
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			noteInner(pair.Key, key)
			value, isKeyed = pair.Value, true
		}
		noteInner(value, element)
	}
	literal := source.UnkeyedLiteral{Values: len(n.Elts)}
	if name := lastName(t); name != nil {
		literal.Type = name.Name
	} else if t != nil {
		return
	}
	if literal.Values > 0 && !isKeyed && !slices.Contains(r.file.UnkeyedLiterals, literal) {
		r.file.UnkeyedLiterals = append(r.file.UnkeyedLiterals, literal)
	}
}

// IsExported implements [lang.UsageRules].
func (Language) IsExported(sym lang.Symbol, _ []byte) bool { return token.IsExported(sym.Name) }

// Exposure knows that no other module can import a test, or a package below "internal".
func (Language) Exposure(*lang.Tree) func(string) lang.Exposure {
	return func(file string) lang.Exposure {
		if strings.HasSuffix(file, "_test.go") || strings.Contains("/"+file, "/internal/") {
			return lang.Unpublished
		}
		return lang.Importable
	}
}

// PassesOn is false: a package offers only its own declarations.
func (Language) PassesOn(*source.File, []byte, source.Import) bool { return false }

// layoutPackages are imported by code that depends on where a struct's fields lie.
var layoutPackages = []string{"unsafe", "C", "syscall", "encoding/binary", "structs", "golang.org/x/sys/unix", "golang.org/x/sys/windows"}

// probedMethods are sought by reflection or through an interface with no name, which no server lists.
var probedMethods = strings.Fields(`Cause StackTrace GRPCStatus StatusCode Validate Reset ProtoMessage TableName
	Close CloseWrite CloseIdleConnections FlushError SetReadDeadline SetWriteDeadline Sync Run`)

// Doubt implements [lang.UsageRules].
func (Language) Doubt(sym lang.Symbol, src []byte) string {
	mindsLayout := slices.ContainsFunc(sym.File.Imports, func(i source.Import) bool { return slices.Contains(layoutPackages, i.Module) })
	switch {
	case sym.Is(source.Field) && token.IsExported(sym.Name):
		return "reflection can read an exported field"
	case sym.Is(source.Method) && slices.Contains(probedMethods, sym.Name):
		return "libraries look for a method of this name at run time"
	case sym.Is(source.Field) && mindsLayout:
		return "the layout of its struct may matter"
	case sym.Is(source.Field) && strings.Contains(strings.ToLower(string(src[sym.Start:sym.End])), "nocopy"):
		return "it tells go vet that its struct must not be copied"
	case sym.Is(source.Variable) && acts(src[sym.At:sym.End]):
		return "its value runs code that may be there for its effect"
	case sym.File.Program && !sym.IsMember() && token.IsExported(sym.Name) && isPluginOrTask(src):
		return "a build tool may run it by its name"
	}
	return ""
}

// acts reports whether "x = value" receives from a channel, or calls a function that has no name.
func acts(variable []byte) (found bool) {
	tree, _ := parse(append([]byte("package p; var "), variable...))
	ast.Inspect(tree, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		case *ast.CallExpr:
			switch ast.Unparen(n.Fun).(type) {
			case *ast.FuncLit, *ast.CallExpr:
				found = true
			}
		}
		return !found
	})
	return found
}

func isPluginOrTask(src []byte) bool {
	head := string(src[:min(len(src), 2000)])
	return strings.Contains(head, "//go:build mage") || strings.Contains(head, "buildmode=plugin")
}

// InspectsHeirs is false: an embedded type knows nothing of what embeds it.
func (Language) InspectsHeirs(lang.Symbol, []byte) bool { return false }

var inertCalls = strings.Fields(`make new len cap append min max byte rune string int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64
	uintptr float32 float64 Errorf Sprintf MustCompile NewReplacer Fields Split Join Duration errors.New`)

// IsInertCall implements [lang.UsageRules].
func (Language) IsInertCall(name string) bool { return slices.Contains(inertCalls, name) }
