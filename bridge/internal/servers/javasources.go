package servers

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

type sourceFoldersKey struct{}

// CheckSourceFolder says why jdtls passes over a file. It then resolves only the JDK's names
// there, and lists none of its references. The result is nil for any other server.
func (l *Lease) CheckSourceFolder(ctx context.Context, s *workspace.Source) error {
	if l.Profile().Diagnostics != profile.JavaCommand || s.Outside {
		return nil
	}
	stem := strings.TrimSuffix(path.Base(s.Path), ".java")
	if stem != "package-info" && stem != "module-info" && s.Language.CheckName(stem, nil, 0) != nil {
		return errors.New("jdtls reads only files that are named as a class could be")
	}
	folders, isKnown := l.Memo.Load(sourceFoldersKey{})
	if !isKnown {
		listed, err := l.SourceFolders(ctx)
		if err != nil {
			return err
		}
		folders, _ = l.Memo.LoadOrStore(sourceFoldersKey{}, listed)
	}
	if !slices.ContainsFunc(folders.([]string), func(folder string) bool { return contains(folder, s.Abs()) }) {
		return errors.New("some Java files lie in no source folder of the build; if they do not matter, add them to ignore in .lspbridge.toml")
	}
	return nil
}
