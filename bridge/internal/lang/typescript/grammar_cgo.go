//go:build cgo

package typescript

import (
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
)

func init() {
	plainGrammar = treesitter.NewGrammar(typescript.LanguageTypescript())
	tsxGrammar = treesitter.NewGrammar(typescript.LanguageTSX())
}
