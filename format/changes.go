package format

import "slices"

// Change says what happened to a file or a symbol.
type Change string

// The kinds of change.
const (
	Added   Change = "added"
	Removed Change = "removed"
	Changed Change = "changed"
	Moved   Change = "moved"
)

// Changes is the review of a change.
type Changes struct {
	// Base is the revision that was asked for, and Commit the one compared with.
	Base   string `json:"base"`
	Commit string `json:"commit"`
	// MergeBase means that Commit is where Base and HEAD parted.
	MergeBase bool         `json:"merge_base,omitempty"`
	Files     []FileChange `json:"files"`
	// Symbols leaves out a member that only came, went or moved with its owner or its file.
	Symbols []SymbolChange `json:"symbols"`
	// NewErrors also holds those whose Age is unknown.
	NewErrors []Hit `json:"new_errors"`
	// UncheckedDependents counts the files that depend on the change, but were not checked
	// for errors. None of them uses a removed symbol or one with a new signature.
	UncheckedDependents int `json:"unchecked_dependents"`
	// Leftovers still spell a removed name, which is their Target.
	Leftovers []Hit `json:"leftovers"`
	// Unused are the declarations and imports that the change left without a use. Each has a Reason.
	Unused []Hit `json:"unused"`
	Tests  Tests `json:"tests"`
}

// FileChange is one file that differs.
type FileChange struct {
	Path   string `json:"path"`
	Change Change `json:"change"`
	// From is the path that a moved file had.
	From string `json:"from,omitempty"`
}

// SymbolChange is one symbol that differs. The place of a removed one is where it was.
type SymbolChange struct {
	Symbol
	Change Change `json:"change"`
	// From is the file that a moved symbol was in.
	From string `json:"from,omitempty"`
	// CodeChanged is false of a symbol that was only added, removed or moved.
	CodeChanged      bool   `json:"code_changed"`
	SignatureChanged bool   `json:"signature_changed"`
	OldSignature     string `json:"old_signature,omitempty"`
	Signature        string `json:"signature,omitempty"`
	// Users are the uses that the change did not touch, and TouchedUsers counts the others.
	Users        []Hit `json:"users"`
	TouchedUsers int   `json:"touched_users"`
	// UsersSearched means that Users has them all.
	UsersSearched bool `json:"users_searched"`
}

// Tests are those that reach a change. Each command is a line for a POSIX shell at the root.
type Tests struct {
	// Total counts the tests in the languages of the change.
	Total int `json:"total"`
	// Chosen come nearest to the change first.
	Chosen []TestCase `json:"chosen"`
	// Commands run the chosen tests. WholeFiles means that they run others too, since naming each would take too long a line.
	Commands   []string `json:"commands"`
	WholeFiles bool     `json:"whole_files,omitempty"`
	// FirstCommands run only the nearest few, if many are chosen.
	FirstCommands []string `json:"first_commands,omitempty"`
	// Sure means that Unsure is empty. Otherwise AllCommands run every test.
	Sure        bool     `json:"sure"`
	Unsure      []Doubt  `json:"unsure"`
	AllCommands []string `json:"all_commands,omitempty"`
}

// TestCase is one test. Its Name is "" if it is a whole file.
type TestCase struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
	// Distance grows with the steps from the change, and with how uncertain they are.
	Distance int `json:"distance"`
}

// Doubt is a reason why a test that was not chosen may reach the change.
type Doubt struct {
	Reason string `json:"reason"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
}

// places returns all that a reader should look at.
func (c *Changes) places() []Hit {
	hits := slices.Concat(c.NewErrors, c.Leftovers)
	for _, s := range c.Symbols {
		hits = append(hits, s.Users...)
	}
	return append(hits, c.Unused...)
}

func (c *Changes) clone() *Changes {
	if c == nil {
		return nil
	}
	clone := *c
	clone.Files = slices.Clone(c.Files)
	clone.Symbols = cloneEach(c.Symbols, func(s SymbolChange) SymbolChange {
		s.Users = cloneEach(s.Users, Hit.clone)
		return s
	})
	clone.NewErrors = cloneEach(c.NewErrors, Hit.clone)
	clone.Leftovers = cloneEach(c.Leftovers, Hit.clone)
	clone.Unused = cloneEach(c.Unused, Hit.clone)
	clone.Tests.Chosen = slices.Clone(c.Tests.Chosen)
	clone.Tests.Commands = slices.Clone(c.Tests.Commands)
	clone.Tests.FirstCommands = slices.Clone(c.Tests.FirstCommands)
	clone.Tests.Unsure = slices.Clone(c.Tests.Unsure)
	clone.Tests.AllCommands = slices.Clone(c.Tests.AllCommands)
	return &clone
}
