// Package registry picks the language of a file. A new language is added here,
// and nowhere else outside its own package.
package registry

import (
	"path"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/cfamily"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/golang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/java"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/python"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/rust"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/typescript"
)

var byEnding = func() map[string]lang.Language {
	table := map[string]lang.Language{}
	add := func(language lang.Language, endings ...string) {
		for _, ending := range endings {
			table[ending] = language
		}
	}
	for ending, language := range generic.Known() {
		add(language, ending)
	}
	add(golang.New(), golang.Endings...)
	add(python.New(), python.Endings...)
	add(rust.New(), rust.Endings...)
	add(cfamily.New(), cfamily.Endings...)
	add(java.New(), java.Endings...)
	add(typescript.New(), typescript.Endings...)
	add(typescript.New(), typescript.ComponentEndings()...)
	return table
}()

// For returns the language of a file, or nil if it is not source code.
func For(file string) lang.Language {
	if typescript.IsYarnFile(file) {
		return nil
	}
	return byEnding[path.Ext(file)]
}

// ForScript returns the language that the "#!" line of a file names, or nil.
func ForScript(line string) lang.Language {
	for _, language := range []lang.Language{For(".py"), For(".js")} {
		if script, ok := language.(lang.Script); ok && script.RunsWith(line) {
			return language
		}
	}
	return nil
}

// Configured returns the language for a file ending that a user's own server
// takes on under a new name for its language.
func Configured(ending, name string) lang.Language {
	known := For(ending)
	if lang.HasTemplate(known, ending) { // Its scripts' tokens would misread the markup.
		known = generic.Known()[ending]
	}
	if base, ok := known.(interface{ Renamed(string) generic.Language }); ok {
		return base.Renamed(name)
	}
	return generic.New(name, generic.Lexicon{}, lang.Traits{})
}

// Unparsed names the languages whose parsers this build lacks.
func Unparsed() []string {
	if treesitter.Available {
		return nil
	}
	return []string{"Python", "TypeScript", "JavaScript", "Rust", "C", "C++", "Java"}
}
