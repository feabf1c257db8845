package law

import "strings"

// Text returns the words under n on one line, without ruby readings. It may be called on nil.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	if len(n.Children) == 1 && n.Children[0].Tag == "" {
		return unwrap(n.Children[0].Data)
	}
	var out strings.Builder
	n.Walk(func(c *Node) bool {
		out.WriteString(unwrap(c.Data))
		return c.Tag != "Rt"
	})
	return out.String()
}

// unwrap removes the line breaks and indentation that a pretty-printer leaves inside a sentence.
func unwrap(data string) string {
	if strings.IndexByte(data, '\n') < 0 {
		return data
	}
	var out strings.Builder
	for line := range strings.Lines(data) {
		out.WriteString(strings.Trim(line, " \t\r\n"))
	}
	return out.String()
}

// isHeading reports whether a provision's child names the provision and is not part of its body.
func isHeading(tag string) bool {
	return tag == "ArticleCaption" || tag == "ArithFormulaNum" || tag == "RelatedArticleNum" ||
		strings.HasSuffix(tag, "Title")
}

// Caption returns an article's 見出し, brackets included, or an appendix's title with the articles
// that it belongs to: 別表第一（第二条関係）. It is "" when the provision has none.
func Caption(provision *Node) string {
	if provision.Tag == "Article" {
		return provision.Child("ArticleCaption").Text()
	}
	var caption string
	for _, c := range provision.Children {
		if isHeading(c.Tag) {
			caption += c.Text()
		}
	}
	return caption
}

// Body returns a provision's plain text without its title and caption: one line for each paragraph,
// item or table row, with U+3000 after a label and between columns.
func Body(provision *Node) string { return bodyAfter("", provision) }

// CaptionAndBody returns a provision's Caption, if it has one, on a line of its own, and then its Body.
func CaptionAndBody(provision *Node) string {
	if caption := Caption(provision); caption != "" {
		return bodyAfter(caption+"\n", provision)
	}
	return Body(provision)
}

func bodyAfter(head string, provision *Node) string {
	var w plainWriter
	w.out.Grow(len(head) + provision.textBytes())
	w.out.WriteString(head)
	w.head = len(head)
	for _, c := range provision.Children {
		if !isHeading(c.Tag) {
			w.write(c)
		}
	}
	return w.out.String()
}

// textBytes estimates the size of the text under n, with a gap before each run.
func (n *Node) textBytes() int {
	if n.Tag == "" {
		return len(n.Data) + len("　")
	}
	size := 0
	for _, c := range n.Children {
		size += c.textBytes()
	}
	return size
}

// IsDeleted reports whether all that is left of a provision, paragraph or item is the word 削除. An
// appendix may have that word in its title, and nothing under it.
func IsDeleted(n *Node) bool {
	if kindOf(n.Tag) == Appendix && strings.HasSuffix(strings.TrimRight(Caption(n), "）　 "), "削除") && Body(n) == "" {
		return true
	}
	var words string
	n.Walk(func(c *Node) bool {
		if c.Tag == "Sentence" {
			words += c.Text()
		}
		return c.Tag != "Sentence" && len(words) <= len("（削除）")
	})
	return strings.Trim(words, "（）　 。") == "削除"
}

type plainWriter struct {
	out  strings.Builder
	head int    // the bytes in out that come before the body
	gap  string // written before the next words, unless they are the first
}

func (w *plainWriter) write(n *Node) {
	after := ""
	switch n.Tag {
	case "":
		if w.out.Len() > w.head {
			w.out.WriteString(w.gap)
		}
		w.gap = ""
		w.out.WriteString(unwrap(n.Data))
		return
	case "Rt":
		return
	case "Sentence", "Ruby", "Sup", "Sub", "Line", "QuoteStruct", "ArithFormula", "ParagraphSentence":
	case "Column", "TableColumn", "TableHeaderColumn", "ParagraphNum", "RemarksLabel":
		after = "　"
	default:
		if strings.HasSuffix(n.Tag, "Title") {
			after = "　"
		} else if !isSentences(n.Tag) {
			w.gap, after = "\n", "\n"
		}
	}
	for _, c := range n.Children {
		w.write(c)
		if n.Tag == "TableColumn" && w.gap == "" {
			w.gap = "　" // each sentence of a cell is a line of its own
		}
	}
	if after != "" && w.gap != "\n" {
		w.gap = after
	}
}
