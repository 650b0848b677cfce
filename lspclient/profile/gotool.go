package profile

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"time"
)

// RunGo runs the go command that gopls uses, in a folder below the root, and
// returns its output. If go fails, the error is its message.
func (p Project) RunGo(ctx context.Context, dir string, args ...string) ([]byte, error) {
	program := p.LookPath("go")
	if program == "" {
		return nil, errors.New("go is not on PATH")
	}
	cmd := exec.CommandContext(ctx, program, args...)
	// go looks on PATH for the toolchain that go.mod names, so the project's folders must be off it.
	cmd.Dir, cmd.Env = p.abs(dir), p.withDefaults().Env
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		message := bytes.TrimPrefix(exit.Stderr, []byte("go: "))
		return nil, errors.New(string(bytes.Join(bytes.Fields(message), []byte(" "))))
	}
	return out, err
}
