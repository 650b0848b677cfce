package registry

import (
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
)

func TestIsSurelyUse(t *testing.T) {
	for file, tests := range map[string]map[string]bool{
		"a.go": {
			"x.name()": true, "name.Field": true,
			"func (x T) name()": false, "struct{ pkg.name }": false, "func f(name...int)": false, "interface{ name() }": false,
		},
		"a.py": {
			"x.name()": true, "y = name(1)": true, "name.x = 1": true, "from m import a, name": true,
			"def name():": false, "class \\\n name(Base):": false, "self.name = 1": false, "from m import a; name = 1": false,
		},
		"a.ts": {
			"x.name()":            true,
			"class A { name() }":  false,
			"namespace name.b {}": false,
			"exports.name = 1":    false,
		},
	} {
		for code, want := range tests {
			at := strings.LastIndex(code, "name")
			if got := For(file).(lang.UseSpotter).IsSurelyUse([]byte(code[:at]), []byte(code[at+len("name"):])); got != want {
				t.Errorf("%s in %s: got %v", code, file, got)
			}
		}
	}
}
