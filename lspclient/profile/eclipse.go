package profile

import (
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/scanner"
)

// This file describes Java sources to jdtls without any build tool, as Eclipse projects.

// launchOnSources runs no code of the project. Its only libraries are the jars in a lib folder.
func launchOnSources(l *Launch, p Project) error {
	sources := slices.DeleteFunc(p.filesEnding(".java"), func(file string) bool { return path.Base(file) == "module-info.java" })
	if err := launchOnCopy(l, p, sources, false); err != nil {
		return err
	}
	roots, groups := p.javaSourceRoots(sources)
	l.Outgrown = func(file string) bool {
		rel := p.show(file)
		return path.Ext(rel) == ".java" && exists(file) && !slices.Contains(roots, p.javaSourceRoot(rel))
	}
	jars := slices.DeleteFunc(p.filesEnding(".jar"), func(file string) bool {
		return !strings.Contains("/"+file, "/lib/") && !strings.Contains("/"+file, "/libs/")
	})
	l.Findings = append(slices.Clip(l.Findings), fmt.Sprintf("%d source folders and %d jars, with no build tool", len(roots), len(jars)))
	for i, group := range groups {
		entries := sourceEntries(group, roots)
		for other := range groups {
			if other != i {
				entries = append(entries, classpathEntry{Kind: "src", Path: fmt.Sprint("/sources", other)})
			}
		}
		for _, jar := range jars {
			entries = append(entries, classpathEntry{Kind: "lib", Path: filepath.ToSlash(p.abs(jar))})
		}
		if err := writeEclipseProject(filepath.Join(l.Folder, group.folder), fmt.Sprint("sources", i), entries); err != nil {
			return err
		}
	}
	return nil
}

// rootGroup is the source folders of one Eclipse project.
type rootGroup struct {
	folder string
	roots  []string
}

// javaSourceRoots puts all source folders in one project. Where two have a class of one
// name, each gets a project with the folders near it, in which its own class wins.
func (p Project) javaSourceRoots(sources []string) (roots []string, groups []rootGroup) {
	rootsOfClass, rivals := map[string][]string{}, map[[2]string]bool{}
	for _, file := range sources {
		root := p.javaSourceRoot(file)
		roots = append(roots, root)
		if class := strings.TrimPrefix(file, root+"/"); path.Base(file) != "package-info.java" {
			for _, other := range rootsOfClass[class] {
				rivals[[2]string{root, other}] = true
			}
			rootsOfClass[class] = append(rootsOfClass[class], root)
		}
	}
	roots = unique(roots)
	return roots, groupRoots(roots, slices.Collect(maps.Keys(rivals)))
}

// groupRoots makes a project of the largest folder around each rival that holds no pair of them.
func groupRoots(roots []string, rivals [][2]string) []rootGroup {
	holdsPair := func(folder string) bool {
		return slices.ContainsFunc(rivals, func(pair [2]string) bool { return isWithin(folder, pair[0]) && isWithin(folder, pair[1]) })
	}
	groups := []rootGroup{{folder: "."}}
	for _, root := range roots {
		folder := root
		for folder != "." && !holdsPair(path.Dir(folder)) {
			folder = path.Dir(folder)
		}
		if !slices.ContainsFunc(rivals, func(pair [2]string) bool { return isWithin(folder, pair[0]) || isWithin(folder, pair[1]) }) {
			folder = "."
		}
		i := slices.IndexFunc(groups, func(g rootGroup) bool { return g.folder == folder })
		if i < 0 {
			i, groups = len(groups), append(groups, rootGroup{folder: folder})
		}
		groups[i].roots = append(groups[i].roots, root)
	}
	return groups
}

// javaSourceRoot returns the folder at which a file's package begins.
func (p Project) javaSourceRoot(file string) string {
	folder := path.Dir(file)
	if root, fits := strings.CutSuffix("./"+folder, "/"+javaPackage(readSmall(p.abs(file)))); fits {
		return path.Clean(root)
	}
	return folder
}

// javaPackage returns the package of a source file, with slashes, or "".
func javaPackage(src string) string {
	var tokens scanner.Scanner
	tokens.Init(strings.NewReader(src))
	tokens.Error = func(*scanner.Scanner, string) {} // The server reports what is wrong with the file.
	for tokens.Scan() != scanner.EOF && tokens.TokenText() != "package" {
		if tokens.TokenText() == "import" || tokens.TokenText() == "class" {
			return ""
		}
	}
	var names []string
	for kind := tokens.Scan(); kind == scanner.Ident || kind == '.'; kind = tokens.Scan() {
		if kind == scanner.Ident {
			names = append(names, tokens.TokenText())
		}
	}
	return strings.Join(names, "/")
}

type classpathEntry struct {
	Kind      string `xml:"kind,attr"`
	Path      string `xml:"path,attr"`
	Excluding string `xml:"excluding,attr,omitempty"`
}

// sourceEntries keeps each source folder out of any around it, as Eclipse demands.
func sourceEntries(group rootGroup, all []string) []classpathEntry {
	var entries []classpathEntry
	for _, root := range group.roots {
		excluded := []string{"module-info.java", outputFolder + "/"}
		for _, other := range all {
			if other != root && isWithin(root, other) {
				excluded = append(excluded, strings.TrimPrefix(other, root+"/")+"/")
			}
		}
		if root == group.folder {
			root = ""
		}
		entries = append(entries, classpathEntry{"src", strings.TrimPrefix(root, group.folder+"/"), strings.Join(excluded, "|")})
	}
	return entries
}

const outputFolder = ".classes"

func writeEclipseProject(dir, name string, entries []classpathEntry) error {
	type description struct {
		XMLName xml.Name `xml:"projectDescription"`
		Name    string   `xml:"name"`
		Nature  string   `xml:"natures>nature"`
	}
	type classpath struct {
		XMLName xml.Name         `xml:"classpath"`
		Entries []classpathEntry `xml:"classpathentry"`
	}
	entries = append(entries,
		classpathEntry{Kind: "con", Path: "org.eclipse.jdt.launching.JRE_CONTAINER"},
		classpathEntry{Kind: "output", Path: outputFolder},
	)
	files := map[string]any{
		".project":   description{Name: name, Nature: "org.eclipse.jdt.core.javanature"},
		".classpath": classpath{Entries: entries},
	}
	for file, content := range files {
		data, err := xml.Marshal(content)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, file), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}
