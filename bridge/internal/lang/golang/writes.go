package golang

import (
	"go/ast"
	"go/token"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// markWrites gives their roles to the names that a node sets, or lets others set.
func (r *reader) markWrites(n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		r.markSet(n.Lhs...)
	case *ast.RangeStmt:
		r.markSet(n.Key, n.Value)
	case *ast.IncDecStmt:
		r.markSet(n.X)
	case *ast.ValueSpec:
		if n.Values != nil {
			r.markNames(n.Names, source.Sets)
		}
	case *ast.KeyValueExpr:
		if key, ok := n.Key.(*ast.Ident); ok {
			r.mark(key, source.SetsField)
		}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			r.markPath(n.X, source.AddressTaken, source.AddressTaken)
		}
	case *ast.CallExpr:
		if method, ok := ast.Unparen(n.Fun).(*ast.SelectorExpr); ok {
			r.markPath(method.X, source.LeadsToCall, source.LeadsToCall)
		}
		if changesFirstArgument(n) {
			r.markPath(n.Args[0], source.SetsPart, source.SetsPart)
		}
	}
}

func changesFirstArgument(call *ast.CallExpr) bool {
	builtin, ok := call.Fun.(*ast.Ident)
	return ok && len(call.Args) > 0 && (builtin.Name == "delete" || builtin.Name == "clear" || builtin.Name == "copy")
}

func (r *reader) markSet(targets ...ast.Expr) {
	for _, target := range targets {
		r.markPath(target, source.Sets, source.SetsPart)
	}
}

// markPath gives one role to the c of a.b[i].c, and another to the a and b that lead to it.
func (r *reader) markPath(e ast.Expr, last, leading source.Role) {
	for role := last; e != nil; role = leading {
		switch step := ast.Unparen(e).(type) {
		case *ast.Ident:
			r.mark(step, role)
			return
		case *ast.SelectorExpr:
			r.mark(step, role)
			e = step.X
		case *ast.IndexExpr:
			e = step.X
		case *ast.SliceExpr:
			e = step.X
		case *ast.StarExpr:
			e = step.X
		case *ast.TypeAssertExpr:
			e = step.X
		default:
			return
		}
	}
}
