package bridge

import (
	"cmp"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/outline"
	"github.com/lspbridge/lspbridge/format"
)

// outlineOf answers about a path, or about a type. Asked is the path as the caller wrote it.
func outlineOf(a *attempt.Attempt, asked string, at routing) (*format.Answer, error) {
	return outline.Answer(a, cmp.Or(at.place.Path, "."))
}
