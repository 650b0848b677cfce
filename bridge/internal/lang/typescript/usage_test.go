//go:build cgo

package typescript

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
)

func TestComputedLookups(t *testing.T) {
	langtest.Run(t, New(), langtest.ComputedLookups, []langtest.Case{
		{Path: "a.ts", Source: "a[b]; a['b'](); a[b](); (this as any)[c]; a[d].call(a)", Want: "a[b]; (this as any)[c]; a[d]"},
		{Path: "a.ts", Source: "type K = keyof A; window[a]; new Proxy(a, b)", Want: "keyof A; module: window[a]; new Proxy(a, b)"},
	})
}

func TestExposure(t *testing.T) {
	files := map[string]string{
		"package.json":         `{"name": "root", "private": true, "main": "a.js"}`,
		"lib/package.json":     `{"name": "lib", "exports": {"./b": {"types": "./dist/esm/b/index.d.ts"}, "./c/*": "./c/*.js"}}`,
		"lib/src/package.json": `{"type": "module"}`,
		"app/package.json":     `{"name": "app"}`,
	}
	langtest.Exposures(t, New(), files, map[string]lang.Exposure{
		"lib/src/index.ts": lang.Importable, "lib/src/b/index.ts": lang.Importable, "lib/src/c/d.ts": lang.Importable,
		"lib/src/b/e.ts": lang.InLibrary, "lib/src/f/index.ts": lang.InLibrary,
		"a.js": lang.Unpublished, "app/src/index.ts": lang.Unpublished,
	})
}
