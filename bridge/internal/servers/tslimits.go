package servers

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/internal/tsconfig"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// This file says what the TypeScript servers cannot see, each with its fix.

// maxJavaScriptSize is the size past which tsserver takes a JavaScript file for empty.
const maxJavaScriptSize = 4 << 20

func isTypeScript(f *workspace.File) bool { return f.LanguageName() == "typescript" }

// CheckSize says why a file is too large for its server.
func CheckSize(f *workspace.File) error {
	if f.Size() <= maxJavaScriptSize || !isTypeScript(f) || strings.Contains(path.Ext(f.Path), "ts") {
		return nil
	}
	return fmt.Errorf("a JavaScript file over %d MB is not given to a language server; if it is built, add it to ignore in .lspbridge.toml", maxJavaScriptSize>>20)
}

// CheckProject says why the server has switched off the project of an open file.
// tsserver 5.9 then answers for one file as if it stood alone, and fails for the others.
func (l *Lease) CheckProject(ctx context.Context, s *workspace.Source) error {
	if l.Profile().Diagnostics != profile.TSServerCommand {
		return nil
	}
	params, err := json.Marshal(map[string]any{
		"command":   "typescript.tsserverRequest",
		"arguments": []any{"projectInfo", map[string]any{"file": lspclient.URI(s.Abs()), "needFileNameList": false}},
	})
	if err != nil {
		return err
	}
	raw, err := l.Raw(ctx, "workspace/executeCommand", params)
	if err != nil {
		return err
	}
	var reply struct {
		Body struct {
			ConfigFileName          string
			LanguageServiceDisabled bool
		}
	}
	if err := json.Unmarshal(raw, &reply); err != nil || !reply.Body.LanguageServiceDisabled {
		return err
	}
	config := strings.TrimPrefix(reply.Body.ConfigFileName, filepath.ToSlash(l.server.set.config.Project.Root)+"/")
	return fmt.Errorf(`tsserver loads at most 20 MB of JavaScript, so it switched off %s; put built files in its "exclude", or set "disableSizeLimit" there`, config)
}

// HiddenPackages says why a file's server cannot read the packages that are installed
// for it, or returns "".
func HiddenPackages(s *workspace.Source) string {
	if isTypeScript(s.File) && tsconfig.PlugAndPlay(filepath.Dir(s.Abs())) != "" {
		return tsconfig.PlugAndPlayAdvice
	}
	return ""
}

// IsMissingPackage reports whether a diagnostic is what [HiddenPackages] can cause.
func IsMissingPackage(d lspclient.Diagnostic) bool {
	switch d.Code {
	case "2307", "2792", "2882": // a module, which may also be a file of the project
		return !strings.Contains(d.Message, "'.")
	case "2580", "2582", "2591", "2593", "2688", "2875", "7026": // the types of Node, a test runner or JSX
		return true
	}
	return false
}
