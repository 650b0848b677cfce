package servers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/lspclient"
)

// A workspace package, or one from "npm link", is a link in node_modules. Both TypeScript
// servers look for its files by the link's path, and know them afterwards by the real one.

// packageLink is a package whose files people edit or build. Both paths are absolute.
type packageLink struct{ link, target string }

// name returns what imports call the package.
func (l packageLink) name() string {
	link := filepath.ToSlash(l.link)
	return link[strings.LastIndex(link, "/node_modules/")+len("/node_modules/"):]
}

// packageLinks lists the links in some folders of packages, except those into a store.
func packageLinks(root string, folders []string) []packageLink {
	var links []packageLink
	for _, folder := range folders {
		if filepath.Base(folder) == "node_modules" {
			links = append(links, linksIn(filepath.Join(root, folder))...)
		}
	}
	return links
}

func linksIn(dir string) (links []packageLink) {
	entries, _ := os.ReadDir(dir) // The server cannot read it either.
	for _, e := range entries {
		name := filepath.Join(dir, e.Name())
		if e.IsDir() && strings.HasPrefix(e.Name(), "@") {
			links = append(links, linksIn(name)...)
		}
		if e.IsDir() || e.Type().IsRegular() {
			continue
		}
		target, err := filepath.EvalSymlinks(name)
		if err == nil && !isInStore(target) {
			links = append(links, packageLink{name, target})
		}
	}
	return links
}

// isInStore recognises where pnpm keeps an installed package, scoped or not.
func isInStore(dir string) bool {
	parent := filepath.Dir(dir)
	return filepath.Base(parent) == "node_modules" || filepath.Base(filepath.Dir(parent)) == "node_modules"
}

// withLinkedNames adds each file of a linked package that came or went, under the link's path too.
func withLinkedNames(changes []lspclient.Change, links []packageLink) []lspclient.Change {
	all := slices.Clone(changes)
	for _, change := range changes {
		for _, l := range links {
			if rest, ok := strings.CutPrefix(change.Path, l.target+string(filepath.Separator)); ok && change.Kind != lspclient.Modified {
				all = append(all, lspclient.Change{Path: filepath.Join(l.link, rest), Kind: change.Kind})
			}
		}
	}
	return all
}
