package profile

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// oldestJDK is the first that runs jdtls 1.57.
const oldestJDK = 21

var javaBuildFiles = []string{"pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}

// jdtls is used when it is on PATH, and never installed.
func jdtls() *Profile {
	return &Profile{
		Name:        "jdtls",
		Language:    "java",
		Extensions:  map[string]string{".java": "java"},
		RootMarkers: append([]string{"gradle.properties", "*.versions.toml", "module-info.java"}, javaBuildFiles...),
		Command:     []string{"jdtls"},
		InstallHint: installHint("conda install -c conda-forge jdtls", "brew install jdtls", "conda install -c conda-forge jdtls"),
		// Maven runs a project's plugins and extensions, and Gradle its build scripts.
		RunsProjectCode: true,
		ReportsStatus:   true,
		// jdtls 1.57 handles file events in the background.
		OnChange: NudgeByReading,
		// At the very start of the f in "T::f", it finds the interface that f is passed as.
		AsksInsideNames: true,
		// With several under way, jdtls 1.57 now and then gives no location, or one with no range.
		OneRequestAtATime: true,
		Diagnostics:       JavaCommand,
		find:              findJdtls,
		configure:         configureJdtls,
	}
}

func findJdtls(p *Profile, project Project) (Executable, error) {
	exe, isFound := p.try(project.LookPath(p.Command[0]))
	if !isFound {
		return exe, &MissingError{Server: p.Name, Fix: p.InstallHint}
	}
	if home, _ := project.findJDK(exe); home == "" {
		fix := fmt.Sprintf("%s needs one; set JAVA_HOME to it, or %s", p.Name, installHint(
			"conda install -c conda-forge openjdk", "brew install openjdk", "winget install Microsoft.OpenJDK.21"))
		return exe, &MissingError{Server: fmt.Sprintf("a JDK of version %d or later", oldestJDK), Fix: fix}
	}
	return exe, nil
}

// prefixOf returns the folder around the bin that holds a program.
func prefixOf(program string) string { return filepath.Dir(filepath.Dir(realPath(program))) }

// findJDK returns the first that is new enough, or "". The default one often is not.
func (p Project) findJDK(server Executable) (home, version string) {
	homes := []string{p.Getenv("JAVA_HOME"), prefixOf(p.LookPath("java")), filepath.Join(prefixOf(server.Command[0]), "lib", "jvm")}
	for _, pattern := range []string{"/usr/lib/jvm/*", "/Library/Java/JavaVirtualMachines/*/Contents/Home", "/opt/homebrew/opt/openjdk/libexec/*/Contents/Home"} {
		installed, _ := filepath.Glob(pattern) // The patterns are valid.
		homes = append(homes, installed...)
	}
	for _, home := range homes {
		_, rest, _ := strings.Cut(readSmall(filepath.Join(home, "release")), `JAVA_VERSION="`)
		version, _, _ := strings.Cut(rest, `"`)
		if filepath.IsAbs(home) && !p.holds(home) && major(version) >= oldestJDK {
			return home, version
		}
	}
	return "", ""
}

func configureJdtls(l *Launch, p Project) error {
	home, version := p.findJDK(l.Executable)
	l.Env = append(l.Env, "JAVA_HOME="+home)
	l.Findings = append(l.Findings, "JDK "+version+" in "+home)
	// conda-forge's jdtls is a script that works only in an active environment.
	if prefix := prefixOf(l.Command[0]); exists(filepath.Join(prefix, "conda-meta")) {
		l.Env = append(l.Env, "CONDA_PREFIX="+prefix)
	}
	// In the locale C, Java cannot open a file with an accent in its name.
	if locale := cmp.Or(p.Getenv("LC_ALL"), p.Getenv("LC_CTYPE"), p.Getenv("LANG")); !strings.Contains(strings.ToUpper(locale), "UTF") {
		l.Env = append(l.Env, "LC_ALL=C.UTF-8")
	}
	l.Libraries = filepath.Join(p.CacheDir, "java-libraries")
	hasBuild := slices.ContainsFunc(p.Markers, func(marker string) bool { return slices.Contains(javaBuildFiles, path.Base(marker)) })
	if !hasBuild {
		return launchOnSources(l, p)
	}
	plain := *l
	l.Fallback = func(cause string) (*Launch, error) {
		plain.Caveat = "the Maven or Gradle build could not be loaded (" + cause + "), so names from its dependencies are not resolved"
		return &plain, launchOnSources(&plain, p)
	}
	l.Findings = append(slices.Clip(l.Findings), "dependencies from the Maven or Gradle build")
	return launchOnCopy(l, p, p.javaBuildInputs(), true)
}

// javaBuildInputs are the sources, and all files in the folders of builds, which may read any.
func (p Project) javaBuildInputs() []string {
	var builds []string
	for _, marker := range p.markersFromTop() {
		isBelow := func(build string) bool { return isWithin(build, marker) }
		if slices.Contains(javaBuildFiles, path.Base(marker)) && !slices.ContainsFunc(builds, isBelow) {
			builds = append(builds, path.Dir(marker))
		}
	}
	return slices.DeleteFunc(p.files(), func(file string) bool {
		return path.Ext(file) != ".java" && !slices.ContainsFunc(builds, func(build string) bool { return isWithin(build, file) })
	})
}

// launchOnCopy copies some files for the server to work on, since Eclipse, Maven and
// Gradle all write beside the sources.
func launchOnCopy(l *Launch, p Project, files []string, importsBuilds bool) error {
	if err := l.makeScratch(p); err != nil {
		return err
	}
	l.Folder, l.Original = filepath.Join(l.Scratch, "project"), p.Root
	l.Command = append(slices.Clip(l.Command),
		"--jvm-arg=-Xms100m", "--jvm-arg=-XX:+UseSerialGC", "--jvm-arg=-XX:TieredStopAtLevel=1",
		// In jdtls 1.57 a search holds a thread of this pool while it waits for the indexer, which
		// needs one too. With the default size on two cores, that never ends.
		"--jvm-arg=-Djava.util.concurrent.ForkJoinPool.common.parallelism=32",
		"--jvm-arg=-Djdt.core.sharedIndexLocation="+filepath.Join(p.CacheDir, "java-indexes"),
		"-data", filepath.Join(l.Scratch, "data"), "-configuration", filepath.Join(l.Scratch, "configuration"),
	)
	enabled := func(on bool) map[string]any { return map[string]any{"enabled": on} }
	l.Settings = map[string]any{"java": map[string]any{
		"autobuild":  enabled(false),
		"import":     map[string]any{"maven": enabled(importsBuilds), "gradle": enabled(importsBuilds)},
		"references": map[string]any{"includeAccessors": false},
		"project":    map[string]any{"encoding": "setDefault"},
	}}
	l.InitializationOptions = map[string]any{
		"settings": l.Settings, "extendedClientCapabilities": map[string]any{"classFileContentsSupport": true},
	}
	if err := os.MkdirAll(l.Folder, 0o700); err != nil {
		return err
	}
	for _, file := range files {
		if err := l.Mirror(p.abs(file)); err != nil {
			return err
		}
	}
	return nil
}
