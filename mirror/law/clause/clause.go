// Package clause reads a provision as its paragraphs, items and rows, and turns the citations in them
// into extents of the same law. Definitions and penalties both say where they apply in that way. It
// does no I/O.
package clause

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Clause is a paragraph, item, sub-item or table row, without those under it.
type Clause struct {
	Point
	Node      *law.Node
	Parent    *Clause // nil for the provision itself
	Sentences []*Sentence
	InTable   bool // or in an appendix, where numbers address nothing
}

// Sentence is one Sentence element.
type Sentence struct {
	Node   *law.Node
	Text   string
	Clause *Clause
	Column int // from 1 in an item with columns or in a row, else 0
	Order  int // its position in the provision
}

// Read returns the clauses of a law's ith provision in document order. The first is the provision
// itself. Words that an amendment quotes are left out, because they belong to another law.
func Read(i int, provision *law.Node) []*Clause {
	root := &Clause{Point: Point{Provision: i}, Node: provision, InTable: strings.Contains(provision.Tag, "Appdx")}
	r := reader{clauses: []*Clause{root}}
	r.children(provision, root, 0)
	return r.clauses
}

type reader struct {
	clauses   []*Clause
	sentences int
}

func (r *reader) children(n *law.Node, c *Clause, column int) {
	columns := 0
	for _, child := range n.Children {
		switch child.Tag {
		case "", "AmendProvision", "NewProvision", "SupplNote":
		case "Sentence", "EnactStatement":
			r.sentence(child, c, column)
		case "TableHeaderColumn":
			columns++
			r.sentence(child, c, columns)
		case "Column", "TableColumn":
			columns++
			if column > 0 { // columns inside a cell
				r.children(child, c, column)
			} else {
				r.children(child, c, columns)
			}
		case "Paragraph", "Item", "Subitem1", "Subitem2", "Subitem3", "Subitem4", "TableRow", "TableHeaderRow", "Remarks", "List":
			r.children(child, r.open(child, c), 0)
		default:
			r.children(child, c, column)
		}
	}
}

func (r *reader) sentence(n *law.Node, c *Clause, column int) {
	c.Sentences = append(c.Sentences, &Sentence{Node: n, Text: n.Text(), Clause: c, Column: column, Order: r.sentences})
	r.sentences++
}

func (r *reader) open(n *law.Node, parent *Clause) *Clause {
	c := &Clause{Point: parent.Point, Node: n, Parent: parent}
	c.InTable = parent.InTable || n.Tag == "TableRow" || n.Tag == "TableHeaderRow" || n.Tag == "Remarks"
	r.clauses = append(r.clauses, c)
	if c.InTable {
		return c
	}
	switch n.Tag {
	case "Paragraph":
		c.Paragraph = n.Number().Head()
	case "Item":
		c.Item = n.Number().First()
	case "Subitem1":
		c.Subitem = strings.TrimSpace(n.Child("Subitem1Title").Text())
	}
	return c
}

// Text returns the clause's own words on one line.
func (c *Clause) Text() string {
	if len(c.Sentences) == 1 {
		return c.Sentences[0].Text
	}
	var text strings.Builder
	for i, s := range c.Sentences {
		if i > 0 && s.Column != c.Sentences[i-1].Column {
			text.WriteString("　")
		}
		text.WriteString(s.Text)
	}
	return text.String()
}

// Column returns the sentences of the nth column.
func (c *Clause) Column(n int) []*Sentence {
	var sentences []*Sentence
	for _, s := range c.Sentences {
		if s.Column == n {
			sentences = append(sentences, s)
		}
	}
	return sentences
}

// Below returns the lines of the items, sub-items and tables under the clause, each after a line break.
func (c *Clause) Below() string {
	var lines strings.Builder
	for _, child := range c.Node.Children {
		if child.Tag == "Item" || child.Tag == "List" || child.Tag == "TableStruct" || strings.HasPrefix(child.Tag, "Subitem") && child.Child(child.Tag+"Sentence") != nil {
			lines.WriteString("\n" + law.Body(&law.Node{Tag: "Lines", Children: []*law.Node{child}}))
		}
	}
	return lines.String()
}
