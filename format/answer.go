// Package format holds lspbridge's plain result types and renders them within a
// byte budget. It does no I/O, the same input gives the same output, and it says
// what it left out.
package format

import "encoding/json"

// Op names a kind of question. The values are the names of the commands.
type Op string

// The questions.
const (
	References      Op = "refs"
	Definition      Op = "def"
	Implementations Op = "impls"
	Calls           Op = "calls"
	Search          Op = "search"
	Outline         Op = "outline"
	Read            Op = "read"
	Diagnostics     Op = "diagnostics"
	Rename          Op = "rename"
	EditSymbol      Op = "edit"
	Move            Op = "move"
	ReviewChanges   Op = "changes"
	Undo            Op = "undo"
	RawRequest      Op = "lsp"
	// Recheck is the hook's question: which errors has an edit by another tool caused?
	Recheck Op = "hook"
)

// Verdict says what one hit is.
type Verdict string

// The verdicts of an occurrence of a name.
const (
	Declaration Verdict = "declaration"
	// Reference resolves to the symbol, perhaps through an import alias.
	Reference Verdict = "reference"
	// Related is an override, an overridden member, or a use of one.
	Related Verdict = "related"
	// Possible is code that no server could resolve.
	Possible Verdict = "possible"
	// Mention is in a comment, a string, or a file that is not code.
	Mention Verdict = "mention"
	// Other resolves to a different symbol of the same name.
	Other Verdict = "other"
	// Unchecked is possible or other; time ran out before telling which.
	Unchecked Verdict = "unchecked"
)

// The verdicts of hits that are not occurrences of a symbol's name.
const (
	Match   Verdict = "match"
	Error   Verdict = "error"
	Warning Verdict = "warning"
)

// Age says whether git's HEAD had an error too.
type Age string

// The ages of an error.
const (
	AgeNew Age = "new"
	AgeOld Age = "old"
	// AgeUnknown means that HEAD's version could not be checked. A note says why.
	AgeUnknown Age = "unknown"
)

// Answer is the whole reply to one question.
type Answer struct {
	Root string `json:"root"`
	// Complete is false when something that could change the answer was not
	// searched. Notes then say what and why.
	Complete bool     `json:"complete"`
	Notes    []string `json:"notes"`
	Results  []Result `json:"results"`

	Op Op `json:"op"`
	// Subject is the symbol, pattern or path asked about.
	Subject   string `json:"subject,omitempty"`
	Direction string `json:"direction,omitempty"`
	// Elsewhere means that Root is not the caller's own root.
	Elsewhere bool `json:"elsewhere,omitempty"`
	// HasWorktrees means that Root is one of several worktrees of its repository.
	HasWorktrees bool `json:"has_worktrees,omitempty"`
	// Ambiguous means that Results are candidates to choose from.
	Ambiguous bool `json:"ambiguous,omitempty"`
	// Importers means that the references are the imports of a file or folder.
	Importers bool `json:"importers,omitempty"`
	// Map means that the outline is of a large folder, and that Results begin with its main packages.
	Map bool `json:"map,omitempty"`
	// Members means that the outline is of a type.
	Members bool `json:"members,omitempty"`
	// Unused means that the outline lists only the symbols that nothing uses.
	Unused bool `json:"unused,omitempty"`
	// Filter says what was left out of the references, if only some were asked for.
	Filter *Filter `json:"filter,omitempty"`
	// Suggestions are near matches for a name that was not found.
	Suggestions []string `json:"suggestions,omitempty"`
	// Checked counts the files that a server checked for diagnostics.
	Checked int `json:"checked,omitempty"`
	// OldErrors counts the errors that git's HEAD had too, for diagnostics with no
	// path. Only those in changed files are among the hits.
	OldErrors int `json:"old_errors,omitempty"`

	Changes *Changes        `json:"changes,omitempty"`
	Edit    *Edit           `json:"edit,omitempty"`
	Raw     json.RawMessage `json:"raw,omitempty"`
}

// Result is the hits for one symbol.
type Result struct {
	Symbol Symbol `json:"symbol"`
	Hits   []Hit  `json:"hits"`
}

// Symbol is what a result is about. Path is "" for a name with no known declaration.
type Symbol struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"`
	// Overrides is the "path:line" of another result's symbol that this one overrides or
	// implements. A text answer shows the two as one.
	Overrides string `json:"overrides,omitempty"`
	// Signature is the declaration up to its body, in the outline of a type.
	Signature string `json:"signature,omitempty"`
}

// Hit is one place. Lines and columns start at 1, and columns count characters.
type Hit struct {
	// Path is relative to the root, or absolute for a dependency outside it.
	Path      string  `json:"path"`
	Line      int     `json:"line"`
	Column    int     `json:"column"`
	Verdict   Verdict `json:"verdict"`
	Container string  `json:"container"`
	// Text is the source line, clipped around the hit if it is very long. For a
	// definition it is the whole declaration.
	Text string `json:"text"`

	// Joined is Text with the rest of a signature, or of a call's arguments, that goes on
	// below the line. It is one line, and is clipped.
	Joined string `json:"joined,omitempty"`
	// Before and After are the context lines.
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
	// Note is why a hit is only possible, or a diagnostic's message.
	Note string `json:"note,omitempty"`
	// Age is set on the errors of diagnostics with no path.
	Age Age `json:"age,omitempty"`
	// Reason says why a hit is in an edit's review list, or why an unused symbol may have to stay.
	Reason string `json:"reason,omitempty"`
	// Target names the symbol that the hit declares or calls.
	Target string `json:"target,omitempty"`
	// TargetPath and TargetLine are where a callee, or the other symbol, is declared.
	TargetPath string `json:"target_path,omitempty"`
	TargetLine int    `json:"target_line,omitempty"`
	Kind       string `json:"kind,omitempty"`
	// Use is set, among references, on a hit that does more than read its symbol.
	Use Use `json:"use,omitempty"`
	// Usage is set in an outline of unused symbols.
	Usage Usage `json:"usage,omitempty"`
	// Type is that of a variable, a parameter, a field or an expression, or "unknown". In the
	// outline of a type, a member has one only if its signature does not show it.
	Type string `json:"type,omitempty"`
	// Origin is "inherited" or "promoted", for a member that a type has from its Container.
	Origin string `json:"origin,omitempty"`
	// StartLine and EndLine bound a declaration.
	StartLine int `json:"start_line,omitempty"`
	EndLine   int `json:"end_line,omitempty"`
	// Summary is the signature and members of a long definition, or the further
	// signatures of a member in the outline of a type.
	Summary []string `json:"summary,omitempty"`
	// Depth is the level in a call tree or an outline.
	Depth    int  `json:"depth,omitempty"`
	Abstract bool `json:"abstract,omitempty"`
	Cycle    bool `json:"cycle,omitempty"`
	Test     bool `json:"test,omitempty"`
	// Unlikely marks a mention or a possible use that probably means something else.
	Unlikely bool `json:"unlikely,omitempty"`
	// Importers counts the files that import a symbol, in the outline of a large folder.
	Importers int `json:"importers,omitempty"`
}

// Edit is the outcome of a rename, a symbol edit, a move or an undo. The answer's hits are
// what was left unchanged, or what stood in the way.
type Edit struct {
	Applied bool `json:"applied"`
	// Declined is the reason why nothing was changed.
	Declined string `json:"declined,omitempty"`
	// Summary says what was, or would be, done.
	Summary string        `json:"summary,omitempty"`
	Files   []ChangedFile `json:"files"`
	// Changed are the lines that a rename has changed, as they are now.
	Changed []Hit `json:"changed,omitempty"`
	// Diff is the unified diff of a dry run. DiffBytes repeats it when it is not
	// UTF-8, which JSON cannot carry.
	Diff      string `json:"diff,omitempty"`
	DiffBytes []byte `json:"diff_base64,omitempty"`
	NewErrors []Hit  `json:"new_errors"`
	// Review is what a person must look at: places that may depend on what changed,
	// in ways that no server checks. Each has a Reason.
	Review []Hit `json:"review"`
	// Verified means that servers checked every affected file after the edit.
	Verified bool `json:"verified"`
}

// ChangedFile is one file of an edit, with the numbers of its changed lines.
type ChangedFile struct {
	Path  string `json:"path"`
	Lines []int  `json:"lines"`
	// Removed and Added count lines as a diff does.
	Removed int `json:"removed"`
	Added   int `json:"added"`
	// From is the path that a moved file had.
	From    string `json:"from,omitempty"`
	Created bool   `json:"created,omitempty"`
	Deleted bool   `json:"deleted,omitempty"`
}

// ExitStatus follows grep: 0 found or done; 1 nothing found by a complete search,
// or an edit declined; 2 nothing found by an incomplete search.
func (a *Answer) ExitStatus() int {
	switch {
	case a.Edit != nil && a.Edit.Declined != "":
		return 1
	case a.Edit != nil, a.Changes != nil, a.Op == RawRequest, a.found(), a.Op == Diagnostics && a.Complete:
		return 0
	case a.Complete:
		return 1
	}
	return 2
}

func (a *Answer) found() bool {
	for _, r := range a.Results {
		if a.Op == Read || a.Op == Outline && a.Complete {
			return true
		}
		for _, h := range r.Hits {
			if h.Verdict != Mention && h.Verdict != Other && h.Verdict != Unchecked {
				return true
			}
		}
	}
	return false
}
