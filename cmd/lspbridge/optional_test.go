//go:build optional

package main

import "testing"

// lspbridge never installs ty, so it must be on PATH.
var ty = language{server: "python=ty", ending: ".py", base: languages[1].base, user: languages[1].user}

func TestOptionalTySeesEveryWrite(t *testing.T) { seesEveryWrite(t, ty) }

func TestOptionalTyGivesPyrightsVerdicts(t *testing.T) { givesEachVerdict(t, ty) }
