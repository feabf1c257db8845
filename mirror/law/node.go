// Package law models Japanese legislation as e-Gov publishes it in 法令標準XML: the element tree, a
// law's outline of provisions, article numbers, era dates, text folding and Markdown. It does no I/O.
package law

import (
	"bytes"
	"encoding/json"
	"iter"
	"strings"
)

// Node is an XML element or, when Tag is empty, a run of text. One generic type holds every element
// of the schema, and any that e-Gov adds later.
type Node struct {
	Tag      string
	Data     string // the characters of a text node
	Children []*Node

	attrs string // as written in the start tag; most are never read, so they are decoded on demand
}

// Attrs yields the attributes in document order.
func (n *Node) Attrs() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := n.attrs; ; {
			name, raw, tail, ok := nextAttr(rest)
			if !ok {
				return
			}
			value, _ := unescape(raw) // Parse has checked it
			if !yield(name, value) {
				return
			}
			rest = tail
		}
	}
}

// Attr returns an attribute's value, or "" when it is absent.
func (n *Node) Attr(name string) string {
	for k, v := range n.Attrs() {
		if k == name {
			return v
		}
	}
	return ""
}

// Child returns the first child with that tag, or nil. It may be called on nil.
func (n *Node) Child(tag string) *Node {
	if n == nil {
		return nil
	}
	for _, c := range n.Children {
		if c.Tag == tag {
			return c
		}
	}
	return nil
}

// All returns the children with that tag.
func (n *Node) All(tag string) []*Node {
	var found []*Node
	for _, c := range n.Children {
		if c.Tag == tag {
			found = append(found, c)
		}
	}
	return found
}

// Walk visits n and its descendants in document order. Returning false skips a node's children.
func (n *Node) Walk(visit func(*Node) bool) {
	if visit(n) {
		for _, c := range n.Children {
			c.Walk(visit)
		}
	}
}

// Numbered returns the child with that tag whose number is num or, failing that, a merged range
// (2:4) that covers it. It returns nil when there is none.
func (n *Node) Numbered(tag string, num Num) *Node {
	var covering *Node
	for _, c := range n.Children {
		if c.Tag != tag {
			continue
		}
		if own := c.Number(); own == num {
			return c
		} else if covering == nil && own.Covers(num) {
			covering = c
		}
	}
	return covering
}

// Number is the printed number of a paragraph or item, which is what people cite, or else the Num
// attribute. In a few laws the two differ.
func (n *Node) Number() Num {
	num, printed := n.Attr("Num"), ""
	switch n.Tag {
	case "Item":
		printed = strings.TrimSpace(n.Child("ItemTitle").Text())
	case "Paragraph": // e-Gov supplies the numbers that old laws lack as ○２ or ②
		printed = strings.Trim(n.Child("ParagraphNum").Text(), "○〇 　")
		if circled := Circled(firstRune(printed)); circled > 0 && len(printed) == wide {
			return WholeNum(circled)
		}
	}
	if value, size := ScanNumber(printed); value > 0 && size == len(printed) && !strings.ContainsAny(num, "_:") {
		return WholeNum(value)
	}
	return Num(num)
}

// MarshalJSON writes the tag/attr/children tree that e-Gov's API uses.
func (n *Node) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	quote := func(s string) {
		_ = enc.Encode(s)           // a string always encodes
		out.Truncate(out.Len() - 1) // Encode ends with a newline
	}
	var write func(*Node)
	write = func(n *Node) {
		if n.Tag == "" {
			quote(n.Data)
			return
		}
		out.WriteString(`{"tag":`)
		quote(n.Tag)
		out.WriteString(`,"attr":{`)
		comma := ""
		for name, value := range n.Attrs() {
			out.WriteString(comma)
			quote(name)
			out.WriteByte(':')
			quote(value)
			comma = ","
		}
		out.WriteString(`},"children":[`)
		for i, c := range n.Children {
			if i > 0 {
				out.WriteByte(',')
			}
			write(c)
		}
		out.WriteString("]}")
	}
	write(n)
	return out.Bytes(), nil
}

// isSentences reports whether the tag is ParagraphSentence, ItemSentence or one of their kin, which
// hold the sentences of one line.
func isSentences(tag string) bool {
	return tag != "Sentence" && strings.HasSuffix(tag, "Sentence")
}
