package diff

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// line is a caption, paragraph, item or table row, with the lines that belong to it.
type line struct {
	label, text string
	num         string // a paragraph's number, which old laws do not print
	paragraph   bool
	heading     bool // a caption or title: never abridged
	opens       bool // the label is an article's title
	children    []*line
	passage     // of the text and the children, without the label
}

// number returns what a line is known by: its label, however a paragraph's is printed.
func (l *line) number() string {
	if l.paragraph && !l.opens {
		return l.num
	}
	return l.label
}

// cellGap stands between the cells of a table row.
const cellGap = "｜"

// linesOf returns a provision as it is printed. It may be called on nil.
func linesOf(provision *law.Node) []*line {
	if provision == nil {
		return nil
	}
	if !strings.Contains(provision.Tag, "Appdx") {
		return appendLines(nil, provision)
	}
	var lines []*line
	if caption := law.Caption(provision); caption != "" {
		lines = append(lines, &line{text: caption, heading: true})
	}
	for _, c := range provision.Children {
		if !strings.HasSuffix(c.Tag, "Title") && c.Tag != "RelatedArticleNum" && c.Tag != "ArithFormulaNum" {
			lines = appendLines(lines, c)
		}
	}
	return lines
}

func isLevel(tag string) bool {
	return tag == "Paragraph" || tag == "Item" || tag == "Class" || tag == "List" ||
		strings.HasPrefix(tag, "Subitem") || strings.HasPrefix(tag, "Sublist")
}

func appendLines(lines []*line, n *law.Node) []*line {
	switch {
	case n.Tag == "Article":
		return appendArticle(lines, n)
	case isLevel(n.Tag):
		l := &line{}
		if n.Tag == "Paragraph" {
			l.paragraph, l.num = true, paragraphNumber(n)
		}
		for _, c := range n.Children {
			switch part, _ := strings.CutPrefix(c.Tag, n.Tag); part {
			case "Caption":
				lines = append(lines, &line{text: inline(c), heading: true})
			case "Num", "Title":
				l.label = inline(c)
			case "Sentence":
				l.text += inline(c)
			default:
				l.children = appendLines(l.children, c)
			}
		}
		return append(lines, l)
	case n.Tag == "TableRow" || n.Tag == "TableHeaderRow":
		cells := make([]string, len(n.Children))
		for i, c := range n.Children {
			cells[i] = inline(c)
		}
		return append(lines, &line{text: strings.Join(cells, cellGap)})
	case n.Tag == "" || n.Tag == "Sentence" || n.Tag == "Fig" || slices.ContainsFunc(n.Children, func(c *law.Node) bool { return c.Tag == "" }):
		if text := inline(n); text != "" {
			lines = append(lines, &line{text: text})
		}
		return lines
	}
	for _, c := range n.Children {
		lines = appendLines(lines, c)
	}
	return lines
}

// appendArticle makes the article's title the label of its first paragraph, as it is in print.
func appendArticle(lines []*line, n *law.Node) []*line {
	if caption := n.Child("ArticleCaption"); caption != nil {
		lines = append(lines, &line{text: inline(caption), heading: true})
	}
	first := len(lines)
	for _, c := range n.Children {
		if c.Tag != "ArticleCaption" && c.Tag != "ArticleTitle" {
			lines = appendLines(lines, c)
		}
	}
	if first == len(lines) || lines[first].label != "" || lines[first].heading {
		lines = slices.Insert(lines, first, &line{})
	}
	lines[first].label, lines[first].opens = n.Child("ArticleTitle").Text(), true
	return lines
}

// inline returns all that is under a node on one line.
func inline(n *law.Node) string {
	var out strings.Builder
	gap := false
	put := func(s string) {
		if gap && out.Len() > 0 {
			out.WriteString("　")
		}
		gap = false
		out.WriteString(s)
	}
	var write func(n *law.Node, inCell bool)
	write = func(n *law.Node, inCell bool) {
		switch n.Tag {
		case "", "Ruby":
			put(n.Text())
		case "Fig":
			put("［図］")
		case "Sup": // flattened, ten cubed would read 103
			put("^(" + n.Text() + ")")
		case "Sub":
			put("_(" + n.Text() + ")")
		default:
			block := n.Tag != "Line" && n.Tag != "QuoteStruct" && n.Tag != "ArithFormula" && (n.Tag != "Sentence" || inCell)
			gap = gap || block
			for _, c := range n.Children {
				write(c, n.Tag == "TableColumn")
			}
			gap = gap || block
		}
	}
	write(n, false)
	return strings.TrimSpace(out.String())
}

// measure fills in the passages of some lines, and returns those as keys for an exact match.
func measure(lines []*line) []string {
	keys := make([]string, len(lines))
	for i, l := range lines {
		if l.words == "" {
			words := appendSqueezed(nil, l.text)
			for j, key := range measure(l.children) {
				words = append(append(words, l.children[j].number()...), key...)
			}
			l.words = string(words)
		}
		keys[i] = l.words
	}
	return keys
}
