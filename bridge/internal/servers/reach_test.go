package servers

import "testing"

func TestClimbs(t *testing.T) {
	for _, test := range []struct {
		text    string
		folders int
		want    bool
	}{
		{`import "../lib"`, 1, true},
		{`import "../lib"`, 2, false},
		{`import "./../../lib"`, 2, true},
		{`import "../../../lib"`, 2, true},
		{`require('../..')`, 2, true},
		{`"dep": "file:../dep"`, 1, true},
		{`f(...args, "Loading...", '.../x')`, 1, false},
		{`cd .. && make ..`, 1, false},
	} {
		if got := climbs([]byte(test.text), test.folders); got != test.want {
			t.Errorf("%s, %d folders: got %v", test.text, test.folders, got)
		}
	}
}

func TestHasUnusualPath(t *testing.T) {
	for text, want := range map[string]bool{
		`{"$schema": "https://example.org/s", "include": ["src/**/*"]}`: false,
		`{"paths": {"lib": ["/srv/lib"]}}`:                              true,
		`{"paths": {"lib": ["C:/lib"]}}`:                                true,
		`{"extends": "..\\base.json"}`:                                  true,
	} {
		if got := hasUnusualPath([]byte(text)); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
