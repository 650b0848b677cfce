package bridge_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

// This follows the callers of a function up two levels.
func ExampleBridge_Calls() {
	const source = `function save() {}
function submit() { save(); }
export function onClick() { submit(); }
`
	root, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(root)
	if err := os.WriteFile(filepath.Join(root, "form.ts"), []byte(source), 0o600); err != nil {
		log.Panic(err)
	}

	b, err := bridge.New(bridge.Options{Roots: []string{root}})
	if err != nil {
		log.Panic(err)
	}
	defer b.Close()
	answer, err := b.Calls(context.Background(), bridge.CallsParams{
		Symbol:    "save",
		Direction: bridge.DirectionCallers,
		Depth:     2,
		// The first question may have to install the server.
		CommonParams: bridge.CommonParams{Timeout: 10 * time.Minute},
	})
	if err != nil {
		log.Panic(err)
	}
	for _, hit := range answer.Results[0].Hits {
		fmt.Printf("level %d: %s at %s:%d\n", hit.Depth, hit.Container, hit.Path, hit.Line)
	}
	// Output:
	// level 1: submit at form.ts:2
	// level 2: onClick at form.ts:3
}

// Any Service, such as the daemon's client, takes the same parameters through Ask.
func ExampleSearchParams_Request() {
	root, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(root)
	if err := os.WriteFile(filepath.Join(root, "notes.txt"), []byte("TODO: add a test\n"), 0o600); err != nil {
		log.Panic(err)
	}

	var service bridge.Service
	service, err = bridge.New(bridge.Options{Roots: []string{root}})
	if err != nil {
		log.Panic(err)
	}
	defer service.Close()
	params := bridge.SearchParams{Pattern: "todo", IgnoreCase: true}
	answer, err := service.Ask(context.Background(), params.Request())
	if err != nil {
		log.Panic(err)
	}
	fmt.Print(format.Vimgrep(answer))
	// Output:
	// notes.txt:1:1:TODO: add a test
}
