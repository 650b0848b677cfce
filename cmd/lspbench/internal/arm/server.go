package arm

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// locateServer finds or installs the language server with which lspbridge
// resolves names in the workspace, with lspbridge's settings for it.
func locateServer(ctx context.Context, w Workspace) (*profile.Launch, error) {
	return locate(ctx, w, func(p profile.Project) string {
		return cmp.Or(profile.TypeScriptNavigatorFor(p), profile.TypeScriptFor(p))
	})
}

// locate is like locateServer, with another way to choose between the TypeScript servers.
func locate(ctx context.Context, w Workspace, typeScript func(profile.Project) string) (*profile.Launch, error) {
	files, err := w.Files(ctx)
	if err != nil {
		return nil, err
	}
	p := profile.Named(map[corpus.Language]string{corpus.Go: "gopls", corpus.Python: "pyright", corpus.TypeScript: "native"}[w.Language])
	project := profile.Project{Root: w.Root, Markers: slices.DeleteFunc(files, func(file string) bool { return !p.IsMarker(file) })}
	if w.Language == corpus.TypeScript {
		p = profile.Named(typeScript(project))
	}
	executable, err := profile.Locate(ctx, p, project, profile.LocateOptions{})
	if err != nil {
		return nil, err
	}
	project.CacheDir = w.Home // generated settings go away with the run
	return p.Launch(executable, project)
}

func describe(server *profile.Launch) string {
	name := server.Profile.Name
	switch name {
	case "native":
		name = "TypeScript"
	case "tsserver":
		name = "typescript-language-server"
	}
	return strings.TrimSpace(name + " " + server.Version)
}
