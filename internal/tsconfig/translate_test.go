package tsconfig

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

func TestTranslate(t *testing.T) {
	// Each case lists some options of the result, with DIR for the folder. None means no result.
	for name, c := range map[string]struct {
		major        int
		config, base string
		want         map[string]string
	}{
		"nothing to change": {major: 6, config: `{"compilerOptions": {"target": "es2022"}}`},
		"broken":            {major: 5, config: `{"compilerOptions": `},
		"defaults of 5": {major: 5, config: `{}`, want: map[string]string{
			"strict": "false", "types": `["*"]`, "module": `"commonjs"`, "moduleResolution": `"bundler"`,
			"resolvePackageJsonExports": "false", "lib": `["es5","dom","scripthost","webworker.importscripts"]`,
		}},
		"inherited options are no defaults": {
			major: 5, config: `{"extends": "../base", "compilerOptions": {"jsx": "react"}}`,
			base: `{"compilerOptions": {"strict": true, "types": [], "module": "NodeNext"}}`,
			want: map[string]string{"jsx": `"react"`, "strict": "", "types": "", "moduleResolution": "", "target": ""},
		},
		"es5 keeps its own lib": {
			major: 6, config: `{"compilerOptions": {"target": "ES5", "lib": ["esnext"], "moduleResolution": "Node"}}`,
			want: map[string]string{"target": `"es2015"`, "lib": `["esnext"]`, "moduleResolution": `"bundler"`, "strict": ""},
		},
		"baseUrl of a base": {
			major: 6, config: `{"extends": "../base", "compilerOptions": {"paths": {"@/*": ["lib/*", "${configDir}/own/*"]}}}`,
			base: `{"compilerOptions": {"baseUrl": "src"}}`,
			want: map[string]string{"baseUrl": "null", "paths": `{"*":["DIR/src/*"],"@/*":["DIR/src/lib/*","DIR/app/own/*"]}`},
		},
		"a catch-all of its own": {
			major: 6, config: `{"compilerOptions": {"baseUrl": ".", "paths": {"*": ["types/*"]}}}`,
			want: map[string]string{"paths": `{"*":["DIR/app/types/*"]}`},
		},
	} {
		dir := write(t, "app/tsconfig.json", c.config, "base.json", c.base)
		text := Read(filepath.Join(dir, "app", "tsconfig.json")).Translate(c.major)
		var got struct{ CompilerOptions map[string]json.RawMessage }
		if err := json.Unmarshal(text, &got); (err == nil) != (c.want != nil) {
			t.Errorf("%s: %q", name, text)
		}
		for option, want := range c.want {
			if value := strings.ReplaceAll(string(got.CompilerOptions[option]), filepath.ToSlash(dir), "DIR"); value != want {
				t.Errorf("%s: %s is %s, want %s", name, option, value, want)
			}
		}
	}
}

func TestTranslationKeepsTheListOfFiles(t *testing.T) {
	dir := write(t, "tsconfig.json", "\uFEFF{\"include\": [\"src\"], /* only */ \"references\": [{\"path\": \"lib\"}],}")
	text := string(Read(filepath.Join(dir, "tsconfig.json")).Translate(5))
	if !strings.Contains(text, `"include":["src"],"references":[{"path":"lib"}]`) {
		t.Error(text)
	}
}
