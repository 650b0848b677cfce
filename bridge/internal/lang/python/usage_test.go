//go:build cgo

package python

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
)

func TestComputedLookups(t *testing.T) {
	langtest.Run(t, New(), langtest.ComputedLookups, []langtest.Case{
		{Path: "a.py", Source: "getattr(a, 'b')\ngetattr(a, b)()\nhasattr(a, f'x{b}')", Want: "getattr(a, b)(); hasattr(a, f'x{b}')"},
		{Path: "a.py", Source: "dir(a)\na.__dict__[b]\ndir = 1", Want: "dir(a); a.__dict__[b]"},
		{Path: "a.py", Source: "globals()[a]\nsys.modules[__name__]\nsys.modules[b]", Want: "module: globals()[a]; module: sys.modules[__name__]"},
	})
}

func TestExposure(t *testing.T) {
	const built = "[build-system]\n"
	files := map[string]string{
		"lib/pyproject.toml": built, "old/setup.py": "", "app/pyproject.toml": "[project]\n",
		"closed/pyproject.toml": built + `classifiers = ["Private :: Do Not Upload"]`,
	}
	langtest.Exposures(t, New(), files, map[string]lang.Exposure{
		"lib/src/p/__init__.py": lang.Importable, "old/p/a.py": lang.Importable,
		"lib/src/p/_a.py": lang.InLibrary, "lib/src/p/_b/__init__.py": lang.InLibrary,
		"lib/noxfile.py": lang.Unpublished, "old/docs/conf.py": lang.Unpublished,
		"app/a.py": lang.Unpublished, "closed/a.py": lang.Unpublished, "a.py": lang.Unpublished,
	})
}
