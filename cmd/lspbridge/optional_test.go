//go:build optional

package main

import (
	"fmt"
	"testing"
)

// These servers are never installed by lspbridge, so they must be on PATH.
var optionalLanguages = []language{
	{server: "python=ty", ending: ".py", base: languages[1].base, user: languages[1].user},
	{
		server: "c=clangd", ending: ".cc",
		base: "-- lib/lib.h --\ninline void Target() {}\n",
		user: func(string) string { return "#include \"../lib/lib.h\"\n\nstatic void use() {\nTarget();\n}\n" },
	},
	{
		// Each file of a user is a module of the crate only once lib.rs names it.
		server: "rust=rust-analyzer", ending: ".rs",
		base: "-- Cargo.toml --\n[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n-- lib.rs --\npub fn Target() {}\n" + rustModules(),
		user: func(string) string { return "\n\nfn call() {\ncrate::Target();\n}\n" },
	},
}

func rustModules() (declarations string) {
	for round := range rounds {
		declarations += fmt.Sprintf("#[path = \"app/use%d.rs\"] mod a%[1]d;\n#[path = \"pkg%[1]d/use.rs\"] mod b%[1]d;\n", round)
	}
	return declarations
}

func TestOptionalTranscripts(t *testing.T) { runTranscripts(t, "testdata/optional/*.txtar") }

func TestOptionalServersSeeEveryWrite(t *testing.T) {
	for _, l := range optionalLanguages {
		t.Run(l.server, func(t *testing.T) { seesEveryWrite(t, l) })
	}
}

func TestOptionalTyGivesPyrightsVerdicts(t *testing.T) { givesEachVerdict(t, optionalLanguages[0]) }
