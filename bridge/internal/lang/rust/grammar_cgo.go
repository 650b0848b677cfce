//go:build cgo

package rust

import (
	binding "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
)

func init() { grammar = treesitter.NewGrammar(binding.Language()) }
