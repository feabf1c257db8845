package tools

import (
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// tree is the XML of a provision, cut into the subtrees that a page takes whole.
type tree struct {
	node *law.Node
	// children is nil for a subtree that is not cut.
	children []tree
	// first and end number its uncut subtrees, in document order.
	first, end int
}

// newTree cuts a node, and numbers its parts from first.
func newTree(n *law.Node, first int) tree {
	t := tree{node: n, first: first, end: first}
	if mcp.Chars(n) <= maxLineChars || n.Tag != "" && len(n.Children) == 0 {
		t.end++
		return t
	}
	for _, c := range n.Children {
		parts := []*law.Node{c}
		if c.Tag == "" {
			parts = nil
			for _, piece := range mcp.Pieces(c.Data, maxLineChars/4) { // JSON may escape some characters
				parts = append(parts, &law.Node{Data: piece})
			}
		}
		for _, part := range parts {
			child := newTree(part, t.end)
			t.children, t.end = append(t.children, child), child.end
		}
	}
	t.end = max(t.end, first+1)
	return t
}

// page returns the node with only the parts of a page and the elements around them, or nil if it has none.
func (t tree) page(p mcp.Page) *law.Node {
	if t.end <= p.From || t.first >= p.To {
		return nil
	}
	if t.children == nil {
		return t.node
	}
	kept := *t.node
	kept.Children = nil
	for _, c := range t.children {
		if n := c.page(p); n != nil {
			kept.Children = append(kept.Children, n)
		}
	}
	return &kept
}
