package changes

import (
	"errors"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/format"
)

func Answer(a *attempt.Attempt, base string) (*format.Answer, error) {
	return nil, errors.ErrUnsupported
}
