package profile

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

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
		configure:      stampNodeModules,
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
	return p
}

func tsserver() *Profile {
	p := typeScript("tsserver")
	p.Command = []string{"typescript-language-server", "--stdio"}
	p.Dialect = text.Dialect{SkipsBOM: true, UnicodeBreaks: true}
	p.Diagnostics = TSServerCommand
	// typescript-language-server 5.3 outlives tsserver and then answers [].
	p.DeadLog = regexp.MustCompile(`\[tsserver\] Exited`)
	p.pinned = &pinnedPackage{
		installer: "npm", runtime: "node", version: "5.3.0",
		specs: []string{"typescript-language-server@5.3.0", "typescript@5.9.3"},
	}
	p.inspect = inspectTSServer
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
		return stampNodeModules(l, project)
	}
	return p
}

func stampNodeModules(l *Launch, p Project) error {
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

func inspectTSServer(exe *Executable) bool {
	pkg := nodePackage(exe.Command[0], "typescript")
	version := readManifest(pkg).Version
	exe.TSServer = filepath.Join(pkg, "lib", "tsserver.js")
	exe.Version = readManifest(nodePackage(exe.Command[0], "typescript-language-server")).Version + " with TypeScript " + version
	// Client-side watching, on which freshness rests, came with TypeScript 5.4.4.
	return pkg != "" && exists(exe.TSServer) && (major(version) > 5 || major(version) == 5 && version >= "5.5")
}

// nodePackage finds a package the way Node would from a file, or returns "".
func nodePackage(from, name string) string {
	for dir := filepath.Dir(realPath(from)); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if pkg := filepath.Join(dir, "node_modules", filepath.FromSlash(name)); exists(pkg) {
			return realPath(pkg)
		}
	}
	return ""
}

type manifest struct {
	Version, Type                                   string
	Dependencies, DevDependencies, PeerDependencies map[string]string
}

// readManifest treats a missing or broken package.json as one that says nothing.
func readManifest(dir string) manifest {
	var m manifest
	if data, err := os.ReadFile(filepath.Join(dir, "package.json")); err == nil && dir != "" {
		_ = json.Unmarshal([]byte(text.New(data).Wire(text.Dialect{SkipsBOM: true})), &m)
	}
	return m
}

var firstNumber = regexp.MustCompile(`\d+`)

func major(version string) int {
	n, _ := strconv.Atoi(firstNumber.FindString(version))
	return n
}

// TypeScriptFor names the profile that suits a project: "tsserver" when the
// topmost package.json that declares TypeScript asks for 6 or older, or when none
// declares it and the project is CommonJS. Otherwise it is "native".
func TypeScriptFor(p Project) string {
	markers := slices.Clone(p.Markers)
	slices.SortStableFunc(markers, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, marker := range markers {
		if path.Base(marker) != "package.json" {
			continue
		}
		m := readManifest(p.abs(path.Dir(marker)))
		for _, declared := range []map[string]string{m.DevDependencies, m.Dependencies, m.PeerDependencies} {
			wanted, ok := declared["typescript"]
			if !ok {
				continue
			}
			version := major(wanted)
			if version == 0 || strings.HasPrefix(wanted, "catalog:") { // It names no version: go by what is installed.
				version = major(readManifest(nodePackage(p.abs(marker), "typescript")).Version)
			}
			if version > 0 && version < firstNativeMajor {
				return "tsserver"
			}
			return "native"
		}
	}
	// TypeScript 7.1 neither finds nor renames all uses of "exports.f =" and of prototypes.
	if p.MostlyJavaScript && readManifest(p.Root).Type != "module" {
		return "tsserver"
	}
	return "native"
}
