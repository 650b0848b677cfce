package bridge

import (
	"cmp"
	"encoding/json"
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
	`CGO_\w+|CC|HOME|VIRTUAL_ENV|CONDA_PREFIX|PYENV_VERSION|PYTHON(PATH|HOME)|NODE_(PATH|OPTIONS)|CARGO_HOME|RUSTUP_\w+)=.`)

// toolchain describes all that decides how servers behave. PATH counts only by
// the programs that it leads to, since shells and MCP hosts each add folders.
func (o Options) toolchain() string {
	variables := slices.DeleteFunc(slices.Clone(o.Env), func(v string) bool { return !toolchainVariable.MatchString(v) })
	slices.Sort(variables)
	programs := []string{"go", "node", "python3"}
	for _, p := range append(o.Config.profiles(), profile.All()...) {
		programs = append(programs, p.Command[0])
	}
	programs = profile.Project{Env: o.Env}.LookPaths(programs)
	o.Config.Limits = Limits{Stall: o.Config.Limits.Stall}
	description, _ := json.Marshal([]any{variables, programs, o.CacheDir, o.NoInstall, o.NoWatch, o.Config}) // plain data always encodes
	return string(description)
}
