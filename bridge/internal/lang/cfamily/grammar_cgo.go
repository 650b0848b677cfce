//go:build cgo

package cfamily

import (
	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
)

func init() {
	cGrammar = treesitter.NewGrammar(c.Language())
	cppGrammar = treesitter.NewGrammar(cpp.Language())
}
