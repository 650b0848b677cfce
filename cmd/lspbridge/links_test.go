package main

import (
	"os"
	"strings"
	"testing"
)

func (p *project) pointLink(name, target string) {
	p.t.Helper()
	p.must(os.RemoveAll(p.path(name)))
	if err := os.Symlink(target, p.path(name)); err != nil {
		p.t.Skip("cannot make links: ", err)
	}
}

func TestFolderLinkedFromOutside(t *testing.T) {
	t.Parallel()
	for _, server := range []string{"native", "tsserver"} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, strings.Replace(importsShared, "%s", "./linked", 1))
			p.flags = []string{"--server", "typescript=" + server}
			p.wantErrorsAt("src/main.ts", "src/main.ts:1")
			p.pointLink("src/linked", "../../shared")
			p.checkSharedFolder()
		})
	}
}

func TestPythonLinkRetargeted(t *testing.T) {
	t.Parallel()
	p := newProject(t, `-- main.py --
from lib import greet
greet()
-- one/impl.py --
def greet(): pass
-- two/impl.py --
def greet(n): pass
`)
	p.pointLink("lib.py", "one/impl.py")
	p.wantErrorsAt("main.py", "")
	p.pointLink("lib.py", "two/impl.py")
	p.wantErrorsAt("main.py", "main.py:2")
	p.write("two/impl.py", "def greet(n=1): pass\n")
	p.wantErrorsAt("main.py", "")
}
