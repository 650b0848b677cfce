package format

// Changes is the review of a change.
type Changes struct{}

func (c *Changes) clone() *Changes { return c }

func layoutChanges(a *Answer, o Options) *document { return &document{} }
