//go:build cgo

package typescript

import (
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
)

func init() {
	plainGrammar = treesitter.NewGrammar(typescript.LanguageTypescript())
	tsxGrammar = treesitter.NewGrammar(typescript.LanguageTSX())
	jsGrammar = treesitter.NewGrammar(javascript.Language())
}
