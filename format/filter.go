package format

// Use says what a reference does with its symbol. It is "" for one that only reads it.
type Use string

// The uses.
const (
	UseWrite  Use = "write"
	UseCall   Use = "call"
	UseImport Use = "import"
)

// Filter is what a search for references was narrowed to.
type Filter struct{}

func (f *Filter) clone() *Filter { return f }
