package lspclient

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// This file translates between paths and the server's names for files. Those differ if the
// server works on a copy, and for a class in a jar, which is on no disk until it is saved here.

// classScheme begins jdtls's name for a compiled class.
const classScheme = "jdt://"

// savedClasses maps each way between a class's URI and the path of its text.
type savedClasses struct{ paths, uris sync.Map }

// uriOf returns the server's name for an absolute path.
func (c *Client) uriOf(path string) uri.URI {
	if class, isSaved := c.classes.uris.Load(path); isSaved {
		return class.(uri.URI)
	}
	return uri.File(c.launch.ServerPath(path))
}

func (c *Client) identifier(path string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: c.uriOf(path)}
}

// pathOf returns "" for what is no file.
func (c *Client) pathOf(ctx context.Context, name uri.URI) (string, error) {
	switch {
	case name.IsFile():
		return c.launch.ProjectPath(nativePaths.path(name)), nil
	case !strings.HasPrefix(string(name), classScheme) || c.launch.Libraries == "":
		return "", nil
	}
	if saved, isSaved := c.classes.paths.Load(name); isSaved {
		return saved.(string), nil
	}
	saved, err := c.saveClass(ctx, name)
	if err == nil {
		c.classes.uris.Store(saved, name)
		c.classes.paths.Store(name, saved)
	}
	return saved, err
}

// saveClass writes the source of a class, or its decompiled text, under a name that depends on the content.
func (c *Client) saveClass(ctx context.Context, name uri.URI) (string, error) {
	var content string
	if err := c.request(ctx, "java/classFileContents", object{"uri": name}, &content); err != nil {
		return "", err
	}
	// The URI goes on as "…/java.util/List.class?…".
	address, _, _ := strings.Cut(string(name), "?")
	folder, class := path.Base(path.Dir(address)), strings.TrimSuffix(path.Base(address), path.Ext(address))
	inCache := filepath.Join(fmt.Sprintf("%.4x", sha256.Sum256([]byte(content))), folder, class+".java")
	if !filepath.IsLocal(inCache) {
		return "", fmt.Errorf("%s is not the name of a class", address)
	}
	saved := filepath.Join(c.launch.Libraries, inCache)
	if _, err := os.Stat(saved); err == nil {
		return saved, nil
	}
	if err := os.MkdirAll(filepath.Dir(saved), 0o700); err != nil {
		return "", err
	}
	return saved, writeOnce(saved, content)
}

// writeOnce never replaces a file, which its readers would take for a change.
func writeOnce(name, content string) error {
	temporary, err := os.CreateTemp(filepath.Dir(name), ".partial")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.WriteString(content)
	if err := errors.Join(err, temporary.Close()); err != nil {
		return err
	}
	if err := os.Link(temporary.Name(), name); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// translated returns raw JSON with the URIs below one folder moved to another.
func translated(raw []byte, from, to string) []byte {
	if from == "" || to == "" {
		return raw
	}
	return bytes.ReplaceAll(raw, []byte(URI(from)+"/"), []byte(URI(to)+"/"))
}
