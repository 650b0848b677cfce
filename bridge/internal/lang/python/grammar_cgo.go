//go:build cgo

package python

import (
	binding "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
)

func init() { grammar = treesitter.NewGrammar(binding.Language()) }
