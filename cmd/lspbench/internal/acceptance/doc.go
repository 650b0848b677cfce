// Package acceptance checks lspbridge on the pinned corpora, against the oracles,
// ripgrep and the languages' own compilers. Its tests take up to an hour,
// so they need the build tag "corpus".
package acceptance
