package law

import (
	"strconv"
	"strings"
)

// Markdown renders the body of a provision, or one of its paragraphs or items. The provision's own
// title and caption are left to the caller's heading.
func Markdown(n *Node) string {
	var w markdown
	switch n.Tag {
	case "Paragraph":
		w.paragraph(n)
	case "Item":
		w.block(n, "")
	default:
		for _, c := range n.Children {
			switch {
			case isHeading(c.Tag):
			case c.Tag == "Paragraph":
				w.paragraph(c)
			default:
				w.blank()
				w.block(c, "")
			}
		}
	}
	w.endLine()
	return strings.TrimRight(w.out.String(), "\n")
}

type markdown struct {
	out     strings.Builder
	open    bool // the current line has text
	wantGap bool // a blank line goes before the next text
	inCell  bool // inside a table cell, where a table cannot nest
}

func (w *markdown) words(s, indent string) {
	if s == "" {
		return
	}
	if !w.open {
		if w.wantGap && w.out.Len() > 0 && !w.inCell {
			w.out.WriteByte('\n')
		}
		w.out.WriteString(indent)
		w.open, w.wantGap = true, false
	}
	w.out.WriteString(s)
}

func (w *markdown) endLine() {
	if w.open {
		w.out.WriteByte('\n')
		w.open = false
	}
}

func (w *markdown) line(s, indent string) {
	w.endLine()
	w.words(s, indent)
	w.endLine()
}

func (w *markdown) blank() {
	w.endLine()
	w.wantGap = true
}

// paragraph renders a 項 of the provision itself. One quoted in an amendment or a table keeps its
// printed number instead, so that it cannot pass for the provision's own.
func (w *markdown) paragraph(n *Node) {
	w.blank()
	if num := n.Number(); num != "1" && num != "" {
		w.line("**"+num.Label("項")+"**", "")
	}
	for _, c := range n.Children {
		// A few laws have the paragraph's sentence typed into the element for its number.
		if c.Tag != "ParagraphNum" || strings.Contains(c.Text(), "。") {
			w.block(c, "")
		}
	}
	w.endLine()
}

// block renders any element. What it does not know keeps its text, on a line of its own.
func (w *markdown) block(n *Node, indent string) {
	switch tag := n.Tag; {
	case tag == "":
		w.words(unwrap(n.Data), indent)
	case tag == "Rt":
	case tag == "Fig":
		w.words("［図: "+n.Attr("src")+"］", indent)
	case tag == "Sup" || tag == "Sub":
		// Flattened, ten cubed would read 103.
		html := strings.ToLower(tag)
		w.words("<"+html+">"+n.Text()+"</"+html+">", indent)
	case tag == "Sentence" || tag == "Ruby" || tag == "Line" || tag == "Column" || tag == "QuoteStruct" || tag == "ArithFormula":
		w.inline(n, indent)
	case isSentences(tag):
		w.inline(n, indent)
		w.endLine()
	case tag == "ParagraphNum" || tag == "ItemTitle" || tag == "ClassTitle" || tag == "ArticleTitle" ||
		strings.HasPrefix(tag, "Subitem") && strings.HasSuffix(tag, "Title"):
		w.inline(n, indent)
		if len(n.Children) > 0 {
			w.words(" ", indent)
		}
	case tag == "Table":
		w.table(n, indent)
	default:
		w.container(n, indent)
	}
}

func (w *markdown) inline(n *Node, indent string) {
	for i, c := range n.Children {
		if c.Tag == "Column" && i > 0 {
			w.words("　", indent)
		}
		w.block(c, indent)
	}
}

func (w *markdown) container(n *Node, indent string) {
	if n.Tag != "Paragraph" || n.Attr("Num") != "1" { // a quoted 第一項 follows its article's title
		w.endLine()
	}
	switch {
	case strings.HasPrefix(n.Tag, "Subitem") || strings.HasPrefix(n.Tag, "Sublist"):
		if !w.inCell {
			w.words("- ", indent)
			indent += "  "
		}
	case n.Tag == "Item" && n.Child("ItemTitle").Text() == "" && n.Attr("Num") != "":
		w.words(Num(n.Attr("Num")).String()+" ", indent)
	}
	for _, c := range n.Children {
		w.block(c, indent)
		if c.Tag == "Sentence" {
			w.endLine()
		}
	}
	w.endLine()
}

// maxColumns bounds the padding that a colspan can ask for. Real tables have under 100 columns.
const maxColumns = 256

func (w *markdown) table(n *Node, indent string) {
	rows, width := tableCells(n)
	if len(rows) == 0 {
		return
	}
	if w.inCell {
		for _, row := range rows {
			w.line(strings.Join(row, "　"), "")
		}
		return
	}
	writeRow := func(cells []string, padding string) {
		w.words("|", indent)
		for i := range max(width, len(cells)) {
			cell := padding
			if i < len(cells) {
				cell = strings.ReplaceAll(cells[i], "|", `\|`)
			}
			w.out.WriteString(" " + cell + " |")
		}
		w.endLine()
	}
	w.blank()
	var header []string
	if n.Children[0].Tag == "TableHeaderRow" {
		header, rows = rows[0], rows[1:]
	}
	writeRow(header, "")
	writeRow(nil, "---")
	for _, row := range rows {
		writeRow(row, "")
	}
	w.blank()
}

// Grid lays a table out by row and column. A cell stands in every position that it spans.
func Grid(table *Node) (rows [][]*Node, width int) {
	var covered [maxColumns]int // for each column, the first row that no span from above covers
	for r, row := range table.Children {
		var cells []*Node
		continueSpans := func() {
			for len(cells) < maxColumns && covered[len(cells)] > r {
				cells = append(cells, rows[r-1][len(cells)])
			}
		}
		for _, c := range row.Children {
			continueSpans()
			first := len(cells)
			cells = append(cells, c)
			for end := min(first+span(c, "colspan"), maxColumns); len(cells) < end; {
				cells = append(cells, c)
			}
			for col := first; col < min(len(cells), maxColumns); col++ {
				covered[col] = r + span(c, "rowspan")
			}
		}
		continueSpans()
		clear(covered[min(len(cells), maxColumns):]) // a span cannot reach past a row that is too short for it
		rows = append(rows, cells)
		width = max(width, min(len(cells), maxColumns))
	}
	return rows, width
}

// tableCells returns the Markdown of a table's cells, where the positions that a span covers are empty.
func tableCells(table *Node) (rows [][]string, width int) {
	grid, width := Grid(table)
	for r, cells := range grid {
		row := make([]string, len(cells))
		for i, c := range cells {
			if i > 0 && cells[i-1] == c || r > 0 && i < len(grid[r-1]) && grid[r-1][i] == c {
				continue
			}
			cell := markdown{inCell: true}
			cell.container(c, "")
			row[i] = strings.ReplaceAll(strings.TrimRight(cell.out.String(), "\n"), "\n", "<br>")
		}
		rows = append(rows, row)
	}
	return rows, width
}

func span(cell *Node, attr string) int {
	value := cell.Attr(attr)
	if value == "" {
		return 1
	}
	n, _ := strconv.Atoi(value)
	return min(max(n, 1), MaxElements)
}
