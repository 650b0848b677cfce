package corpus

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
)

// This file fetches from crates.io, Debian and Maven Central, each through its own tool.

func (p pin) unpackCrate(ctx context.Context, downloads, dir string) error {
	manifest := fmt.Sprintf("[package]\nname = \"fetch\"\nversion = \"0.0.0\"\n[lib]\npath = \"lib.rs\"\n[dependencies]\n%s = \"=%s\"\n", p.pkg, p.Version)
	if err := os.WriteFile(filepath.Join(downloads, "Cargo.toml"), []byte(manifest), 0o600); err != nil {
		return err
	}
	if _, err := toolcache.Run(ctx, downloads, nil, "cargo", "vendor", "--quiet", "--respect-source-config"); err != nil {
		return err
	}
	return p.copyKept(os.DirFS(filepath.Join(downloads, "vendor", p.pkg)), dir)
}

// unpackDebianSource takes the archive that lies beside a binary package, since few machines list source packages.
func (p pin) unpackDebianSource(ctx context.Context, downloads, dir string) error {
	out, err := toolcache.Run(ctx, downloads, nil, "apt-get", "download", "--print-uris", p.pkg)
	if err != nil {
		return err
	}
	binary, _, _ := strings.Cut(strings.TrimPrefix(string(out), "'"), "'")
	archive := fmt.Sprintf("%s%s_%s.orig.tar.gz", binary[:strings.LastIndexByte(binary, '/')+1], p.Name, p.Version)
	return p.unpack(ctx, downloads, dir, "curl", "--fail", "--silent", "--show-error", "--location", "--remote-name", archive)
}

func (p pin) unpackSourcesJar(ctx context.Context, downloads, dir string) error {
	_, err := toolcache.Run(ctx, downloads, nil, "mvn", "--quiet", "--batch-mode", "dependency:copy",
		"-Dartifact="+p.pkg+":"+p.Version+":jar:sources", "-DoutputDirectory="+downloads)
	if err != nil {
		return err
	}
	jar, err := zip.OpenReader(filepath.Join(downloads, p.Name+"-"+p.Version+"-sources.jar"))
	if err != nil {
		return err
	}
	defer func() { _ = jar.Close() }()
	return p.copyKept(jar, filepath.Join(dir, "src", "main", "java"))
}

func (p pin) copyKept(from fs.FS, dir string) error {
	return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !p.keep(name) {
			return err
		}
		content, err := fs.ReadFile(from, name)
		if err != nil {
			return err
		}
		target := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o750); err != nil {
			return err
		}
		return os.WriteFile(target, content, 0o600)
	})
}
