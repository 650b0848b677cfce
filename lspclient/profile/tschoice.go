package profile

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lspbridge/lspbridge/internal/tsconfig"
)

// This file picks the TypeScript server that fits a project. The project's own
// compiler is never run, so one of the same major version stands in for it.

// TypeScriptFor names the profile that suits a project's version of TypeScript and
// its compiler options: "tsserver", "tsserver6" or "native".
func TypeScriptFor(p Project) string { return chooseTypeScript(p).server }

type typeScriptChoice struct{ server, reason string }

func chooseTypeScript(p Project) typeScriptChoice {
	version := p.typeScriptVersion()
	if version.major > 0 && version.major < 6 {
		return typeScriptChoice{"tsserver", version.origin}
	}
	// TypeScript 6 has the defaults of 7, and still has the options of 5.
	older := "tsserver6"
	if version.major == 0 {
		older = "tsserver"
	}
	if p.HasComponents {
		return typeScriptChoice{older, version.origin + ", and the project has Vue or Svelte files"}
	}
	if option := p.droppedOption(version); option != "" {
		return typeScriptChoice{older, version.origin + ", and " + option}
	}
	// TypeScript 7.1 neither finds nor renames all uses of "exports.f =" and of prototypes.
	if version.major < firstNativeMajor && p.mayBeCommonJS() {
		return typeScriptChoice{older, version.origin + ", and the project is mostly JavaScript that may be CommonJS"}
	}
	if version.major < firstNativeMajor {
		return typeScriptChoice{"native", version.origin + ", and no option that TypeScript 7 dropped is set"}
	}
	return typeScriptChoice{"native", version.origin}
}

func (p Project) mayBeCommonJS() bool {
	return p.MostlyJavaScript && readManifest(p.Root).Type != "module"
}

// explainTypeScript words the choice for the server that is in fact used.
func (p Project) explainTypeScript(used string) string {
	c := chooseTypeScript(p)
	navigator, obstacle := p.navigatorBeside(c)
	switch {
	case used == c.server && obstacle != "":
		return "chosen because " + c.reason + "; TypeScript 7 cannot resolve names in its place, since " + obstacle
	case used == c.server:
		return "chosen because " + c.reason
	case used == navigator:
		return fmt.Sprintf("resolves names, since it is quicker than %s; that fits the project, because %s", c.server, c.reason)
	}
	return fmt.Sprintf("chosen by your settings; %s would fit, because %s", c.server, c.reason)
}

type typeScriptVersion struct {
	// major is 0 if it is not known.
	major int
	// origin says where it comes from.
	origin string
}

// typeScriptVersion goes by the topmost package.json that declares TypeScript, and
// else by a copy that is installed at the root, or above it.
func (p Project) typeScriptVersion() typeScriptVersion {
	for _, marker := range p.markersFromTop() {
		if path.Base(marker) != "package.json" {
			continue
		}
		if version := p.versionDeclaredIn(path.Dir(marker)); version.major > 0 {
			return version
		}
	}
	if version := p.versionInstalledFor("."); version.major > 0 {
		return version
	}
	return typeScriptVersion{origin: "no version of TypeScript is named or installed"}
}

func (p Project) markersFromTop() []string {
	return slices.SortedStableFunc(slices.Values(p.Markers), func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
}

// versionDeclaredIn lets the installed version decide where the declaration leaves the major open.
func (p Project) versionDeclaredIn(dir string) typeScriptVersion {
	m := readManifest(p.abs(dir))
	wanted := cmp.Or(m.DevDependencies["typescript"], m.Dependencies["typescript"], m.PeerDependencies["typescript"])
	if wanted == "" {
		return typeScriptVersion{}
	}
	oldest, isOnly := oldestMajor(wanted)
	if installed := p.versionInstalledFor(dir); !isOnly && installed.major > 0 {
		return installed
	}
	return typeScriptVersion{oldest, path.Join(dir, "package.json") + " asks for TypeScript " + wanted}
}

func (p Project) versionInstalledFor(dir string) typeScriptVersion {
	pkg := tsconfig.Package(p.abs(dir), "typescript")
	version := readManifest(pkg).Version
	return typeScriptVersion{major(version), "TypeScript " + version + " is installed in " + p.shortName(pkg)}
}

// oldestMajor reads one of npm's version ranges. It returns 0 for what names no
// version, such as "latest", "catalog:" or an address.
func oldestMajor(wanted string) (oldest int, isOnly bool) {
	if strings.HasPrefix(wanted, "npm:") { // an alias, as in "npm:typescript@5.4"
		wanted = wanted[strings.LastIndex(wanted, "@")+1:]
	}
	if strings.ContainsAny(wanted, ":/") {
		return 0, false
	}
	oldest = major(wanted)
	if strings.HasPrefix(wanted, "<") && !strings.HasPrefix(wanted, "<=") && strings.TrimRight(strings.Trim(wanted, "< "), ".0") == strconv.Itoa(oldest) {
		oldest-- // "<6" ends before 6, and its newest version is all that is known of it.
	}
	return oldest, oldest > 0 && !strings.ContainsAny(wanted, "<>| ")
}

// droppedOption describes a setting that needs a compiler older than TypeScript 7, or
// returns "". In a package that is on 7 itself, such a setting is a mistake.
func (p Project) droppedOption(top typeScriptVersion) string {
	for _, marker := range p.markersFromTop() {
		if !isTSConfig(marker) {
			continue
		}
		setting, file := tsconfig.Read(p.abs(marker)).Dropped()
		if setting != "" && cmp.Or(p.nearestDeclaredMajor(path.Dir(marker)), top.major) < firstNativeMajor {
			return fmt.Sprintf("%s sets %s, which TypeScript 7 dropped", p.shortName(file), setting)
		}
	}
	return ""
}

func (p Project) nearestDeclaredMajor(dir string) int {
	for ; ; dir = path.Dir(dir) {
		if version := p.versionDeclaredIn(dir); version.major > 0 || dir == path.Dir(dir) {
			return version.major
		}
	}
}

func isTSConfig(marker string) bool {
	name := path.Base(marker)
	return strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig")
}

// shortName is relative for a file of the project.
func (p Project) shortName(file string) string {
	if rel, err := filepath.Rel(p.Root, file); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return file
}

type manifest struct {
	Version, Type                                   string
	Dependencies, DevDependencies, PeerDependencies map[string]string
}

// readManifest treats a missing or broken package.json as one that says nothing.
func readManifest(dir string) manifest {
	var m manifest
	if dir != "" {
		tsconfig.ReadJSON(filepath.Join(dir, "package.json"), &m)
	}
	return m
}

var firstNumber = regexp.MustCompile(`\d+`)

func major(version string) int {
	n, _ := strconv.Atoi(firstNumber.FindString(version))
	return n
}
