package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

var errBadParams = errors.New("PARAMS_JSON is not valid JSON")

func usageError(cmd *cobra.Command) error {
	return fmt.Errorf("usage: lspbridge %s\nfor example:\n%s", cmd.Use, cmd.Example)
}

// asker asks one question and prints its answer.
type asker struct {
	request bridge.Request
	workspaceFlags
	answerFlags
	offset                  int
	json, vimgrep, checkAll bool
	color                   string
}

func (a *asker) register(cmd *cobra.Command) {
	a.answerFlags.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&a.checkAll, "check-all", false, "lift the --judge-time cap")
	flags.IntVar(&a.offset, "offset", 0, "continue a cut answer from line `N`")
	flags.BoolVar(&a.json, "json", false, "print the whole answer as JSON")
	flags.BoolVar(&a.vimgrep, "vimgrep", false, "print every hit as path:line:column:text")
	choiceFlag(cmd, &a.color, "color", "auto colours a terminal, unless NO_COLOR is set", "auto", "always", "never")
	cmd.MarkFlagsMutuallyExclusive("json", "vimgrep")
	a.workspaceFlags.register(cmd, commandTimeout)
}

func (a *asker) run(cmd *cobra.Command) error {
	r := &a.request
	if err := a.check(); err != nil {
		return err
	}
	if a.offset < 0 {
		return errors.New("--offset must not be negative")
	}
	if r.Context, r.JudgeTime, r.Timeout = a.context, a.judgeTime, a.timeout; a.checkAll {
		r.JudgeTime = -1
	}
	if r.Op == format.EditSymbol && r.Action != "delete" && !cmd.Flags().Changed("text") {
		text, err := io.ReadAll(io.LimitReader(os.Stdin, bridge.MaxEditText+1))
		if r.Text = string(text); err != nil {
			return err
		}
	}
	if len(r.Text) <= bridge.MaxEditText && !utf8.ValidString(r.Text) {
		return errors.New("the text is not UTF-8")
	}
	opts, err := a.options()
	if err != nil {
		return err
	}
	service, err := a.connect(opts)
	if err != nil {
		return err
	}
	defer service.Close()
	progress := newProgress()
	r.Progress = progress.show
	answer, err := service.Ask(cmd.Context(), *r)
	progress.clear()
	if err == nil {
		err = a.print(answer)
	}
	if err == nil && answer.ExitStatus() != 0 {
		return exitStatus(answer.ExitStatus())
	}
	return err
}

func (a *asker) print(answer *format.Answer) (err error) {
	terminal := isTerminal(os.Stdout)
	switch {
	case answer.Op == format.RawRequest:
		_, err = fmt.Printf("%s\n", answer.Raw)
	case a.json:
		err = printJSON(answer)
	case a.vimgrep:
		if !answer.Complete {
			warn("INCOMPLETE: " + strings.Join(answer.Notes, "; "))
		} else if len(answer.Notes) > 0 {
			warn("note: " + strings.Join(answer.Notes, "; "))
		}
		_, err = fmt.Print(format.Vimgrep(answer))
	default:
		_, err = fmt.Print(format.Text(answer, format.Options{
			Locations: a.output == "locations", MaxBytes: a.maxBytes, Offset: a.offset, Terminal: terminal,
			Color: a.color == "always" || a.color == "auto" && os.Getenv("NO_COLOR") == "" && takesEscapes(os.Stdout),
		}))
	}
	return err
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
