package profile

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Project is what a server is started for. Only Root is required.
type Project struct {
	// Root is an absolute path.
	Root string
	// CopyOf is the root of the workspace that this one is a copy of, or "".
	// Environments outside a workspace belong to the original.
	CopyOf string
	// Markers are the project files below Root, slash-separated and relative.
	Markers []string
	// Dependencies are the virtual environments and node_modules folders below
	// Root, in the same form.
	Dependencies []string
	BuildTags    []string
	// MostlyJavaScript means that more of its files are JavaScript than TypeScript.
	MostlyJavaScript bool
	// Files lists all files below Root in that form too, the ignored ones last. It may be nil.
	Files func() []string
	// HasComponents means that it has a Vue or Svelte file.
	HasComponents bool
	// Env is the server's environment; nil means this process's.
	Env []string
	// CacheDir holds installed servers and generated settings; "" means [CacheDir].
	CacheDir string
}

// Launch is a server ready to start.
type Launch struct {
	Profile *Profile
	Executable
	Env []string
	// Folder is the workspace folder that the server is told, and runs in.
	Folder                string
	InitializationOptions map[string]any
	Settings              map[string]any
	// Stamps are paths outside the source tree whose change calls for a restart.
	Stamps []string
	// Overlays are project files that the server should read in place of those on disk.
	Overlays []Overlay
	// FirstCommands are sent before any file is opened.
	FirstCommands []Command
	// Findings describe the environment that was detected, for people.
	Findings []string
	// Caveat says why answers may be poorer than they could be, and what to do about it, or is "".
	Caveat string
	// Scratch is a folder for this process alone, or "". The client removes it at the end.
	Scratch string
	// Original is the project's root if Folder is a copy of it, and else "".
	Original string
	// Libraries is the folder for the text of compiled dependencies, or "".
	Libraries string
	// Outgrown reports whether a change to a file calls for a new launch. It may be nil.
	Outgrown func(path string) bool
	// Fallback returns the launch to take if this one fails to load the project. It may be nil.
	Fallback func(cause string) (*Launch, error)
}

// Command is the parameters of a workspace/executeCommand request.
type Command struct {
	Name      string `json:"command"`
	Arguments []any  `json:"arguments"`
}

// Overlay is the text of a file, as a server should see it. It is never written.
type Overlay struct {
	// Path is absolute.
	Path string
	// Blank is shown first. Opening a project's file would load the project, and changing it does not.
	Blank, Text string
}

// Launch prepares exe, as returned by [Locate], for a project.
func (p *Profile) Launch(exe Executable, project Project) (*Launch, error) {
	project = project.withDefaults()
	l := &Launch{
		Profile: p, Executable: exe, Env: project.Env, Folder: project.Root,
		InitializationOptions: map[string]any{}, Settings: map[string]any{},
	}
	if exe.PassedOver != "" {
		l.Findings = append(l.Findings, "not using "+exe.PassedOver)
	}
	maps.Copy(l.InitializationOptions, p.InitializationOptions)
	maps.Copy(l.Settings, p.Settings)
	if p.configure == nil {
		return l, nil
	}
	return l, p.configure(l, project)
}

// CacheDir returns $LSPBRIDGE_CACHE_DIR, or else lspbridge's folder in the
// user's cache.
func CacheDir() string {
	if dir := os.Getenv("LSPBRIDGE_CACHE_DIR"); dir != "" {
		if abs, err := filepath.Abs(dir); err == nil {
			return abs
		}
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	return filepath.Join(dir, "lspbridge")
}

// withDefaults also drops from PATH every folder inside the project, such as an
// activated virtual environment: servers run "node" and "python3" by name.
func (p Project) withDefaults() Project {
	if p.CacheDir == "" {
		p.CacheDir = CacheDir()
	}
	if p.Env == nil {
		p.Env = os.Environ()
	}
	dirs := slices.DeleteFunc(filepath.SplitList(p.Getenv("PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir) || p.holds(dir)
	})
	p.Env = append(slices.Clone(p.Env), "PATH="+strings.Join(dirs, string(filepath.ListSeparator)))
	return p
}

// holds reports whether a path leads into the project, by links or not.
func (p Project) holds(path string) bool {
	return p.Root != "" && isWithin(realPath(p.Root), realPath(path))
}

// isWithin reports whether path is dir or lies below it.
func isWithin(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// show words a path for people: relative to the root, if it can be.
func (p Project) show(path string) string {
	if rel, err := filepath.Rel(p.Root, path); err == nil {
		return filepath.ToSlash(rel)
	}
	return path
}

// inOriginal returns the path that a copy's path stands for.
func (p Project) inOriginal(path string) string {
	if p.CopyOf == "" {
		return path
	}
	return resolve(p.CopyOf, p.show(path))
}

// inCopy returns a copy's version of a path in the original, and any other path as it is.
func (p Project) inCopy(path string) string {
	if p.CopyOf == "" || isWithin(p.Root, path) || !isWithin(p.CopyOf, realPath(path)) {
		return path
	}
	return p.abs(Project{Root: p.CopyOf}.show(realPath(path)))
}

// Getenv returns a variable of the project's environment.
func (p Project) Getenv(name string) string {
	if p.Env == nil {
		return os.Getenv(name)
	}
	for _, entry := range slices.Backward(p.Env) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func (p Project) abs(rel string) string { return filepath.Join(p.Root, filepath.FromSlash(rel)) }

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
