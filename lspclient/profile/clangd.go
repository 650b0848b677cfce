package profile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// clangd is used when it is on PATH, and never installed.
func clangd() *Profile {
	p := &Profile{
		Name:        "clangd",
		Language:    "c",
		Extensions:  map[string]string{".c": "c"},
		RootMarkers: []string{compilationDatabase, flagsFile, ".clangd"},
		// The background index writes .cache into the project and lags behind edits.
		// Without dirty headers, the earlier text of one could not be shown to it.
		Command:     []string{"clangd", "--background-index=false", "--use-dirty-headers", "--log=error"},
		InstallHint: installHint("apt install clangd", "brew install llvm", "winget install LLVM.clangd"),
		// Each open file keeps its compiled headers, which can take 100 MB of disk.
		MaxOpenDocuments:   60,
		NeedsOpenFiles:     true,
		PartialReferences:  true,
		ReparsesOnlyOpened: true,
		GuessesDefinitions: true,
		ChecksInPlace:      true,
		configure:          configureClangd,
	}
	for ending := range strings.FieldsSeq(".h .cc .cpp .cxx .hh .hpp .hxx .ipp .inl .tpp") {
		p.Extensions[ending] = "cpp"
	}
	return p
}

const (
	compilationDatabase = "compile_commands.json"
	flagsFile           = "compile_flags.txt"
)

var sourceEndings = []string{".c", ".cc", ".cpp", ".cxx"}

func installHint(linux, mac, windows string) string {
	return "run: " + cmp.Or(map[string]string{"darwin": mac, "windows": windows}[runtime.GOOS], linux)
}

func configureClangd(l *Launch, p Project) error {
	if err := l.makeScratch(p); err != nil {
		return err
	}
	l.Env = append(l.Env, "TMPDIR="+l.Scratch)
	database := p.findDatabase(l)
	switch {
	case database != "":
		l.Findings = append(l.Findings, "compiler flags from "+p.show(database))
		return p.useDatabase(l, database)
	case slices.Contains(p.Markers, flagsFile):
		l.Findings = append(l.Findings, "compiler flags from "+flagsFile)
		return p.useFlags(l, strings.Split(readSmall(p.abs(flagsFile)), "\n"))
	}
	const consequence = ", so include paths and macros are guessed; " +
		"make one with cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or with bear -- make"
	withFlags := slices.DeleteFunc(slices.Clone(p.Markers), func(marker string) bool {
		return path.Base(marker) == ".clangd" && !strings.Contains(readSmall(p.abs(marker)), "CompileFlags")
	})
	if len(withFlags) == 0 {
		l.Caveat = "there is no " + compilationDatabase + consequence
		return p.useFlags(l, p.guessedIncludes())
	}
	// clangd finds these files itself. Each covers only its own folder.
	l.Findings = append(l.Findings, "compiler flags from "+strings.Join(withFlags, ", "))
	l.InitializationOptions = map[string]any{"fallbackFlags": p.guessedIncludes()}
	for _, file := range p.filesEnding(sourceEndings...) {
		covers := func(marker string) bool { return isWithin(filepath.Dir(p.abs(marker)), p.abs(file)) }
		if !slices.ContainsFunc(withFlags, covers) {
			l.Caveat = "no " + compilationDatabase + " covers " + file + consequence
			break
		}
	}
	return nil
}

// findDatabase looks in the root and in the folders that builds use, which git often ignores.
// Each place is watched, since a database may be made later.
func (p Project) findDatabase(l *Launch) string {
	original := os.DirFS(cmp.Or(p.CopyOf, p.Root))
	folders := []string{".", "build", "out", "builddir"}
	for _, pattern := range []string{"*build*", "build/*", "out/*", "out/build/*"} {
		matches, _ := fs.Glob(original, pattern+"/"+compilationDatabase) // The patterns are valid.
		for _, match := range matches {
			folders = append(folders, path.Dir(match))
		}
	}
	for _, folder := range folders {
		database := p.inOriginal(p.abs(folder + "/" + compilationDatabase))
		l.Stamps = append(l.Stamps, database)
		if exists(database) {
			return database
		}
	}
	return ""
}

// useDatabase gives a copy of a workspace a database of its own, or it would read the original's headers.
func (p Project) useDatabase(l *Launch, database string) error {
	data, err := os.ReadFile(database)
	if err != nil {
		return err
	}
	if !json.Valid(data) {
		l.Caveat = p.show(database) + " is not valid JSON, so include paths and macros are guessed; make it again"
		return p.useFlags(l, p.guessedIncludes())
	}
	if p.CopyOf == "" {
		l.Command = append(slices.Clip(l.Command), "--compile-commands-dir="+filepath.Dir(database))
		return nil
	}
	inJSON := strings.NewReplacer(`\`, `\\`)
	return l.writeDatabase(bytes.ReplaceAll(data, []byte(inJSON.Replace(p.CopyOf)), []byte(inJSON.Replace(p.Root))))
}

func (l *Launch) writeDatabase(data []byte) error {
	l.Command = append(slices.Clip(l.Command), "--compile-commands-dir="+l.Scratch)
	return os.WriteFile(filepath.Join(l.Scratch, compilationDatabase), data, 0o600)
}

// useFlags makes a database in which all sources have the same flags. clangd reads a
// header in the language of the likeliest source. With no database it would read each
// .h file as C, or as Objective-C++.
func (p Project) useFlags(l *Launch, flags []string) error {
	type entry struct {
		Directory string   `json:"directory"`
		File      string   `json:"file"`
		Arguments []string `json:"arguments"`
	}
	for i, flag := range flags {
		flags[i] = strings.TrimSpace(flag)
	}
	flags = slices.DeleteFunc(flags, func(flag string) bool { return flag == "" })
	sources := p.filesEnding(sourceEndings...)
	if len(sources) == 0 {
		sources = []string{"lspbridge.cc"}
	}
	var entries []entry
	for _, file := range sources {
		entries = append(entries, entry{p.Root, p.abs(file), slices.Concat([]string{"clang"}, flags, []string{p.abs(file)})})
	}
	data, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	return l.writeDatabase(data)
}

// guessedIncludes are the root, its src, and each folder named include.
func (p Project) guessedIncludes() []string {
	const most = 50
	folders := []string{".", "include", "src"}
	for _, header := range p.filesEnding(".h", ".hh", ".hpp", ".hxx") {
		if before, _, found := strings.Cut(header, "/include/"); found {
			folders = append(folders, before+"/include")
		}
	}
	var flags []string
	for _, folder := range unique(folders) {
		flags = append(flags, "-I"+p.abs(folder))
	}
	return flags[:min(len(flags), most)]
}
