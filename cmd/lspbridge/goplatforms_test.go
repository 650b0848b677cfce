package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

// manyPlatforms has more builds than may have a gopls each. Each implements Lock and calls Release.
func manyPlatforms(t *testing.T) (p *project, calls, methods string) {
	t.Helper()
	p = newProject(t, bareGoMod+`-- lock.go --
package m

type Lock interface{ Release() }

type Pool struct{}

func (Pool) Release(n int) {}
`)
	var callPlaces, methodPlaces []string
	for _, goos := range []string{"aix", "darwin", "plan9", "solaris", "windows"} {
		name := "lock_" + goos + ".go"
		p.write(name, fmt.Sprintf("package m\n\ntype %[1]sLock struct{ pool Pool }\n\nfunc (l %[1]sLock) Release() {\n\tl.pool.Release(1)\n}\n", goos))
		callPlaces, methodPlaces = append(callPlaces, name+":6"), append(methodPlaces, name+":5")
	}
	return p, strings.Join(callPlaces, " "), strings.Join(methodPlaces, " ")
}

func TestOtherPlatformsNeedNoServerOfTheirOwn(t *testing.T) {
	t.Parallel()
	p, calls, methods := manyPlatforms(t)
	p.wantReferences("Pool.Release", calls)
	if a := p.ask("refs", "Lock.Release"); places(a, format.Related) != methods || !a.Complete {
		t.Errorf("%+v", a)
	}
	p.want(0, "6 in code, 0 in comments or strings; no new errors", "rename", "Pool.Release", "Put")
	if servers := p.status().Workspaces[0].Servers; len(servers) != 1 {
		t.Errorf("servers: %+v", servers)
	}
}

func TestAnEditChecksEveryDependentOfALargeModule(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- go.mod --\nmodule ex.test/m\n\ngo 1.24\n-- lib/lib.go --\npackage lib\n\nfunc Size() int { return 1 }\n")
	for i := range 600 {
		p.write(fmt.Sprintf("user/f%d.go", i), "package user\n\nimport \"ex.test/m/lib\"\n\nvar _ = lib.Size()\n")
	}
	p.write("z/z.go", "package z\n\nimport \"ex.test/m/lib\"\n\nvar _ int = lib.Size()\n")
	a := p.ask("edit", "Size", "--text", `func Size() string { return "" }`)
	if errors := a.Edit.NewErrors; !a.Edit.Verified || len(errors) != 1 || errors[0].Path != "z/z.go" {
		t.Errorf("verified %v, new errors %+v, notes %q", a.Edit.Verified, errors, a.Notes)
	}
}
