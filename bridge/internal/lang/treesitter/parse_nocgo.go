//go:build !cgo

package treesitter

// Available reports whether this build can parse.
const Available = false

// Grammar stands in for a grammar in a build without cgo.
type Grammar struct{}

// Parse returns [ErrUnavailable].
func (*Grammar) Parse([]byte) (*Tree, error) { return nil, ErrUnavailable }
