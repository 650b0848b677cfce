// Package results holds what a measurement found, and renders it as tables and a chart.
// It stores every sample, so that all figures can be recomputed from the JSON.
package results

import (
	"slices"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// Results is the content of a results file.
type Results struct {
	Tokenizer string    `json:"tokenizer"`
	Runs      []Run     `json:"runs"`
	Corpora   []Corpus  `json:"corpora"`
	Scaling   []Scaling `json:"scaling,omitempty"`
}

// A Run is one invocation of lspbench measure.
type Run struct {
	Started string `json:"started"` // identifies the run
	Machine string `json:"machine"`
}

// Corpus holds the arms' results for one set of questions.
type Corpus struct {
	corpus.Corpus
	Size corpus.Size `json:"size"`
	Seed uint64      `json:"seed"`
	N    int         `json:"n"`
	Arms []Arm       `json:"arms"`
}

// Arm holds one tool's results on one corpus.
type Arm struct {
	Name    string `json:"name"`
	Run     string `json:"run"`
	Version string `json:"version,omitempty"`
	NotRun  string `json:"not_run,omitempty"` // the reason
	// Notes say which steps failed or were cut short.
	Notes []string `json:"notes,omitempty"`

	IndexMS float64 `json:"index_ms,omitempty"` // the tool's own command before the first client
	WarmMS  float64 `json:"warm_ms,omitempty"`
	// Cold and NewClient are timed from launch. A cold sample includes indexing.
	Cold      []Sample `json:"cold,omitempty"`
	NewClient []Sample `json:"new_client,omitempty"`
	// ColdDefinitions and ColdOutlines are timed from launch too. They are taken of lspbridge alone.
	ColdDefinitions []Sample   `json:"cold_definitions,omitempty"`
	ColdOutlines    []Outline  `json:"cold_outlines,omitempty"`
	Questions       []Sample   `json:"questions,omitempty"`
	Edits           []Sample   `json:"edits,omitempty"`
	Memory          arm.Memory `json:"memory"`
}

// An Outline is the outline of one file, asked for with nothing running.
type Outline struct {
	Path string  `json:"path"`
	MS   float64 `json:"ms"`
	// SameAsWarm says that the warmed workspace gave the same text.
	SameAsWarm bool `json:"same_as_warm"`
}

// A Sample is one scored answer.
type Sample struct {
	oracle.Stratum
	Symbol   string  `json:"symbol"`
	MS       float64 `json:"ms"`
	RepeatMS float64 `json:"repeat_ms,omitempty"` // asking again at once
	Error    string  `json:"error,omitempty"`
	Stale    bool    `json:"stale,omitempty"`   // it missed the latest edit
	Partial  bool    `json:"partial,omitempty"` // it was incomplete, or left occurrences unchecked

	Lines  *Score `json:"lines,omitempty"` // nil when the tool gives only files
	Files  Score  `json:"files"`
	Source bool   `json:"source"`

	Calls  int `json:"calls"`
	Tokens int `json:"tokens"`
	// Bytes is the size of the responses.
	Bytes int `json:"bytes,omitempty"`
	// Reads and ReadTokens are the further cost of seeing each line, without Source.
	Reads      int `json:"reads,omitempty"`
	ReadTokens int `json:"read_tokens,omitempty"`
}

// Right reports whether the answer was exact, as finely as the tool allows it to be scored.
func (s Sample) Right() bool {
	score := s.Files
	if s.Lines != nil {
		score = *s.Lines
	}
	return s.Error == "" && score.Wrong+score.Missed == 0
}

// A Score counts an answer's places against the oracle's.
type Score struct {
	Found  int `json:"found"`
	Wrong  int `json:"wrong"`
	Missed int `json:"missed"`
	// WrongAt and MissedAt hold the first few, to start an investigation from.
	WrongAt  []oracle.Place `json:"wrong_at,omitempty"`
	MissedAt []oracle.Place `json:"missed_at,omitempty"`
}

// Scaling is lspbridge on a corpus and on a multiple of it.
type Scaling struct {
	Corpus string `json:"corpus"`
	Arm    string `json:"arm"`
	Run    string `json:"run"`
	NotRun string `json:"not_run,omitempty"`
	Small  Scale  `json:"small"`
	Large  Scale  `json:"large"`
}

// Scale is lspbridge's cost at one size. The searches match no code and so ask no
// language server: their time is the bridge's own.
type Scale struct {
	Times         int         `json:"times"`
	Size          corpus.Size `json:"size"`
	FirstSearchMS float64     `json:"first_search_ms"` // from launch
	SearchMS      []float64   `json:"search_ms"`
	ReferencesMS  float64     `json:"references_ms"` // the first, which starts the server
	RepeatMS      []float64   `json:"repeat_ms"`
	Memory        arm.Memory  `json:"memory"`
}

// Arm returns the results of an arm that ran, or nil.
func (c Corpus) Arm(name string) *Arm {
	i := slices.IndexFunc(c.Arms, func(a Arm) bool { return a.Name == name && a.NotRun == "" })
	if i < 0 {
		return nil
	}
	return &c.Arms[i]
}

// Merge adds later results to r. Arms that answered the same questions share a
// table, and a later result for an arm replaces the earlier one unless it did not run.
func (r *Results) Merge(later Results) {
	r.Tokenizer = later.Tokenizer
	for _, run := range later.Runs {
		r.Runs = put(r.Runs, run, func(old Run) bool { return old == run })
	}
	for _, s := range later.Scaling {
		r.Scaling = put(r.Scaling, s, func(old Scaling) bool { return old.Corpus == s.Corpus && old.Arm == s.Arm })
	}
	for _, c := range later.Corpora {
		i := slices.IndexFunc(r.Corpora, func(old Corpus) bool {
			return old.Name == c.Name && old.Version == c.Version && old.Size == c.Size && old.Seed == c.Seed && old.N == c.N
		})
		if i < 0 {
			r.Corpora = append(r.Corpora, c)
			continue
		}
		merged := &r.Corpora[i]
		for _, a := range c.Arms {
			if a.NotRun == "" || merged.Arm(a.Name) == nil {
				merged.Arms = put(merged.Arms, a, func(old Arm) bool { return old.Name == a.Name })
			}
		}
		slices.SortStableFunc(merged.Arms, func(a, b Arm) int {
			return slices.Index(arm.Names(), a.Name) - slices.Index(arm.Names(), b.Name)
		})
	}
}

func put[T any](list []T, item T, replaces func(T) bool) []T {
	if i := slices.IndexFunc(list, replaces); i >= 0 {
		list[i] = item
		return list
	}
	return append(list, item)
}
