package readas

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// text is a provision's words, with a line for each paragraph, item and table row.
type text struct {
	words string
	root  block
	edits []edit // where replacements have put new words, in order
}

// edit is a replacement at one place.
type edit struct {
	span
	*Replacement
	words   string // the new words as they are put in
	named   bool   // its subject names this very provision
	general bool   // it is a General one
	unsure  bool   // it is reported and not made
}

// block is a part of a text.
type block struct {
	span
	kind     blockKind
	num      law.Num // of a paragraph or item
	label    string  // of a subitem; of a row, its first cell
	column   int     // of a cell; of a row, how many columns the table has
	children []*block
}

type blockKind uint8

const (
	provisionBlock blockKind = iota
	captionBlock
	paragraphBlock
	itemBlock
	subitemBlock
	sentenceBlock
	tableBlock
	rowBlock
	cellBlock
)

// all returns the children of one kind.
func (b *block) all(kind blockKind) []*block {
	return slices.DeleteFunc(slices.Clone(b.children), func(c *block) bool { return c.kind != kind })
}

// find returns the outermost blocks of one kind, at any depth.
func (b *block) find(kind blockKind) (found []*block) {
	for _, c := range b.children {
		if c.kind == kind {
			found = append(found, c)
		} else {
			found = append(found, c.find(kind)...)
		}
	}
	return found
}

// body returns all of the text but its caption.
func (t *text) body() span {
	body := t.root.span
	for _, caption := range t.root.all(captionBlock) {
		body.start = min(caption.end+len("\n"), body.end)
	}
	return body
}

type textWriter struct {
	out    strings.Builder
	gap    string // goes before the next words
	inCell bool
}

func newText(provision *law.Node) *text {
	var w textWriter
	t := &text{}
	if caption := law.Caption(provision); caption != "" && provision.Tag == "Article" {
		w.open(&t.root, &block{kind: captionBlock}, "\n", func(*block) { w.write(caption) })
	}
	for _, c := range provision.Children {
		if !strings.HasSuffix(c.Tag, "Title") && c.Tag != "ArticleCaption" && c.Tag != "RelatedArticleNum" {
			w.node(c, &t.root)
		}
	}
	t.words, t.root.end = w.out.String(), w.out.Len()
	return t
}

func (w *textWriter) write(words string) {
	if words == "" {
		return
	}
	w.flush()
	w.out.WriteString(words)
}

func (w *textWriter) flush() {
	if written := w.out.String(); written != "" && !strings.HasSuffix(written, "\n") {
		w.out.WriteString(w.gap)
	}
	w.gap = ""
}

// open writes a block after a gap.
func (w *textWriter) open(parent, b *block, gap string, content func(*block)) {
	if gap != "" && w.gap != " | " {
		w.gap = gap
	}
	w.flush()
	b.start = w.out.Len()
	content(b)
	b.end = w.out.Len()
	parent.children = append(parent.children, b)
}

func (w *textWriter) node(n *law.Node, parent *block) {
	children := func(b *block) {
		for _, c := range n.Children {
			w.node(c, b)
		}
	}
	newLine := "\n"
	if w.inCell {
		newLine = "　"
	}
	switch tag := n.Tag; {
	case tag == "Sentence":
		w.open(parent, &block{kind: sentenceBlock}, "", func(*block) { w.inline(n) })
	case tag == "Paragraph" && parent.kind == provisionBlock:
		w.open(parent, &block{kind: paragraphBlock, num: n.Number()}, newLine, children)
	case tag == "Item":
		w.open(parent, &block{kind: itemBlock, num: n.Number()}, newLine, children)
	case isSubitem(n):
		w.open(parent, &block{kind: subitemBlock, label: n.Child(tag + "Title").Text()}, newLine, children)
	case tag == "Table":
		w.open(parent, &block{kind: tableBlock}, newLine, func(b *block) { w.table(n, b) })
	case tag == "ParagraphCaption", tag == "ParagraphNum" && !strings.Contains(n.Text(), "。"):
	case tag == "", tag == "Fig", tag == "ArithFormula":
		w.inline(n)
	case tag == "Column", tag == "RemarksLabel", strings.HasSuffix(tag, "Title"):
		children(parent)
		w.gap = "　"
	case strings.HasSuffix(tag, "Sentence"), tag == "Ruby":
		children(parent)
	case tag != "Rt":
		w.gap = newLine
		children(parent)
	}
}

// inline writes the words of a sentence, with the marks that get_law has for what words cannot show.
func (w *textWriter) inline(n *law.Node) {
	switch n.Tag {
	case "", "Ruby":
		w.write(n.Text())
	case "Fig", "Sup", "Sub":
		w.write(law.Markdown(&law.Node{Children: []*law.Node{n}}))
	default:
		for _, c := range n.Children {
			w.inline(c)
		}
	}
}

func (w *textWriter) table(n *law.Node, table *block) {
	outer, label := w.inCell, ""
	w.inCell = true
	rows := grid(n)
	for r, cells := range rows {
		if len(cells) > 0 && cellWords(cells[0]) != "" {
			label = cellWords(cells[0])
		}
		w.open(table, &block{kind: rowBlock, label: label, column: len(cells)}, "\n", func(row *block) {
			for i, cell := range cells {
				w.open(row, &block{kind: cellBlock, column: i}, "", func(b *block) {
					if cell != nil && (r == 0 || rows[r-1][i] != cell) && (i == 0 || cells[i-1] != cell) {
						w.cell(cell, b)
					}
				})
				w.gap = " | "
			}
			w.gap = ""
		})
	}
	w.inCell = outer
}

func (w *textWriter) cell(n *law.Node, b *block) {
	for _, c := range n.Children {
		w.node(c, b)
	}
}

// edited returns the text with edits made, which are in order and do not overlap, and a function that
// says where an offset has moved to. New words that were there already stay marked where they remain.
func (t *text) edited(edits []edit) (*text, func(int) int) {
	moved := func(offset int) int {
		shift := 0
		for _, e := range edits {
			if offset <= e.start {
				break
			}
			if offset < e.end {
				return e.start + shift + len(e.words)
			}
			shift += len(e.words) - (e.end - e.start)
		}
		return offset + shift
	}
	var out strings.Builder
	var replaced spans
	result, at := &text{}, 0
	for _, e := range edits {
		out.WriteString(t.words[at:e.start])
		replaced, at = append(replaced, e.span), e.end
		e.span = span{out.Len(), out.Len() + len(e.words)}
		out.WriteString(e.words)
		result.edits = append(result.edits, e)
	}
	for _, old := range t.edits {
		for _, rest := range (spans{old.span}).without(replaced) {
			old.span = span{moved(rest.start), moved(rest.end)}
			result.edits = append(result.edits, old)
		}
	}
	slices.SortStableFunc(result.edits, func(a, b edit) int { return a.start - b.start })
	result.words = out.String() + t.words[at:]
	return result, moved
}

// moved returns a copy of the block with its offsets changed.
func (b *block) moved(move func(int) int) *block {
	c := *b
	c.span, c.children = span{move(b.start), move(b.end)}, nil
	for _, child := range b.children {
		c.children = append(c.children, child.moved(move))
	}
	return &c
}
