package oracle

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
)

// Kind is what a question asks for.
type Kind string

// The kinds of question.
const (
	Definition Kind = "definition" // a pinpoint lookup
	References Kind = "references" // an impact question
)

// A Stratum is a group of questions whose scores may be averaged together.
type Stratum struct {
	Kind Kind `json:"kind"`
	// Noisy says that at least half of the scored lines that hold the name, and
	// at least five, are unrelated. Otherwise the name is distinctive: it is
	// declared once, and at most a quarter of those lines are unrelated.
	Noisy bool `json:"noisy"`
}

// Strata lists every stratum.
func Strata() []Stratum {
	return []Stratum{{Definition, false}, {Definition, true}, {References, false}, {References, true}}
}

func (s Stratum) String() string {
	if s.Noisy {
		return string(s.Kind) + ", noisy"
	}
	return string(s.Kind) + ", distinctive"
}

// A Question is about one symbol, and carries its right answer.
type Question struct {
	Stratum
	Symbol Symbol `json:"symbol"`
	Truth  Truth  `json:"truth"`
	// CallableFrom is a file at whose top level the bare name means this
	// function, so that an edit can append a call. It is empty for other symbols.
	CallableFrom string `json:"callable_from,omitempty"`
}

// maxReferences keeps one enormous answer from dominating a stratum's averages.
const maxReferences = 200

// A Sampler draws questions, never using a name twice, so that no tool can
// answer one question from what it cached for another.
type Sampler struct {
	oracle *Oracle
	order  []int
	used   map[string]bool
}

// Sampler returns a sampler whose draws depend only on the corpus and the seed.
func (o *Oracle) Sampler(seed uint64) *Sampler {
	var order []int
	for id, s := range o.symbols {
		// Python calls its dunder methods without naming them.
		if s.Askable && len(s.Name) >= 3 && !strings.HasPrefix(s.Name, "__") && !strings.ContainsAny(s.Name, "$#") {
			order = append(order, id)
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(o.symbols[a].Compare(o.symbols[b].Place), cmp.Compare(o.symbols[a].Name, o.symbols[b].Name))
	})
	random := rand.New(rand.NewPCG(seed, 0))
	random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return &Sampler{oracle: o, order: order, used: map[string]bool{}}
}

// Stratified draws up to n questions from each stratum. They are interleaved,
// so that a tool that speeds up as it works favours no stratum.
func (s *Sampler) Stratified(n int) []Question {
	var questions []Question
	for range n {
		for _, stratum := range Strata() {
			if q, ok := s.Draw(stratum, func(Question) bool { return true }); ok {
				questions = append(questions, q)
			}
		}
	}
	return questions
}

// Draw returns the next question of a stratum that accept likes.
func (s *Sampler) Draw(stratum Stratum, accept func(Question) bool) (Question, bool) {
	for _, id := range s.order {
		if s.used[s.oracle.symbols[id].Name] {
			continue
		}
		if q, ok := s.oracle.question(id, stratum); ok && accept(q) {
			s.used[q.Symbol.Name] = true
			return q, true
		}
	}
	return Question{}, false
}

func (o *Oracle) question(id int, stratum Stratum) (Question, bool) {
	symbol := o.symbols[id].Symbol
	// A definition question gives no file, so the name alone must settle it.
	if stratum.Kind == Definition && (o.namesake[symbol.Qualified()] > 1 || symbol.Container == "" && o.declared[symbol.Name] > 1) {
		return Question{}, false
	}
	t := o.truth(id)
	if len(t.References) < 2 || len(t.References) > maxReferences {
		return Question{}, false
	}
	right, wrong := len(t.Declarations)+len(t.References), len(t.Unrelated)
	noisy := wrong >= max(5, right)
	distinctive := o.declared[symbol.Name] == 1 && 3*wrong <= right && len(t.Unsure) <= right
	if stratum.Noisy && !noisy || !stratum.Noisy && !distinctive {
		return Question{}, false
	}
	return Question{Stratum: stratum, Symbol: symbol, Truth: t, CallableFrom: o.callableFrom(id)}, true
}

// callableFrom prefers a file other than the declaring one, which tools tend to reread anyway.
func (o *Oracle) callableFrom(id int) string {
	symbol := o.symbols[id]
	if symbol.Kind != "function" {
		return ""
	}
	var files []string
	for _, u := range o.uses[id] {
		if u.Global && u.Name == symbol.Name && u.Path != symbol.Path {
			files = append(files, u.Path)
		}
	}
	if len(files) == 0 {
		return symbol.Path
	}
	return slices.Min(files)
}
