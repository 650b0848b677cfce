package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestSelectTargets(t *testing.T) {
	for names, want := range map[string]string{
		"":                     "[linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64]",
		"arm64":                "[linux/arm64 darwin/arm64 windows/arm64]",
		"darwin windows/amd64": "[darwin/amd64 darwin/arm64 windows/amd64]",
	} {
		if got, err := selectTargets(strings.Fields(names)); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q selects %v, %v", names, got, err)
		}
	}
}

func TestZigAndGoNameTheSamePlatform(t *testing.T) {
	processors := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}
	systems := map[string]string{"linux": "linux-musl", "darwin": "macos.12.0", "windows": "windows-gnu"}
	for _, target := range allTargets {
		if want := processors[target.arch] + "-" + systems[target.os]; target.triple != want {
			t.Errorf("%s has the triple %s, want %s", target, target.triple, want)
		}
	}
}
