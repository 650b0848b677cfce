package bridge_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"
	"time"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

func Example() {
	root, err := os.MkdirTemp("", "example")
	if err == nil {
		err = os.CopyFS(root, fstest.MapFS{
			"go.mod":  {Data: []byte("module example\n")},
			"main.go": {Data: []byte("package main\n\n// greet is polite.\nfunc greet() {}\n\nfunc main() { greet() }\n")},
		})
	}
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(root)

	b, err := bridge.New(bridge.Options{Roots: []string{root}})
	if err != nil {
		log.Panic(err)
	}
	defer b.Close()
	// The first question may have to install gopls.
	answer, err := b.Ask(context.Background(), bridge.Request{Op: format.References, Symbol: "greet", Timeout: 10 * time.Minute})
	if err != nil {
		log.Panic(err)
	}
	fmt.Print(format.Text(answer, format.Options{}))
	// Output:
	// 3 occurrences: 1 declaration, 1 reference, 1 mention, complete
	// main.go:4: func greet() {} [declaration]
	// main.go:6: func main() { greet() } [in main]
	// mentions:
	// main.go:3: // greet is polite.
}
