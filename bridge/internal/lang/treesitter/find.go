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
