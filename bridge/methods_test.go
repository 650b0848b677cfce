package bridge_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

type params interface{ Request() bridge.Request }

func TestParamsBecomeRequests(t *testing.T) {
	var progress string
	common := bridge.CommonParams{
		Timeout:  time.Minute,
		Roots:    []string{"granted"},
		Progress: func(message string) { progress = message },
	}
	for _, c := range []struct {
		params params
		// want leaves out the common fields.
		want bridge.Request
	}{
		{
			bridge.ReferencesParams{Symbol: "s", Path: "p", Only: "writes", In: "src", Context: 2, JudgeTime: -1, CommonParams: common},
			bridge.Request{Op: format.References, Symbol: "s", Path: "p", Only: "writes", In: "src", Context: 2, JudgeTime: -1},
		},
		{
			bridge.DefinitionParams{Symbol: "s", Path: "p", CommonParams: common},
			bridge.Request{Op: format.Definition, Symbol: "s", Path: "p"},
		},
		{
			bridge.ImplementationsParams{Symbol: "s", Path: "p", Context: 2, Direction: bridge.DirectionUp, CommonParams: common},
			bridge.Request{Op: format.Implementations, Symbol: "s", Path: "p", Context: 2, Direction: "up"},
		},
		{
			bridge.CallsParams{Symbol: "s", Path: "p", Context: 2, JudgeTime: -1, Direction: bridge.DirectionCallees, Depth: 3, CommonParams: common},
			bridge.Request{Op: format.Calls, Symbol: "s", Path: "p", Context: 2, JudgeTime: -1, Direction: "callees", Depth: 3},
		},
		{
			bridge.SearchParams{Pattern: "x+", Path: "p", Literal: true, IgnoreCase: true, Context: 2, CommonParams: common},
			bridge.Request{Op: format.Search, Pattern: "x+", Path: "p", Literal: true, IgnoreCase: true, Context: 2},
		},
		{
			bridge.OutlineParams{Path: "p", Unused: true, CommonParams: common},
			bridge.Request{Op: format.Outline, Path: "p", Unused: true},
		},
		{
			bridge.ReadParams{Path: "p:1-2", CommonParams: common},
			bridge.Request{Op: format.Read, Path: "p:1-2"},
		},
		{
			bridge.DiagnosticsParams{Path: "p", Context: 2, CommonParams: common},
			bridge.Request{Op: format.Diagnostics, Path: "p", Context: 2},
		},
		{
			bridge.RenameParams{Symbol: "s", Path: "p", NewName: "n", Mentions: bridge.MentionsAll, Also: []string{"a:1"}, Force: true, DryRun: true, CommonParams: common},
			bridge.Request{Op: format.Rename, Symbol: "s", Path: "p", NewName: "n", Mentions: "all", Also: []string{"a:1"}, Force: true, DryRun: true},
		},
		{
			bridge.EditSymbolParams{Symbol: "s", Path: "p", Action: bridge.ActionInsertAfter, Text: "t", Force: true, DryRun: true, CommonParams: common},
			bridge.Request{Op: format.EditSymbol, Symbol: "s", Path: "p", Action: "insert_after", Text: "t", Force: true, DryRun: true},
		},
		{
			bridge.MoveParams{Source: "s", Destination: "d", Path: "p", Force: true, DryRun: true, CommonParams: common},
			bridge.Request{Op: format.Move, Source: "s", Destination: "d", Path: "p", Force: true, DryRun: true},
		},
		{
			bridge.ChangesParams{Base: "b", Path: "p", CommonParams: common},
			bridge.Request{Op: format.ReviewChanges, Base: "b", Path: "p"},
		},
		{
			bridge.UndoParams{Path: "p", DryRun: true, CommonParams: common},
			bridge.Request{Op: format.Undo, Path: "p", DryRun: true},
		},
	} {
		t.Run(string(c.want.Op), func(t *testing.T) {
			for field, value := range reflect.ValueOf(c.params).Fields() {
				if value.IsZero() {
					t.Errorf("set %s in this case, so that it is checked", field.Name)
				}
			}

			got := c.params.Request()
			if got.Progress == nil {
				t.Fatal("Progress was dropped")
			}
			got.Progress(t.Name())
			if progress != t.Name() {
				t.Error("Progress is another function")
			}

			got.Progress = nil // functions cannot be compared
			c.want.Timeout = common.Timeout
			c.want.Roots = common.Roots
			if !reflect.DeepEqual(got, c.want) {
				t.Errorf("got  %+v\nwant %+v", got, c.want)
			}
		})
	}
}

// open returns a bridge for a new folder that holds one file, and the file's path.
func open(t *testing.T, name, content string) (*bridge.Bridge, string) {
	t.Helper()
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{name: {Data: []byte(content)}}); err != nil {
		t.Fatal(err)
	}
	b, err := bridge.New(bridge.Options{Roots: []string{root}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.Close() })
	return b, filepath.Join(root, name)
}

// wantText returns a check that an answer is complete and its text holds a part.
func wantText(t *testing.T, part string) func(*format.Answer, error) {
	return func(answer *format.Answer, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		text := format.Text(answer, format.Options{})
		if !answer.Complete || !strings.Contains(text, part) {
			t.Errorf("want a complete answer with %q, got:\n%s", part, text)
		}
	}
}

func TestMethodsThatNeedNoServer(t *testing.T) {
	b, _ := open(t, "notes.txt", "a+b\nA+B\naab\n")
	ctx := t.Context()

	wantText(t, "2: A+B")(b.Read(ctx, bridge.ReadParams{Path: "notes.txt:2-2"}))
	wantText(t, "notes.txt:3: aab")(b.Search(ctx, bridge.SearchParams{Pattern: "a+b"}))
	wantText(t, "1 match")(b.Search(ctx, bridge.SearchParams{Pattern: "a+b", Literal: true}))
	wantText(t, "notes.txt:2: A+B")(b.Search(ctx, bridge.SearchParams{Pattern: "a+b", Literal: true, IgnoreCase: true}))

	if _, err := b.Read(ctx, bridge.ReadParams{Path: "absent.txt"}); !errors.Is(err, bridge.ErrMiss) {
		t.Errorf("a missing file gave %v, want ErrMiss", err)
	}
	_, err := b.Calls(ctx, bridge.CallsParams{Symbol: "f", Direction: "sideways"})
	if err == nil || !strings.Contains(err.Error(), "callers, callees") {
		t.Errorf("an unknown direction gave %v, want the choices", err)
	}
}

const shapes = `export interface Shape {
  area(): number;
}
export class Square implements Shape {
  area() { return side() * side(); }
}
// Every square has this side.
function side() { return 2; }
export function unused() {}
export const wrong: number = "text";
`

// This uses every method and every constant at least once.
func TestMethodsWithARealServer(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a language server")
	}
	b, file := open(t, "shapes.ts", shapes)
	ctx := t.Context()
	allowInstall := bridge.CommonParams{Timeout: 10 * time.Minute}

	wantText(t, "2 references")(b.References(ctx, bridge.ReferencesParams{Symbol: "side", CommonParams: allowInstall}))
	wantText(t, "function side() { return 2; }")(b.Definition(ctx, bridge.DefinitionParams{Symbol: "side"}))
	wantText(t, "4-6 export class Square")(b.Outline(ctx, bridge.OutlineParams{Path: "shapes.ts"}))
	wantText(t, "shapes.ts:10:14: error")(b.Diagnostics(ctx, bridge.DiagnosticsParams{Path: "shapes.ts"}))

	wantText(t, "shapes.ts:4:")(b.Implementations(ctx, bridge.ImplementationsParams{Symbol: "Shape", Direction: bridge.DirectionDown}))
	wantText(t, "shapes.ts:1:")(b.Implementations(ctx, bridge.ImplementationsParams{Symbol: "Square", Direction: bridge.DirectionUp}))
	wantText(t, "Square.area")(b.Calls(ctx, bridge.CallsParams{Symbol: "side", Direction: bridge.DirectionCallers}))
	wantText(t, "shapes.ts:8")(b.Calls(ctx, bridge.CallsParams{Symbol: "Square.area", Direction: bridge.DirectionCallees}))

	for mentions, want := range map[bridge.MentionPolicy]string{
		bridge.MentionsAuto: "\n+function edge()",
		bridge.MentionsAll:  "\n+// Every square has this edge.",
		bridge.MentionsNone: "\n // Every square has this side.",
	} {
		wantText(t, want)(b.Rename(ctx, bridge.RenameParams{Symbol: "side", NewName: "edge", Mentions: mentions, DryRun: true}))
	}
	for action, want := range map[bridge.EditAction]string{
		bridge.ActionReplace:      "\n-export function unused() {}\n+function added() {}\n",
		bridge.ActionInsertBefore: "\n+function added() {}\n+\n export function unused() {}\n",
		bridge.ActionInsertAfter:  "\n export function unused() {}\n+\n+function added() {}\n",
	} {
		wantText(t, want)(b.EditSymbol(ctx, bridge.EditSymbolParams{Symbol: "unused", Action: action, Text: "function added() {}", DryRun: true}))
	}

	// Of all these edits, only the last reaches the disk.
	wantText(t, "deleted")(b.EditSymbol(ctx, bridge.EditSymbolParams{Symbol: "unused", Action: bridge.ActionDelete}))
	got, err := os.ReadFile(file)
	if want := strings.Replace(shapes, "export function unused() {}\n", "", 1); err != nil || string(got) != want {
		t.Errorf("got %v and:\n%s", err, got)
	}

	wantText(t, "undid the last edit (deleted")(b.Undo(ctx, bridge.UndoParams{}))
	got, err = os.ReadFile(file)
	if err != nil || string(got) != shapes {
		t.Errorf("after the undo, got %v and:\n%s", err, got)
	}
}
