// Package acceptance checks lspbridge on the pinned corpora, against the oracles,
// ripgrep and the languages' own compilers. Its tests take a quarter of an hour,
// so they need the build tag "corpus".
package acceptance
