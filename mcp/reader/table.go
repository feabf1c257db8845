package reader

import (
	"strconv"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// window is the part of a long provision that one page shows: the lines and rows that start within a range
// of positions. A position is about the bytes of HTML that come before it. The zero window shows everything.
type window struct {
	from, to int
	position int
	// next is the position of the first line or row after the window, or 0 if there is none.
	next int
}

// elementWeight stands for the tags of one element.
const elementWeight = 16

func weight(n *law.Node) int {
	size := len(n.Data) + elementWeight
	for _, c := range n.Children {
		size += weight(c)
	}
	return size
}

// enter returns the position after a node, and whether any of it is shown. A node that is whole is not cut.
func (w *window) enter(n *law.Node, whole bool) (end int, shown bool) {
	if w.to == 0 {
		return 0, true
	}
	end = w.position + weight(n)
	switch {
	case w.position >= w.to:
		if w.next == 0 {
			w.next = w.position
		}
		return end, false
	case whole:
		return end, w.position >= w.from
	}
	return end, end > w.from
}

func (t *typesetter) table(n *law.Node) {
	t.flushLabel()
	first, last := len(n.Children), 0
	for i, row := range n.Children {
		end, shown := t.window.enter(row, true)
		t.window.position = end
		if shown {
			first, last = min(first, i), i+1
		}
	}
	if first >= last {
		return
	}
	outer := t.window
	t.window = window{}
	t.quoting++
	t.raw(`<div class="scroll" role="group" aria-label="表" tabindex="0"><table>`)
	head := min(headRows(n), last)
	t.rows("thead", n.Children[:head])
	if first > head {
		t.rows("tbody", continued(n, first, last))
	} else {
		t.rows("tbody", n.Children[head:last])
	}
	t.raw("</table></div>")
	t.quoting--
	t.window = outer
}

// headRows returns how many rows are repeated on every page of a table. No cell spans out of them.
func headRows(table *law.Node) int {
	top := &law.Node{Children: table.Children[:min(len(table.Children), 4)]}
	grid, _ := law.Grid(top)
	words := make([][]string, len(grid))
	for r, cells := range grid {
		words[r] = make([]string, len(cells))
		for i, c := range cells {
			if !spansFromAbove(grid, r, i) {
				words[r][i] = c.Text()
			}
		}
	}
	head := law.HeadRows(words)
	if table.Children[0].Tag == "TableHeaderRow" {
		head = max(head, 1)
	}
	if head >= len(grid) {
		return 0
	}
	for i := range grid[head] {
		if spansFromAbove(grid, head, i) {
			return 0
		}
	}
	return head
}

func spansFromAbove(grid [][]*law.Node, row, column int) bool {
	return row > 0 && column < len(grid[row-1]) && column < len(grid[row]) && grid[row-1][column] == grid[row][column]
}

// continued returns some rows of a table. The first also has the cells that span into it from above, each
// inside a node whose Data is the number of rows that it has left.
func continued(table *law.Node, first, last int) []*law.Node {
	grid, _ := law.Grid(&law.Node{Children: table.Children[:last]})
	top := &law.Node{}
	for i, c := range grid[first] {
		switch {
		case i > 0 && grid[first][i-1] == c:
		case spansFromAbove(grid, first, i):
			left := 1
			for first+left < last && spansFromAbove(grid, first+left, i) {
				left++
			}
			top.Children = append(top.Children, &law.Node{Tag: carriedCell, Data: strconv.Itoa(left), Children: []*law.Node{c}})
		default:
			top.Children = append(top.Children, c)
		}
	}
	return append([]*law.Node{top}, table.Children[first+1:last]...)
}

const carriedCell = "carried"

func (t *typesetter) rows(group string, rows []*law.Node) {
	if len(rows) == 0 {
		return
	}
	t.raw("<", group, ">")
	for _, row := range rows {
		t.raw("<tr>")
		for _, c := range row.Children {
			if c.Tag == carriedCell {
				t.cell(c.Children[0], c.Data)
			} else {
				t.cell(c, "")
			}
		}
		t.raw("</tr>")
	}
	t.raw("</", group, ">")
}

// openSides are the classes of the sides on which a cell has no rule. Statutes join cells that way.
var openSides = map[string]string{"BorderTop": " nt", "BorderBottom": " nb", "BorderLeft": " nl", "BorderRight": " nr"}

// shortCell is the weight of a cell of one sentence of six characters. One that short is not wrapped.
const shortCell = 3*elementWeight + 6*len("字")

// cell writes a cell. rowspan, unless it is "", replaces its own.
func (t *typesetter) cell(c *law.Node, rowspan string) {
	class, colspan := "", ""
	if weight(c) <= shortCell {
		class = "short"
	}
	for name, value := range c.Attrs() {
		switch {
		case name == "rowspan" && rowspan == "":
			rowspan = value
		case name == "colspan":
			colspan = value
		case value == "none":
			class += openSides[name]
		}
	}
	t.raw("<td")
	for _, attr := range [...]field{{"class", class}, {"rowspan", rowspan}, {"colspan", colspan}} {
		if attr.Value != "" {
			t.raw(" ", attr.Name, `="`)
			t.text(attr.Value)
			t.raw(`"`)
		}
	}
	t.raw(">")
	if isLine(c) {
		t.line(c)
	} else {
		for _, child := range c.Children {
			t.block(child)
		}
	}
	t.flushLabel()
	t.raw("</td>")
}
