package treesitter

// Innermost returns the smallest node around an offset, which is n if no child holds it.
func (n *Node) Innermost(offset int) *Node {
	for child := range n.Children() {
		if child.Contains(offset) {
			return child.Innermost(offset)
		}
	}
	return n
}

// Shift moves a node and all below it. That places the tree of a piece of a file in the whole.
func (n *Node) Shift(by int) {
	n.Start, n.End = n.Start+by, n.End+by
	for child := range n.Children() {
		child.Shift(by)
	}
}

// Last returns the last of [Node.Items], or nil.
func (n *Node) Last() *Node {
	var last *Node
	for child := range n.Children() {
		if child.isItem() {
			last = child
		}
	}
	return last
}
