package lspclient_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/profile"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// This finds the references to a TypeScript function. The server is taken from
// PATH, or installed into the user's cache.
func Example() {
	const source = "function greet() {}\n\ngreet();\n"
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	root, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(root)
	doc := lspclient.Document{Path: filepath.Join(root, "main.ts"), Content: text.New([]byte(source))}
	check(os.WriteFile(doc.Path, doc.Content.Bytes(), 0o600))

	ctx := context.Background()
	server, project := profile.Named("native"), profile.Project{Root: root}
	exe, err := profile.Locate(ctx, server, project, profile.LocateOptions{})
	check(err)
	launch, err := server.Launch(exe, project)
	check(err)
	client, err := lspclient.Start(ctx, launch, lspclient.Options{})
	check(err)
	defer client.Close()

	check(client.Open(doc))
	locations, err := client.References(ctx, doc, strings.Index(source, "greet"))
	check(err)
	for _, location := range locations {
		line := doc.Content.OffsetLine(doc.Content.PositionOffset(location.Range.Start, client.Dialect()))
		fmt.Printf("%s:%d: %s\n", filepath.Base(location.Path), line, doc.Content.Line(line))
	}
	// Unordered output:
	// main.ts:1: function greet() {}
	// main.ts:3: greet();
}
