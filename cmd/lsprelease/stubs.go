package main

// A macOS program links against system libraries that only Apple's SDK
// describes. The linker needs no code from them, just a stub: a .tbd text file
// with the library's path and its symbols. Zig ships the stub of libSystem.
// This file writes the others from Go's standard library, which declares each
// symbol that it uses, and its library, in a go:cgo_import_dynamic comment.

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const libSystem = "/usr/lib/libSystem.B.dylib"

// The directive's fields are Go's name for a symbol, the library's name for it, and the library.
var dynamicImport = regexp.MustCompile(`(?m)^//go:cgo_import_dynamic[ \t]+\S+[ \t]+(\w+)[ \t]+"(/[^"]+)"`)

// writeStubs writes into dir a stub for each library that the Go files import from.
func writeStubs(dir string, goFiles []string) error {
	var sources []string
	for _, name := range goFiles {
		source, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		sources = append(sources, string(source))
	}
	for library, symbols := range importedSymbols(sources) {
		name := filepath.Join(dir, filepath.FromSlash(stubName(library)))
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			return err
		}
		if err := os.WriteFile(name, []byte(stubText(library, symbols)), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// importedSymbols maps each library that needs a stub to its sorted symbols.
func importedSymbols(sources []string) map[string][]string {
	imported := map[string][]string{}
	for _, source := range sources {
		for _, match := range dynamicImport.FindAllStringSubmatch(source, -1) {
			symbol, library := match[1], match[2]
			// The symbol "_" only asks for the library to be loaded.
			if symbol != "_" && library != libSystem {
				imported[library] = append(imported[library], symbol)
			}
		}
	}
	for library, symbols := range imported {
		slices.Sort(symbols)
		imported[library] = slices.Compact(symbols)
	}
	return imported
}

// stubName is where the linker looks for a library's stub: in
// Security.framework/Security.tbd for "-framework Security", and in
// libresolv.tbd for "-lresolv".
func stubName(library string) string {
	name, _, _ := strings.Cut(path.Base(library), ".")
	if strings.Contains(library, ".framework/") {
		return name + ".framework/" + name + ".tbd"
	}
	return name + ".tbd"
}

// On macOS a C name gains a leading underscore in object files.
const stubFormat = `--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '%s'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ _%s ]
...
`

func stubText(library string, symbols []string) string {
	return fmt.Sprintf(stubFormat, library, strings.Join(symbols, ", _"))
}
