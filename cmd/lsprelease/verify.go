package main

import (
	"debug/buildinfo"
	"debug/elf"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
)

// verify reads a binary, without running it, and fails if it is unfit for
// release. One built without cgo works but has no parsers, so nothing else
// would notice the mistake.
func verify(binary string, t target) error {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return err
	}
	if err := checkSettings(info.Settings, t); err != nil {
		return err
	}
	if t.os != "linux" {
		return nil
	}
	file, err := elf.Open(binary)
	if err != nil {
		return err
	}
	defer file.Close()
	return checkStatic(file.Progs)
}

func checkSettings(settings []debug.BuildSetting, t target) error {
	if !slices.Contains(settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "1"}) {
		return errors.New("the binary was built without cgo, so it has no parsers")
	}
	rightOS := slices.Contains(settings, debug.BuildSetting{Key: "GOOS", Value: t.os})
	rightArch := slices.Contains(settings, debug.BuildSetting{Key: "GOARCH", Value: t.arch})
	if !rightOS || !rightArch {
		return fmt.Errorf("the binary was not built for %s", t)
	}
	return nil
}

// checkStatic fails if a Linux binary names a dynamic loader.
func checkStatic(segments []*elf.Prog) error {
	for _, segment := range segments {
		if segment.Type == elf.PT_INTERP {
			return errors.New("the binary is linked dynamically, so it would not run on every distribution")
		}
	}
	return nil
}
