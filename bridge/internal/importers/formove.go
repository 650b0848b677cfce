package importers

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/format"
)

// This file gives the two halves of [Answer] apart, for a move.

// Among returns the imports of a file or folder in one language.
func Among(a *attempt.Attempt, name string, index *imports.Index) []format.Hit {
	return search{a, resolve.Place{Path: name}, index}.imports()
}

// Mentions returns the strings, comments and other texts that may name a file or folder.
func Mentions(a *attempt.Attempt, name string) []format.Hit { return inText(a, name, nil) }
