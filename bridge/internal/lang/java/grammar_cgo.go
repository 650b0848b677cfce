//go:build cgo

package java

import (
	binding "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
)

func init() { grammar = treesitter.NewGrammar(binding.Language()) }
