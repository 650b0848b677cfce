package bridge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// Resolved returns the options with every default filled in from this process,
// so that they mean the same in another.
func (o Options) Resolved() (Options, error) {
	var err error
	if o.Dir, err = realDir(cmp.Or(o.Dir, ".")); err != nil {
		return o, err
	}
	o.Roots = slices.Clone(o.Roots)
	for i, root := range o.Roots {
		if o.Roots[i], err = realDir(root); err != nil {
			return o, err
		}
	}
	if o.Roots == nil {
		o.Roots = []string{}
		if root := workspace.FindRoot(o.Dir); root != "" {
			o.Roots = []string{root}
		}
	}
	if o.Env == nil {
		o.Env = os.Environ()
	}
	o.CacheDir = cmp.Or(o.CacheDir, profile.CacheDir())
	return o, nil
}

var toolchainVariable = regexp.MustCompile(`^(GO(ARCH|OS|ROOT|PATH|FLAGS|WORK|ENV|MODCACHE|PROXY|PRIVATE|TOOLCHAIN|EXPERIMENT|111MODULE|PACKAGESDRIVER)|` +
	`JAVA_HOME|RUSTFLAGS|RUST_SRC_PATH|` +
	`CGO_\w+|CC|HOME|VIRTUAL_ENV|CONDA_PREFIX|WORKON_HOME|POETRY_(VIRTUALENVS_PATH|CACHE_DIR|CONFIG_DIR)|PYENV_VERSION|PYTHON(PATH|HOME)|NODE_(PATH|OPTIONS)|CARGO_HOME|RUSTUP_\w+)=.`)

// toolchain describes all that decides how servers behave.
func (o Options) toolchain() string {
	project := profile.Project{Env: o.Env}
	return fmt.Sprintf("%s %q %q", o.environment(), project.Getenv("PATH"), findPrograms(project, o.programNames()))
}

// environment describes what callers must have in common to share servers. PATH
// is no part of it, since shells and MCP hosts each add folders.
func (o Options) environment() string {
	variables := slices.DeleteFunc(slices.Clone(o.Env), func(v string) bool { return !toolchainVariable.MatchString(v) })
	slices.Sort(variables)
	description, _ := json.Marshal([]any{variables, o.CacheDir, o.NoInstall, o.NoWatch, o.Config.Servers, o.Config.Limits.Stall}) // plain data always encodes
	return string(description)
}

// programNames lists every server, and the programs that servers run.
func (o Options) programNames() []string {
	names := runtimesOf("")
	for _, p := range append(o.Config.profiles(), profile.All()...) {
		names = append(names, p.Command[0])
	}
	return names
}

// runtimesOf lists the programs that a language's servers find on PATH.
func runtimesOf(language string) []string {
	switch language {
	case "go":
		return []string{"go"}
	case "python":
		return []string{"node", "python3"}
	case "typescript":
		return []string{"node"}
	case "rust":
		return []string{"cargo"}
	case "java":
		return []string{"java"}
	}
	return []string{"go", "node", "python3", "cargo", "java"}
}
