//go:build !windows

package main

import "os"

// takesEscapes reports whether a file is a terminal that obeys escape sequences.
func takesEscapes(file *os.File) bool { return isTerminal(file) && os.Getenv("TERM") != "dumb" }
