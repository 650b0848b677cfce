package lsptest

import (
	"flag"
	"strings"
	"testing"
)

// SkipExamplesIfShort leaves the named examples out of a run with -short. It is
// for those that need a real server, since an example cannot skip itself. Call
// it from TestMain, before m.Run.
func SkipExamplesIfShort(names ...string) {
	if !flag.Parsed() {
		flag.Parse()
	}
	if !testing.Short() {
		return
	}
	skip := flag.Lookup("test.skip").Value
	pattern := "^(" + strings.Join(names, "|") + ")$"
	if given := skip.String(); given != "" {
		pattern = given + "|" + pattern
	}
	_ = skip.Set(pattern) // a string flag takes any value
}
