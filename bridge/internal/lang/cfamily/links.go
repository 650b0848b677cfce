package cfamily

import (
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// A file's key is its name without folders, since only the build knows where an include looks.

// AlsoLinks is true of the files of flags, and of the pieces of code that are only included.
func (Language) AlsoLinks(file string) bool {
	return isFlags(file) || path.Ext(file) == ".inc" || path.Ext(file) == ".def"
}

func isFlags(file string) bool {
	return slices.Contains([]string{"compile_commands.json", "compile_flags.txt", ".clangd"}, path.Base(file))
}

// anyFile is needed by a file that includes what a macro names.
const anyFile = "*"

// Links implements [lang.Linker].
func (Language) Links(file string, src []byte) lang.Links {
	if isFlags(file) {
		return lang.Links{Global: true}
	}
	var links lang.Links
	for _, d := range lex(src).directives {
		switch {
		case !strings.HasPrefix(d.name, "include"):
		case d.tokens.at(0).is(`"`):
			links.Modules = append(links.Modules, keyOf(includedName(src, d)))
		default:
			links.Modules = append(links.Modules, anyFile)
		}
	}
	return links
}

func keyOf(included string) string { return path.Base(strings.ReplaceAll(included, `\`, "/")) }

// ImportLinks implements [lang.Linker].
func (Language) ImportLinks(_ string, _ []byte, imported source.Import) lang.Links {
	return lang.Links{Modules: []string{keyOf(imported.Module)}}
}

// Keys implements [lang.Linker].
func (Language) Keys(file string, links lang.Links, _ []lang.Route) lang.Keys {
	return lang.Keys{Offers: []string{"/" + file, path.Base(file), anyFile}, Needs: slices.Clone(links.Modules)}
}
