package profile

import (
	"cmp"
	"debug/buildinfo"
	"fmt"
	"maps"
	"strings"

	"github.com/lspbridge/lspbridge/lspclient/text"
)

// oldestGoplsMinor is the first release that relates one interface to another
// in textDocument/implementation.
const oldestGoplsMinor = 19

func gopls() *Profile {
	return &Profile{
		Name:        "gopls",
		Language:    "go",
		Extensions:  map[string]string{".go": "go"},
		RootMarkers: []string{"go.mod", "go.sum", "go.work", "modules.txt"},
		Command:     []string{"gopls"},
		Dialect:     text.Dialect{IgnoresLoneCR: true},
		// gopls 0.23 loads a new package only when asked about a file in it.
		OnCreate:    NudgeByDefinition,
		Diagnostics: Pull,
		// On Prometheus, gopls 0.23 holds 4.5 GB after it has filled its cache, and 1.5 GB otherwise.
		CachesOnDisk: true,
		InitializationOptions: map[string]any{
			"pullDiagnostics": true,
			// Keeps gopls from checking the whole workspace after every change.
			"diagnosticsTrigger": "Save",
			"diagnosticsDelay":   "24h",
			"staticcheck":        false,
		},
		pinned: &pinnedPackage{
			installer: "go", runtime: "go", version: "0.23.0",
			specs: []string{"golang.org/x/tools/gopls@v0.23.0"},
		},
		inspect:   inspectGopls,
		configure: configureGopls,
	}
}

// inspectGopls trusts a wrapper script or a development build.
func inspectGopls(exe *Executable) bool {
	info, err := buildinfo.ReadFile(exe.Command[0])
	if err != nil || info.Main.Path != "golang.org/x/tools/gopls" {
		return true
	}
	exe.Version = strings.TrimPrefix(info.Main.Version, "v")
	var minor int
	_, err = fmt.Sscanf(exe.Version, "0.%d", &minor)
	return err != nil || minor == 0 || minor >= oldestGoplsMinor
}

func configureGopls(l *Launch, p Project) error {
	if len(p.BuildTags) > 0 {
		tags := strings.Join(p.BuildTags, ",")
		l.InitializationOptions["buildFlags"] = []string{"-tags=" + tags}
		l.Findings = append(l.Findings, "build tags "+cmp.Or(tags, "none")+", in place of any in GOFLAGS")
	}
	l.Settings["gopls"] = maps.Clone(l.InitializationOptions)
	l.Findings = append(l.Findings, "toolchain "+p.LookPath("go")+", from PATH")
	return nil
}
