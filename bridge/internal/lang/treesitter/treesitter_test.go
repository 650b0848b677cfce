//go:build cgo

package treesitter

import (
	"bytes"
	"errors"
	"testing"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
)

var grammar = NewGrammar(python.Language())

// TestNodeLayout compares the walk in C with the library's own.
func TestNodeLayout(t *testing.T) {
	if size := unsafe.Sizeof(sitter.Node{}); size != nodeSize {
		t.Fatalf("a node has %d bytes in Go and %d in C", size, nodeSize)
	}
	src := bytes.Repeat([]byte("@d\ndef é(a, b=1):\n    return f'{a}' + (b  # c\n\n"), 200)
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(grammar.language); err != nil {
		t.Fatal(err)
	}
	theirs := parser.Parse(src, nil)
	defer theirs.Close()
	ours, err := grammar.Parse(src)
	if err != nil || len(ours.Errors) == 0 {
		t.Fatalf("%v, %v", ours, err)
	}
	var compare func(want *sitter.Node, got *Node)
	compare = func(want *sitter.Node, got *Node) {
		if got == nil || got.Kind != want.Kind() || got.Named != want.IsNamed() || got.Start != int(want.StartByte()) || got.End != int(want.EndByte()) {
			t.Fatalf("got %+v, want %s at %d", got, want.Kind(), want.StartByte())
		}
		child := got.First
		for i := range want.ChildCount() {
			compare(want.Child(i), child)
			if child.Parent != got || child.Next != nil && child.Next.Previous != child {
				t.Fatalf("%+v is badly linked", child)
			}
			child = child.Next
		}
		if child != nil {
			t.Fatalf("%+v is one child too many", child)
		}
	}
	compare(theirs.RootNode(), ours.Root)
}

func TestLimit(t *testing.T) {
	if _, err := grammar.Parse(make([]byte, MaxSize+1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	if tree, err := grammar.Parse(nil); err != nil || tree.Root.Kind != "module" {
		t.Errorf("an empty file: %v, %v", tree, err)
	}
}

func BenchmarkParse(b *testing.B) {
	src := bytes.Repeat([]byte("class A(B):\n    def f(self, a, b=1):\n        \"\"\"Add.\"\"\"\n        return self.g(a) + b\n"), 500)
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		if _, err := grammar.Parse(src); err != nil {
			b.Fatal(err)
		}
	}
}
