package profile

import (
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/internal/tsconfig"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// firstNativeMajor is the first TypeScript that ships no tsserver.
const firstNativeMajor = 7

func typeScript(name string) *Profile {
	return &Profile{
		Name:     name,
		Language: "typescript",
		Extensions: map[string]string{
			".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescriptreact",
			".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact",
		},
		RootMarkers: []string{"tsconfig*.json", "jsconfig*.json", "package.json"},
		// Both servers search only the projects of open files.
		NeedsOpenFiles: true,
	}
}

func nativeTypeScript() *Profile {
	p := typeScript("native")
	p.Command = []string{"tsc", "--lsp", "--stdio"}
	p.Dialect = text.Dialect{SkipsBOM: true}
	p.Diagnostics = Pull
	offline := map[string]any{"disableAutomaticTypeAcquisition": true}
	p.Settings = map[string]any{"js/ts": offline, "typescript": offline, "javascript": offline}
	p.pinned = &pinnedPackage{installer: "npm", version: "7.1.2", specs: []string{"typescript@7.1.2"}}
	p.inspect = inspectNative
	p.configure = func(l *Launch, project Project) error {
		translateProjects(l, project)
		return describeTypeScript(l, project)
	}
	return p
}

func tsserver() *Profile { return tsserverWith("tsserver", "5.9.3") }

func tsserver6() *Profile { return tsserverWith("tsserver6", "6.0.3") }

// tsserverWith takes a server from PATH only if it has the same major version of
// TypeScript as the pinned one, since each major version has other defaults.
func tsserverWith(name, pinned string) *Profile {
	p := typeScript(name)
	p.Command = []string{"typescript-language-server", "--stdio"}
	p.Dialect = text.Dialect{SkipsBOM: true, UnicodeBreaks: true}
	p.Diagnostics = TSServerCommand
	// typescript-language-server 5.3 outlives tsserver and then answers [].
	p.DeadLog = regexp.MustCompile(`\[tsserver\] Exited`)
	p.pinned = &pinnedPackage{
		installer: "npm", runtime: "node", version: "5.3.0",
		specs: []string{"typescript-language-server@5.3.0", "typescript@" + pinned},
	}
	p.inspect = func(exe *Executable) bool { return inspectTSServer(exe, major(pinned)) }
	p.configure = func(l *Launch, project Project) error {
		l.InitializationOptions["disableAutomaticTypingAcquisition"] = true
		l.InitializationOptions["tsserver"] = map[string]any{
			// Unpinned, the repository's own copy would be run.
			"path": l.TSServer,
			// The syntax server answers partially while a project loads.
			"useSyntaxServer": "never",
			// tsserver's own watcher lags by about a second.
			"useClientFileWatcher": true,
		}
		return describeTypeScript(l, project)
	}
	return p
}

// describeTypeScript says why the server is used, and what its answers rest on.
func describeTypeScript(l *Launch, p Project) error {
	l.Findings = append(l.Findings, p.explainTypeScript(l.Profile.Name))
	for _, marker := range p.Markers {
		if !isTSConfig(marker) {
			continue
		}
		for _, base := range tsconfig.Read(p.abs(marker)).Extended {
			if !slices.Contains(p.Markers, p.shortName(base)) && !slices.Contains(l.Stamps, base) {
				l.Stamps = append(l.Stamps, base)
			}
		}
	}
	if file := tsconfig.PlugAndPlay(p.Root); file != "" {
		l.Findings = append(l.Findings, p.shortName(file)+": "+tsconfig.PlugAndPlayAdvice)
	}
	for _, dir := range p.Dependencies {
		if path.Base(dir) == "node_modules" {
			l.Stamps = append(l.Stamps, p.abs(dir), p.abs(dir+"/.package-lock.json"), p.abs(dir+"/@types"))
			l.Findings = append(l.Findings, "packages in "+dir)
		}
	}
	return nil
}

// inspectNative runs the native program itself, which starts sooner than its
// Node launcher and cannot outlive it.
func inspectNative(exe *Executable) bool {
	pkg := nodePackage(exe.Command[0], "typescript")
	if exe.Version = readManifest(pkg).Version; major(exe.Version) < firstNativeMajor {
		return false
	}
	platform := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(runtime.GOOS + "-" + runtime.GOARCH)
	program := filepath.Join(nodePackage(filepath.Join(pkg, "package.json"), "@typescript/typescript-"+platform), "lib", "tsc")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if filepath.IsAbs(program) && exists(program) {
		exe.Command[0] = program
	}
	return true
}

func inspectTSServer(exe *Executable, wanted int) bool {
	pkg := nodePackage(exe.Command[0], "typescript")
	version := readManifest(pkg).Version
	exe.TSServer = filepath.Join(pkg, "lib", "tsserver.js")
	exe.Version = readManifest(nodePackage(exe.Command[0], "typescript-language-server")).Version + " with TypeScript " + version
	// Client-side watching, on which freshness rests, came with TypeScript 5.4.4.
	return pkg != "" && exists(exe.TSServer) && major(version) == wanted && version >= "5.5"
}

// nodePackage finds a package the way Node would from a file, or returns "".
func nodePackage(from, name string) string {
	return tsconfig.Package(filepath.Dir(realPath(from)), name)
}
