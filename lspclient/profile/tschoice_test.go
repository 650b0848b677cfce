//go:build unix

package profile

import (
	"fmt"
	"strings"
	"testing"
)

func TestTypeScriptChoiceAndItsReason(t *testing.T) {
	const baseURL = `{"compilerOptions": {"baseUrl": "."}}`
	asks := func(version string) string { return fmt.Sprintf(`{"devDependencies": {"typescript": %q}}`, version) }
	type files = map[string]string
	for _, c := range []struct {
		files          files
		installed      string
		javaScript     bool
		components     bool
		server, reason string
	}{
		{server: "native", reason: "no version of TypeScript is named or installed"},
		{installed: "5.4.5", server: "tsserver", reason: "TypeScript 5.4.5 is installed in node_modules/typescript"},
		{files: files{"package.json": asks("^5 || ^6")}, installed: "6.0.3", server: "native", reason: "6.0.3 is installed"},
		{files: files{"package.json": asks(">=4.8")}, server: "tsserver", reason: "package.json asks for TypeScript >=4.8"},
		{files: files{"package.json": asks("<6.0.0")}, server: "tsserver"},
		{files: files{"package.json": asks("<6.1")}, server: "native"},
		{files: files{"package.json": asks("github:user2/typescript")}, server: "native"},
		{files: files{"package.json": asks("catalog:"), "a/package.json": asks("5.9.3")}, server: "tsserver", reason: "a/package.json"},
		{files: files{"jsconfig.json": baseURL}, server: "tsserver", reason: "jsconfig.json sets baseUrl, which TypeScript 7 dropped"},
		{files: files{"a/tsconfig.json": `{"extends": "../base"}`, "base.json": baseURL}, server: "tsserver", reason: "base.json sets baseUrl"},
		{files: files{"package.json": asks("^6"), "tsconfig.app.json": baseURL}, server: "tsserver6"},
		{files: files{"package.json": asks("^6")}, javaScript: true, server: "tsserver6", reason: "CommonJS"},
		{files: files{"package.json": asks("^7"), "tsconfig.json": baseURL}, server: "native"},
		{files: files{"package.json": asks("^7"), "a/package.json": asks("^5"), "a/b/tsconfig.json": baseURL}, server: "tsserver6"},
		{files: files{"package.json": `{"type": "module"}`}, javaScript: true, server: "native"},
		{components: true, server: "tsserver", reason: "Vue or Svelte"},
		{files: files{"package.json": asks("^7")}, components: true, server: "tsserver6"},
	} {
		m := newMachine(t)
		m.project.MostlyJavaScript, m.project.HasComponents = c.javaScript, c.components
		for name, content := range c.files {
			m.write("project/"+name, content)
			if Named("native").IsMarker(name) {
				m.project.Markers = append(m.project.Markers, name)
			}
		}
		if c.installed != "" {
			m.write("project/node_modules/typescript/package.json", fmt.Sprintf(`{"version": %q}`, c.installed))
		}
		if got := chooseTypeScript(m.project); got.server != c.server || !strings.Contains(got.reason, c.reason) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestTSServerOnPathMustHaveTheMajorVersion(t *testing.T) {
	m := newMachine(t, "bin/node", "", "bin/typescript-language-server", "",
		"node_modules/typescript/package.json", `{"version": "6.0.2"}`, "node_modules/typescript/lib/tsserver.js", "")
	m.wantProgram("tsserver6", "bin/typescript-language-server")
	if _, err := Locate(t.Context(), Named("tsserver"), m.project, LocateOptions{NoInstall: true}); err == nil {
		t.Error("TypeScript 6 was taken for a project on 5")
	}
}

func TestTypeScriptNavigator(t *testing.T) {
	const five, bundled = `{"devDependencies": {"typescript": "^5"}}`, `{"compilerOptions": {"outFile": "all.js"}}`
	type files = map[string]string
	for _, c := range []struct {
		files               files
		javaScript          bool
		navigator, obstacle string
	}{
		{files: files{"package.json": five}, navigator: "native"},
		{files: files{"tsconfig.json": `{"compilerOptions": {"baseUrl": "."}}`}, navigator: "native"},
		{files: files{"package.json": `{"devDependencies": {"typescript": "^7"}}`}},
		{files: files{"package.json": five}, javaScript: true, obstacle: "it misreads CommonJS"},
		{files: files{"package.json": five, "a/tsconfig.json": bundled}, obstacle: "a/tsconfig.json sets outFile"},
		{files: files{"package.json": five, "tsconfig.build.json": bundled}, navigator: "native"},
		{files: files{"package.json": five, "tsconfig.json": `{"include": [] "files": []}`}, obstacle: "tsconfig.json is not valid JSON"},
		{files: files{"package.json": five, "tsconfig.json": `{"references": [{"path": "later.json"}]}`}, navigator: "native"},
		{
			files:    files{"package.json": five, "tsconfig.json": `{"compilerOptions": {"target": "es2020"}}`},
			obstacle: "tsconfig.json implies moduleResolution classic",
		},
		{
			files:    files{"package.json": five, "tsconfig.json": `{"compilerOptions": {"paths": {"@/*.impl": ["a/*"], "@/*": ["b/*"]}}}`},
			obstacle: "tsconfig.json has paths whose order matters",
		},
		{
			files:    files{"package.json": five, "tsconfig.json": `{"compilerOptions": {"baseUrl": ".", "paths": {"*.css": ["a"]}}}`},
			obstacle: "tsconfig.json has paths whose order matters",
		},
		{
			files:     files{"package.json": five, "tsconfig.json": `{"compilerOptions": {"baseUrl": ".", "paths": {"@": ["a"], "@*": ["a/*"], "*": ["b"]}}}`},
			navigator: "native",
		},
		{
			files:    files{"package.json": five, "tsconfig.json": `{"references": [{"path": "old.json"}]}`, "old.json": `{"compilerOptions": {"module": "AMD"}}`},
			obstacle: "old.json sets module amd",
		},
	} {
		m := newMachine(t)
		m.project.MostlyJavaScript = c.javaScript
		for name, content := range c.files {
			m.write("project/"+name, content)
			if Named("native").IsMarker(name) {
				m.project.Markers = append(m.project.Markers, name)
			}
		}
		navigator, obstacle := m.project.navigatorBeside(chooseTypeScript(m.project))
		if navigator != c.navigator || obstacle != c.obstacle {
			t.Errorf("%+v: got %q, %q", c, navigator, obstacle)
		}
	}
}
