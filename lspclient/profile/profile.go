// Package profile describes language servers: how to find or install each one,
// how to start it for a project, and the ways in which it departs from the
// protocol.
package profile

import (
	"path"
	"regexp"
	"slices"

	"github.com/lspbridge/lspbridge/lspclient/text"
)

// Profile is everything that is particular to one server.
type Profile struct {
	Name     string
	Language string
	// Extensions maps each file ending, dot included, to its LSP language id.
	Extensions map[string]string
	// RootMarkers are patterns for the names of project files. A server must be
	// restarted when one changes.
	RootMarkers []string
	// Command is the program to look for on PATH, and its arguments.
	Command []string
	// InstallHint says how to get a server that [Locate] does not install.
	InstallHint string
	// RunsProjectCode means that a repository can make the server run a program,
	// so only the user may choose it.
	RunsProjectCode bool

	InitializationOptions map[string]any
	// Settings answers workspace/configuration; a dotted section walks down it.
	Settings map[string]any
	Dialect  text.Dialect

	// ReadyLog matches the log message before which answers are partial.
	ReadyLog *regexp.Regexp
	// ReportsStatus means that readiness comes as experimental/serverStatus, or as language/status.
	ReportsStatus bool
	// DeadLog matches the log message of a wrapper whose back end has died.
	DeadLog *regexp.Regexp
	// NeedsOpenFiles means that a file may be passed over unless it is open.
	NeedsOpenFiles bool
	// PartialReferences means that no event tells when references are complete,
	// so each occurrence of a name needs a definition request of its own.
	PartialReferences bool
	// ReparsesOnlyOpened means that an open file does not see a change in
	// another until it is opened again.
	ReparsesOnlyOpened bool
	// CannotCancelSearch means that cancelling a request for references can spoil
	// later ones, so the client only stops waiting for it.
	CannotCancelSearch bool
	// CachesOnDisk means that a second process needs less memory than the one
	// that filled the cache.
	CachesOnDisk bool
	// GuessesDefinitions means that only clangd's request symbolInfo tells what a name surely means.
	GuessesDefinitions bool
	// AsksInsideNames means that a request must point past the first letter of a name.
	AsksInsideNames bool
	// OneRequestAtATime means that a request is sent only once the last has been answered.
	OneRequestAtATime bool
	// ChecksInPlace means that even the syntax of a file can be checked only in its project.
	ChecksInPlace bool
	// MaxOpenDocuments is how many stay open between questions, if that is fewer than usual.
	MaxOpenDocuments int
	// OnChange is for every change to a source file, and OnCreate for a new one.
	OnCreate, OnChange Nudge
	Diagnostics        DiagnosticStyle
	// DiagnosticsNote says what the server's check leaves out, or is "".
	DiagnosticsNote string

	pinned *pinnedPackage
	// inspect checks a program found by Locate and completes the result.
	inspect func(found *Executable) bool
	// find takes the place of the search on PATH, for a server that needs more than its program.
	find func(p *Profile, project Project) (Executable, error)
	// configure adapts a launch to a project.
	configure func(l *Launch, p Project) error
}

// Nudge is what a server needs, beyond the file event, to see a new file at once.
type Nudge int

// The nudges.
const (
	NoNudge Nudge = iota
	NudgeByOpening
	NudgeByDefinition
	// NudgeByReading opens the file and closes it again.
	NudgeByReading
)

// DiagnosticStyle is the way to get current diagnostics from a server.
type DiagnosticStyle int

// The diagnostic styles.
const (
	// PullIfOffered pulls when the server announces it, else awaits a push.
	PullIfOffered DiagnosticStyle = iota
	Pull
	TSServerCommand
	JavaCommand
)

// All returns the built-in profiles. A language's default comes first.
func All() []*Profile {
	return []*Profile{
		gopls(), pyright(), ty(), nativeTypeScript(), tsserver(), tsserver6(),
		clangd(), rustAnalyzer(), rustAnalyzerWithMacros(), jdtls(),
	}
}

// Named returns the built-in profile of that name, or nil.
func Named(name string) *Profile {
	all := All()
	if i := slices.IndexFunc(all, func(p *Profile) bool { return p.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// LanguageID returns the LSP language id of a file, or "" if it is not served.
func (p *Profile) LanguageID(file string) string { return p.Extensions[path.Ext(file)] }

// IsMarker reports whether a slash-separated path names a project file.
func (p *Profile) IsMarker(file string) bool {
	base := path.Base(file)
	return slices.ContainsFunc(p.RootMarkers, func(pattern string) bool {
		ok, _ := path.Match(pattern, base)
		return ok
	})
}
