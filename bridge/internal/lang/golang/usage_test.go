package golang

import (
	"fmt"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestUnkeyedLiterals(t *testing.T) {
	view := func(file *source.File, _ []byte) string { return fmt.Sprint(file.UnkeyedLiterals) }
	langtest.Run(t, New(), view, []langtest.Case{
		{Path: "a.go", Source: "package p\nvar _ = []any{A{1, 2}, p.B[int]{1}, C{x: 1}, D{}}", Want: "[{A 2} {B 1}]"},
		{Path: "a.go", Source: "package p\nvar _ = map[K][]*V{{1}: {{1, 2}}}", Want: "[{K 1} {V 2}]"},
		{Path: "a.go", Source: "package p\nvar _ = List{{1, 2, 3}}", Want: "[{ 3} {List 1}]"},
	})
}

func TestExposure(t *testing.T) {
	langtest.Exposures(t, New(), nil, map[string]lang.Exposure{
		"a.go": lang.Importable, "internals/a.go": lang.Importable,
		"a_test.go": lang.Unpublished, "internal/a.go": lang.Unpublished, "b/internal/c/a.go": lang.Unpublished,
	})
}
