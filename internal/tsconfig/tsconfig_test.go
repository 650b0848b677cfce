package tsconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// write takes names and contents in turn, and returns their folder.
func write(t *testing.T, files ...string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(files, 2) {
		name := filepath.Join(dir, pair[0])
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestDropped(t *testing.T) {
	const old = `{"compilerOptions": {"target": "ES5"}}`
	const current = `{"compilerOptions": {"target": "es2022", "esModuleInterop": true}}`
	const pkg = "node_modules/@me/config/"
	for name, c := range map[string]struct {
		config string
		files  []string
		want   string
	}{
		"none":            {config: current},
		"comments":        {config: "\uFEFF{\"compilerOptions\": {/**/ \"baseUrl\": \".\",},} // end", want: "baseUrl in app/tsconfig.json"},
		"switched off":    {config: `{"compilerOptions": {"esModuleInterop": false}}`, want: "esModuleInterop false in app/tsconfig.json"},
		"no ending":       {`{"extends": "../base"}`, []string{"base.json", old}, "target es5 in base.json"},
		"overridden":      {`{"extends": "../base.json", "compilerOptions": {"target": "es2020"}}`, []string{"base.json", old}, ""},
		"taken back":      {`{"extends": "../base.json", "compilerOptions": {"target": null}}`, []string{"base.json", old}, ""},
		"last of a list":  {`{"extends": ["./a.json", "./b.json"]}`, []string{"app/a.json", current, "app/b.json", old}, "target es5 in app/b.json"},
		"package":         {`{"extends": "@me/config"}`, []string{pkg + "tsconfig.json", old}, "target es5 in " + pkg + "tsconfig.json"},
		"file in package": {`{"extends": "@me/config/web"}`, []string{pkg + "web.json", old}, "target es5 in " + pkg + "web.json"},
		"exports": {
			`{"extends": "@me/config/web"}`,
			[]string{pkg + "package.json", `{"exports": {"./*": {"default": "./all/*.json"}}}`, pkg + "all/web.json", old},
			"target es5 in " + pkg + "all/web.json",
		},
		"circular":    {config: `{"extends": ["./tsconfig.json", "./tsconfig"]}`},
		"a folder":    {config: `{"extends": ["../app", "missing", 1]}`},
		"broken":      {config: `{"compilerOptions": {"baseUrl": `},
		"wrong types": {config: `{"include": 1, "compilerOptions": {"outFile": "a.js"}}`, want: "outFile in app/tsconfig.json"},
	} {
		dir := write(t, append(c.files, "app/tsconfig.json", c.config)...)
		got, file := Read(filepath.Join(dir, "app", "tsconfig.json")).Dropped()
		if got != "" {
			got += " in " + filepath.ToSlash(file[len(dir)+1:])
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestIncludes(t *testing.T) {
	for _, c := range []struct{ config, base, in, out string }{
		{config: `{}`, in: "app/a.ts app/x/y/a.tsx", out: "a.ts app/a.js app/.next/a.ts app/.a.ts app/node_modules/m/a.ts"},
		{config: `{"compilerOptions": {"allowJs": true, "outDir": "dist"}}`, in: "app/a.js", out: "app/dist/a.js"},
		{config: `{"files": []}`, out: "app/a.ts"},
		{config: `{"files": ["a.ts"], "exclude": ["a.ts"]}`, in: "app/a.ts", out: "app/b.ts"},
		{config: `{"include": ["src", "../lib/*.ts"]}`, in: "app/src/x/a.ts lib/a.ts", out: "app/src2/a.ts lib/x/a.ts"},
		{config: `{"include": [".storybook/**/*", "[id]/?.ts"]}`, in: "app/.storybook/a.ts app/[id]/a.ts", out: "app/i/a.ts app/[id]/ab.ts"},
		{config: `{"exclude": ["**/*.test.ts", "**/gen"]}`, in: "app/general/a.ts", out: "app/a.test.ts app/x/gen/y/a.ts"},
		{config: `{"extends": "../base"}`, base: `{"include": ["lib", "${configDir}/src"]}`, in: "lib/a.ts app/src/a.ts", out: "app/lib/a.ts"},
		{config: `{"extends": "../base", "include": ["."]}`, base: `{"include": ["lib"]}`, in: "app/a.ts", out: "lib/a.ts"},
	} {
		dir := write(t, "app/tsconfig.json", c.config, "base.json", c.base)
		config := Read(filepath.Join(dir, "app", "tsconfig.json"))
		for want, files := range map[bool]string{true: c.in, false: c.out} {
			for file := range strings.FieldsSeq(files) {
				if config.Includes(filepath.Join(dir, file)) != want {
					t.Errorf("%s includes %s: want %v", c.config, file, want)
				}
			}
		}
	}
}

func TestPlugAndPlayEndsAtAnotherInstallation(t *testing.T) {
	dir := write(t, ".pnp.cjs", "", "yarn.lock", "", "own/package-lock.json", "")
	for folder, want := range map[string]string{"packages/a": filepath.Join(dir, ".pnp.cjs"), "own/src": ""} {
		if got := PlugAndPlay(filepath.Join(dir, folder)); got != want {
			t.Errorf("%s: got %q, want %q", folder, got, want)
		}
	}
}
