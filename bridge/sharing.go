package bridge

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// maxGuests bounds the comparisons that a workspace remembers.
const maxGuests = 16

// caller is what one client wants of one root.
type caller struct {
	key      sessionKey
	opts     Options
	settings ProjectConfig
}

// sessionKey is equal for callers that are sure to get the same servers. Others
// may still get them; see [pooled.suits].
type sessionKey struct{ root, toolchain, settings string }

func newCaller(root string, opts Options, toolchain string) (caller, error) {
	project, err := loadProjectConfig(root)
	if err != nil {
		return caller{}, err
	}
	user := opts.Config
	settings := ProjectConfig{Ignore: slices.Concat(user.Ignore, project.Ignore), BuildTags: slices.Concat(user.BuildTags, project.BuildTags), Use: map[string]string{}}
	for _, choices := range []map[string]string{user.Use, project.Use, opts.Servers} {
		maps.Copy(settings.Use, choices)
	}
	return caller{sessionKey{root, toolchain, fmt.Sprintf("%q", settings)}, opts, settings}, nil
}

func (c caller) project() profile.Project {
	return profile.Project{Root: c.key.root, Env: c.opts.Env, CacheDir: c.opts.CacheDir}
}

// programs describes each program that could matter to any language.
func (c caller) programs() []string { return findPrograms(c.project(), c.opts.programNames()) }

// programsFor describes the programs that one server runs with. A copy on PATH
// that would be passed over, as for being too old, makes no difference.
func (c caller) programsFor(p *profile.Profile) []string {
	programs := findPrograms(c.project(), runtimesOf(p.Language))
	server, err := profile.Locate(context.Background(), p, c.project(), profile.LocateOptions{NoInstall: true})
	if err != nil {
		return append(programs, err.Error())
	}
	return append(programs, programIdentity(server.Command[0]), server.TSServer)
}

// findPrograms looks names up on a project's PATH.
func findPrograms(project profile.Project, names []string) []string {
	programs := project.LookPaths(names)
	for i, program := range programs {
		programs[i] = programIdentity(program)
	}
	return programs
}

// programIdentity is the same for all links to a program, such as /bin/node and
// /usr/bin/node. The exception is a link in a virtual environment: Python takes
// its packages from where the link lies.
func programIdentity(program string) string {
	if program == "" {
		return ""
	}
	environment := filepath.Dir(filepath.Dir(program))
	if _, err := os.Stat(filepath.Join(environment, "pyvenv.cfg")); err == nil {
		return filepath.Join(followLinks(filepath.Dir(program)), filepath.Base(program))
	}
	return followLinks(program)
}

// pooled is a workspace in a pool.
type pooled struct {
	*session
	// owner opened the workspace, and programs are what its PATH led to then.
	owner    caller
	programs []string
	// obsolete means that it closes when its last user leaves. Guarded by the pool's mutex.
	obsolete bool

	mu     sync.Mutex
	guests map[sessionKey]*guest
}

// guest is how another caller compares with a workspace's owner.
type guest struct {
	// same means that nothing differs, whatever files the workspace has.
	same bool
	// servers says which server the guest would get. It starts none.
	servers *servers.Set
	// samePrograms is by the name of a server.
	samePrograms map[string]bool
}

// isStale reports whether the root is gone, or the owner would now get other
// settings or programs. A configuration file that does not parse changes nothing,
// as it may be in the middle of an edit.
func (w *pooled) isStale() bool {
	key := w.owner.key
	if _, err := os.Stat(key.root); errors.Is(err, fs.ErrNotExist) {
		return true
	}
	now, err := newCaller(key.root, w.owner.opts, key.toolchain)
	settingsChanged := err == nil && now.key != key && !w.suits(now)
	return settingsChanged || w.programsChanged()
}

// programsChanged reports whether the owner's own PATH now leads elsewhere.
func (w *pooled) programsChanged() bool { return !slices.Equal(w.programs, w.owner.programs()) }

// suits reports whether a caller would get the same servers as the owner, for
// each language that the workspace has. A client may name the default server, or
// have another Node on PATH in a project that is all Go.
func (w *pooled) suits(c caller) bool {
	g := w.guestFor(c)
	if g.same || g.servers == nil {
		return g.same
	}
	// A file that is new may bring another language, or change a default.
	snapshot, err := w.Barrier(context.Background())
	if err != nil {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	g.servers.Advance(snapshot)
	isSame := func(ours, theirs *profile.Profile) bool {
		if ours == nil || theirs == nil || ours.Name != theirs.Name {
			return ours == theirs
		}
		if _, known := g.samePrograms[ours.Name]; !known {
			g.samePrograms[ours.Name] = slices.Equal(w.owner.programsFor(ours), c.programsFor(theirs))
		}
		return g.samePrograms[ours.Name]
	}
	for language := range languagesOf(snapshot) {
		sameServer := isSame(w.Servers.Profile(language), g.servers.Profile(language))
		if !sameServer || !isSame(w.Servers.Navigator(language), g.servers.Navigator(language)) {
			return false
		}
	}
	return true
}

func (w *pooled) guestFor(c caller) *guest {
	w.mu.Lock()
	defer w.mu.Unlock()
	if g := w.guests[c.key]; g != nil {
		return g
	}
	if w.guests == nil || len(w.guests) >= maxGuests {
		w.guests = map[sessionKey]*guest{}
	}
	g := &guest{samePrograms: map[string]bool{}}
	w.guests[c.key] = g
	ours, theirs := w.owner.settings, c.settings
	sameFiles := slices.Equal(ours.Ignore, theirs.Ignore) && slices.Equal(ours.BuildTags, theirs.BuildTags)
	if !sameFiles || w.owner.opts.environment() != c.opts.environment() {
		return g
	}
	g.same = maps.Equal(ours.Use, theirs.Use) && slices.Equal(w.programs, c.programs())
	if !g.same && !w.programsChanged() {
		// An unknown server's name leaves this nil, and is reported when the caller opens its own workspace.
		g.servers, _ = servers.New(servers.Config{Project: c.project(), Choices: theirs.Use, Custom: c.opts.Config.profiles()})
	}
	return g
}

func languagesOf(snapshot *workspace.Snapshot) map[string]bool {
	languages := map[string]bool{}
	for _, f := range snapshot.Files {
		if f.Language != nil && !f.Ignored {
			languages[f.Language.Name()] = true
		}
	}
	return languages
}
