//go:build cgo

package treesitter

// A call between Go and C costs more than the parser spends on a node. With
// go-tree-sitter 0.25 alone, reading a node takes seven such calls and each
// allocation three, which was two thirds of the time. So this file walks the tree
// in C, and gives the library back its own allocator.
//
// The declarations are those of tree_sitter/api.h, which lies in another module
// where cgo cannot include it. TestNodeLayout checks that they still fit.

/*
#cgo CFLAGS: -Wall
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct { uint32_t context[4]; const void *id; const void *tree; } TSNode;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } TSTreeCursor;

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_has_error(TSNode);

typedef struct { uint32_t start, end, depth; uint16_t kind, field; bool has_error; } flat_node;

static void use_libc_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

// flatten lists each node before its children, and returns how many there are.
static uint32_t flatten(TSNode root, flat_node *out, uint32_t capacity) {
	TSTreeCursor cursor = ts_tree_cursor_new(root);
	uint32_t count = 0, depth = 0;
	while (count < capacity) {
		TSNode node = ts_tree_cursor_current_node(&cursor);
		out[count++] = (flat_node){
			ts_node_start_byte(node), ts_node_end_byte(node), depth,
			ts_node_symbol(node), ts_tree_cursor_current_field_id(&cursor), ts_node_has_error(node),
		};
		if (ts_tree_cursor_goto_first_child(&cursor)) {
			depth++;
			continue;
		}
		while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
			ts_tree_cursor_goto_parent(&cursor);
			depth--;
		}
		if (depth == 0) {
			break;
		}
	}
	ts_tree_cursor_delete(&cursor);
	return count;
}
*/
import "C"

import (
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// nodeSize is that of a node in C, which is all that a [sitter.Node] holds.
const nodeSize = C.sizeof_TSNode

func init() { C.use_libc_allocator() }

// copyTree brings a tree over from C.
func copyTree(root *sitter.Node, all *names) *Tree {
	flat := make([]C.flat_node, max(root.DescendantCount(), 1))
	flat = flat[:C.flatten(*(*C.TSNode)(unsafe.Pointer(root)), &flat[0], C.uint32_t(len(flat)))]

	nodes := make([]Node, len(flat))
	// path holds the latest node at each depth.
	var path []*Node
	var damaged []*Node
	for i, from := range flat {
		n := &nodes[i]
		*n = Node{Kind: "ERROR", Named: true, Field: all.fields[from.field], Span: source.Span{Start: int(from.start), End: int(from.end)}}
		if int(from.kind) < len(all.kinds) {
			n.Kind, n.Named = all.kinds[from.kind], all.named[from.kind]
		}
		depth := int(from.depth)
		if depth < len(path) {
			n.Parent, n.Previous = path[depth].Parent, path[depth]
			n.Previous.Next = n
		} else if depth > 0 {
			n.Parent = path[depth-1]
			n.Parent.First = n
		}
		path = append(path[:depth], n)
		if from.has_error {
			damaged = append(damaged, n)
		}
	}
	return &Tree{Root: &nodes[0], Errors: errorSpans(damaged)}
}

// errorSpans takes the nodes that hold an error, each before its children. It
// returns the outermost ERROR nodes, and the innermost of the others.
func errorSpans(damaged []*Node) []source.Span {
	var spans []source.Span
	inError := map[*Node]bool{}
	for i, n := range damaged {
		inError[n] = n.Kind == "ERROR" || inError[n.Parent]
		isInnermost := i+1 == len(damaged) || damaged[i+1].Parent != n
		if !inError[n.Parent] && (n.Kind == "ERROR" || isInnermost) {
			spans = append(spans, n.Span)
		}
	}
	return spans
}
