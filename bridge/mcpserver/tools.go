package mcpserver

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

// parameter is one argument of a tool. Schemas are flat, with one type a field,
// because some hosts accept nothing else.
type parameter struct {
	name, kind, description string
	choices                 []string
	required                bool
	// unlisted is for an argument that only the hook adds.
	unlisted bool
}

type tool struct {
	name string
	op   format.Op
	// actionable leads with when to use the tool; terse only says what it does.
	actionable, terse string
	parameters        []parameter
	presets           string
}

var (
	symbol   = parameter{name: "symbol", kind: "string", description: "Name, Type.member or file:line", required: true}
	narrow   = parameter{name: "path", kind: "string", description: "File or folder that says which one"}
	around   = parameter{name: "context", kind: "integer"}
	offset   = parameter{name: "offset", kind: "integer"}
	checkAll = parameter{name: "check_all", kind: "boolean"}
	dryRun   = parameter{name: "dry_run", kind: "boolean"}
	force    = parameter{name: "force", kind: "boolean"}
)

const preferDefinition = " For a whole symbol, find_definition is shorter."

var tools = []tool{
	{
		name: "find_references", op: format.References, presets: "core navigate",
		actionable: "Use in place of grep for a symbol's name, not beside it. It runs the same whole-word search over every file (code, comments, strings, docs), " +
			"has the compiler sort each hit, and lists every use with its source line, so a second grep finds nothing new. " +
			"It says if anything is unsettled. Given a file, it lists its importers.",
		terse: "Find references to a symbol.",
		parameters: []parameter{
			symbol, narrow, {name: "only", kind: "string", choices: []string{"writes", "calls", "imports", "source", "tests"}},
			{name: "in", kind: "string", description: "Folder or glob"}, around, offset, checkAll,
		},
	},
	{
		name: "find_definition", op: format.Definition, presets: "core navigate",
		actionable: "Use instead of grep plus a file read when you know a name and want its code. " +
			"Returns the whole declaration with its docs, also from dependencies, and a value's type. Takes several names (a, b) or a wildcard (*Spec). " +
			"It has searched every file, so grep finds no other.",
		terse:      "Find the definition of a symbol.",
		parameters: []parameter{symbol, narrow, offset},
	},
	{
		name: "find_implementations", op: format.Implementations, presets: "navigate",
		actionable: "Use before changing an interface, base class or overridable method: lists all implementers, subclasses or overrides, " +
			"which grep cannot tell. direction=up lists its bases.",
		terse:      "Find implementations or bases of a symbol.",
		parameters: []parameter{symbol, narrow, {name: "direction", kind: "string", choices: []string{"down", "up"}}, offset},
	},
	{
		name: "trace_calls", op: format.Calls, presets: "navigate",
		actionable: "Use to judge the impact of a change or follow a flow: callers or callees as a tree to a depth (default 1), " +
			"with call lines, tests and affected files. It includes the text search, so grep finds no other caller.",
		terse: "List callers or callees of a symbol.",
		parameters: []parameter{
			symbol, narrow, {name: "direction", kind: "string", choices: []string{"callers", "callees"}}, {name: "depth", kind: "integer"}, offset, checkAll,
		},
	},
	{
		name: "search_code", op: format.Search, presets: "navigate text",
		actionable: "Use when you know some text but no symbol: a route, message or config key. " +
			"Regex search of all text files, as grep, with each hit's enclosing symbol.",
		terse: "Search files for a pattern.",
		parameters: []parameter{
			{name: "pattern", kind: "string", required: true}, {name: "path", kind: "string"},
			{name: "literal", kind: "boolean"}, {name: "ignore_case", kind: "boolean"}, around, offset,
		},
	},
	{
		name: "outline", op: format.Outline, presets: "navigate",
		actionable: "Use before reading an unfamiliar file or folder: its symbols with signatures and lines. Given a type, all its members. unused lists dead code.",
		terse:      "List the symbols of a file, folder or type.",
		parameters: []parameter{{name: "path", kind: "string", required: true}, {name: "unused", kind: "boolean"}, offset},
	},
	{
		name: "read_source", op: format.Read, presets: "navigate text",
		actionable: "Use to read numbered lines that another answer pointed to." + preferDefinition,
		terse:      "Read lines of a file.",
		parameters: []parameter{{name: "path", kind: "string", description: "file or file:FROM-TO", required: true}, offset},
	},
	{
		name: "get_diagnostics", op: format.Diagnostics,
		actionable: "Use after editing, before running tests: compile and type errors of a file or folder; by default, the new ones in changed files and all that depend on them.",
		terse:      "List errors and warnings.",
		parameters: []parameter{{name: "path", kind: "string"}, offset, {name: "since_head", kind: "boolean", unlisted: true}},
	},
	{
		name: "rename_symbol", op: format.Rename,
		actionable: "Use for any rename, instead of search and replace. One call changes all uses, overrides, and comments or strings that mean it, " +
			"all or nothing, type-checks, and lists what it changed and anything left. No search is needed before it, and no diff or grep after.",
		terse: "Rename a symbol.",
		parameters: []parameter{
			symbol, {name: "new_name", kind: "string", required: true}, narrow,
			{name: "mentions", kind: "string", choices: []string{"auto", "all", "none"}},
			{name: "also", kind: "string", description: "Review places to change too: file:line, ... or review"}, force, dryRun,
		},
	},
	{
		name: "edit_symbol", op: format.EditSymbol,
		actionable: "Use to replace or delete a whole declaration, or insert text beside it, without quoting the old code. " +
			"Indents the text and reports new errors. delete refuses while uses or places to review remain; force overrides the review.",
		terse: "Replace, delete or insert beside a symbol.",
		parameters: []parameter{
			symbol, {name: "action", kind: "string", choices: []string{"replace", "insert_before", "insert_after", "delete"}, required: true},
			{name: "text", kind: "string"}, narrow, force, dryRun,
		},
	},
	{
		name: "move_code", op: format.Move,
		actionable: "Use to move or rename a file or folder, or move top-level symbols to another file. Fixes all imports and reports new errors.",
		terse:      "Move a file, folder or symbol.",
		parameters: []parameter{
			{name: "source", kind: "string", required: true}, {name: "destination", kind: "string", required: true},
			{name: "path", kind: "string"}, force, dryRun,
		},
	},
	{
		name: "review_changes", op: format.ReviewChanges,
		actionable: "Use before you say done: changed symbols, their untouched users, new errors, leftovers, and the tests to run.",
		terse:      "Review the changes since a git revision.",
		parameters: []parameter{{name: "base", kind: "string"}, {name: "path", kind: "string"}, offset},
	},
	{
		name: "undo_edit", op: format.Undo,
		actionable: "Use when the last edit made with these tools was wrong: restores its files exactly, unless one has changed since. Repeat to go further back.",
		terse:      "Undo the last edit.",
		parameters: []parameter{{name: "path", kind: "string", description: "Only for another worktree: its folder"}, dryRun},
	},
}

func (t tool) edits() bool { return bridge.Request{Op: t.op}.Writes() }

func (t tool) in(preset string) bool {
	return preset == "all" || preset == t.name || slices.Contains(strings.Fields(t.presets), preset)
}

func selectTools(opts Options) ([]tool, error) {
	wanted := opts.Tools
	if len(wanted) == 0 {
		wanted = []string{"all"}
	}
	for _, name := range wanted {
		if !slices.ContainsFunc(tools, func(t tool) bool { return t.in(name) }) {
			known := []string{"core", "navigate", "text", "all"}
			for _, t := range tools {
				known = append(known, t.name)
			}
			return nil, fmt.Errorf("there is no tool or preset %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(tools), func(t tool) bool {
		return !slices.ContainsFunc(wanted, t.in) || opts.ReadOnly && t.edits()
	}), nil
}

// forArm drops what the locations arm does not have, and advice to use a tool that is off.
func (t tool) forArm(locations bool, selected []tool) tool {
	if locations || !slices.ContainsFunc(selected, func(t tool) bool { return t.op == format.Definition }) {
		t.actionable = strings.TrimSuffix(t.actionable, preferDefinition)
	}
	if locations && t.op != format.Search {
		t.parameters = slices.DeleteFunc(slices.Clone(t.parameters), func(p parameter) bool { return p.name == around.name })
		t.actionable = strings.NewReplacer(
			"with its source line", "with its location", "want its code", "want its place", "instead of grep plus a file read", "instead of grep",
			"the whole declaration with its docs", "the declaration's place and line range", "with call lines", "with call sites",
		).Replace(t.actionable)
	}
	return t
}

func (t tool) describe(terse bool) mcp.Tool {
	properties, required := map[string]any{}, []string{}
	for _, p := range t.parameters {
		if p.unlisted {
			continue
		}
		property := map[string]any{"type": p.kind}
		if p.description != "" {
			property["description"] = p.description
		}
		if p.choices != nil {
			property["enum"] = p.choices
		}
		if properties[p.name] = property; p.required {
			required = append(required, p.name)
		}
	}
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "required": required}) // plain data always encodes
	described := mcp.NewToolWithRawSchema(t.name, t.actionable, schema)
	if terse {
		described.Description = t.terse
	}
	described.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint: new(!t.edits()), DestructiveHint: new(t.edits()), IdempotentHint: new(!t.edits()), OpenWorldHint: new(false),
	}
	if t.in("core") {
		described.Meta = mcp.NewMetaFromMap(map[string]any{"anthropic/alwaysLoad": true})
	}
	return described
}

// instructions name only the tools that are on.
func instructions(selected []tool, terse bool) string {
	text := "Code navigation from language servers for Go, Python, TypeScript, JavaScript, Vue, Svelte, C, C++, Rust and Java."
	if terse {
		return text
	}
	uses := map[format.Op]string{
		format.References: "who uses it", format.Definition: "its code", format.Implementations: "subclasses and overrides",
		format.Calls: "callers and impact", format.Rename: "renaming it",
	}
	var advice []string
	for _, t := range selected {
		if use := uses[t.op]; use != "" {
			advice = append(advice, t.name+" for "+use)
		}
	}
	if advice != nil {
		text += " For a symbol's name, use these tools in place of grep, not beside it: " + strings.Join(advice, ", ") + ". " +
			"They run the same whole-word text search over every file (code, comments, strings, docs), then have the compiler sort each hit, " +
			"so a second grep for that name finds nothing new. A bare name is enough."
	}
	return text + " Answers reflect the disk at the moment of the call, and the first line says complete or INCOMPLETE." +
		" In another git worktree, pass a path inside it."
}
