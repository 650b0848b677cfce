package main

import (
	"debug/elf"
	"runtime/debug"
	"strings"
	"testing"
)

func TestCheckSettings(t *testing.T) {
	for text, want := range map[string]string{
		"CGO_ENABLED=1 GOOS=linux GOARCH=arm64":  "",
		"CGO_ENABLED=0 GOOS=linux GOARCH=arm64":  "without cgo",
		"GOOS=linux GOARCH=arm64":                "without cgo",
		"CGO_ENABLED=1 GOOS=darwin GOARCH=arm64": "not built for linux/arm64",
		"CGO_ENABLED=1 GOOS=linux GOARCH=amd64":  "not built for linux/arm64",
	} {
		var settings []debug.BuildSetting
		for field := range strings.FieldsSeq(text) {
			key, value, _ := strings.Cut(field, "=")
			settings = append(settings, debug.BuildSetting{Key: key, Value: value})
		}
		err := checkSettings(settings, target{os: "linux", arch: "arm64"})
		switch {
		case want == "" && err != nil:
			t.Errorf("%s: %v", text, err)
		case want != "" && (err == nil || !strings.Contains(err.Error(), want)):
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestCheckStatic(t *testing.T) {
	code := &elf.Prog{ProgHeader: elf.ProgHeader{Type: elf.PT_LOAD}}
	loader := &elf.Prog{ProgHeader: elf.ProgHeader{Type: elf.PT_INTERP}}
	must(t, checkStatic([]*elf.Prog{code}))
	if checkStatic([]*elf.Prog{code, loader}) == nil {
		t.Error("a binary with a dynamic loader passes as static")
	}
}
