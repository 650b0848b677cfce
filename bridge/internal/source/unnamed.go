package source

// ComputedLookup is an expression such as getattr(a, name), dir(a) or a[name]().
type ComputedLookup struct {
	Span
	// OfModule means that it reaches the file's top-level symbols, and not an object's members.
	OfModule bool
	// Type is the name of the only type whose members it reaches, and those of its heirs.
	// It is "" if that is not known.
	Type string
}

// UnkeyedLiteral is a value such as Point{1, 2}.
type UnkeyedLiteral struct {
	// Type is "" where the literal leaves it out.
	Type   string
	Values int
}

// Merge is a call such as Object.assign(this, options).
type Merge struct {
	At int
	// Into is the name of the class.
	Into string
}
