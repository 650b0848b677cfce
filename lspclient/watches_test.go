//go:build unix

package lspclient

import (
	"fmt"
	"slices"
	"testing"
)

func TestRegisteredWatches(t *testing.T) {
	const method = `"id": "1", "method": "workspace/didChangeWatchedFiles"`
	for _, test := range []struct {
		glob            string
		want            Watch
		matches, misses string
	}{
		{`"**/*.{mod,work}"`, Watch{"/r", "**/*.{mod,work}"}, "/r/go.mod", "/go.mod"},
		{`"/a/[x]/**/*"`, Watch{"/a/[x]", "**/*"}, "/a/[x]/b/c.ts", "/a/x/c.ts"},
		{`{"baseUri": "file:///a/%40b", "pattern": "*"}`, Watch{"/a/@b", "*"}, "/a/@b/c", "/a/@b/c/d"},
		{`{"baseUri": {"uri": "file:///a", "name": "a"}, "pattern": "[id].ts"}`, Watch{"/a/[id].ts", ""}, "/a/[id].ts", "/a/i.ts"},
	} {
		var c Client
		unusable := `{"globPattern": 7}, {"globPattern": {"baseUri": "zip:///a", "pattern": "*"}}`
		added := fmt.Appendf(nil, `{"registrations": [{%s, "registerOptions": {"watchers": [%s, {"globPattern": %s}]}}]}`, method, unusable, test.glob)
		if err := c.watches.update(added, "/r"); err != nil || !slices.Equal(c.Watches(), []Watch{test.want}) {
			t.Errorf("%s: got %v, %v", test.glob, c.Watches(), err)
		}
		if !test.want.Matches(test.matches) || test.want.Matches(test.misses) {
			t.Errorf("%v must match %s, and not %s", test.want, test.matches, test.misses)
		}
		removed := []byte(`{"unregisterations": [{` + method + `}]}`) // so the protocol spells it
		if err := c.watches.update(removed, "/r"); err != nil || len(c.Watches()) > 0 {
			t.Errorf("%s: after unregistering, got %v, %v", test.glob, c.Watches(), err)
		}
	}
}
