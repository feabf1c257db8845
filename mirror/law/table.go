package law

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxHeadCell is the longest cell, in characters, that is taken for the name of a column.
const maxHeadCell = 60

// HeadRows returns how many of a table's rows name its columns. e-Gov seldom marks them, so they are told
// by their words: short, with no sentence and no leading number. A second one stands under a merged cell.
func HeadRows(rows [][]string) int {
	count := 0
	for i, row := range rows[:min(len(rows), 3)] {
		isText := func(cell string) bool {
			return utf8.RuneCountInString(cell) > maxHeadCell || strings.Contains(cell, "。")
		}
		if len(row) == 0 || slices.ContainsFunc(row, isText) {
			break
		}
		first := strings.TrimSpace(row[0])
		if _, digits := ScanNumber(strings.TrimLeft(first, "第（")); digits > 0 || i > 0 && first != "" {
			break
		}
		count++
	}
	return count
}

// SelectRows returns a copy of a provision, paragraph or item with only those rows of its tables that a
// query names, each with its sub-rows and under the table's head. The query is a row's number (24, 二十四,
// 24の2) or else words that the row holds. The items of an appendix count as rows. It returns nil if no row
// matches.
func SelectRows(n *Node, query string) *Node {
	s := rowSelector{words: strings.Fields(Fold(Typed(query)))}
	s.number, _ = ParseNum(strings.TrimSuffix(Typed(query), "の項"), "号") // "" for words
	if selected, matched := s.prune(n); matched {
		return selected
	}
	return nil
}

type rowSelector struct {
	number Num
	words  []string
}

// matches reports whether the query names a row, which has a number unless that is "".
func (s rowSelector) matches(number Num, rows ...*Node) bool {
	if s.number != "" {
		return number == s.number || number.Covers(s.number)
	}
	text := Fold((&Node{Children: rows}).Text())
	arabic := Arabic(text) // 14級 finds 第十四級
	lacks := func(word string) bool {
		return !strings.Contains(text, word) && !strings.Contains(arabic, word)
	}
	return len(s.words) > 0 && !slices.ContainsFunc(s.words, lacks)
}

// prune returns a node without the rows that do not match, or nil if it had rows and none is left.
func (s rowSelector) prune(n *Node) (pruned *Node, matched bool) {
	if n.Tag == "Table" {
		return s.pruneTable(n)
	}
	kept, dropped := *n, false
	kept.Children = nil
	for _, c := range n.Children {
		var found bool
		switch {
		case c.Tag == "Remarks": // it stays whole, with any table of its own
			_, found = s.prune(c)
		case c.Tag != "Item" || kindOf(n.Tag) != Appendix:
			c, found = s.prune(c)
		case s.matches(c.Number(), c):
			found = true
		default:
			c, found = s.pruneTablesIn(c)
		}
		matched = matched || found
		if c == nil {
			dropped = true
			continue
		}
		kept.Children = append(kept.Children, c)
	}
	if dropped && !matched {
		return nil, false
	}
	return &kept, matched
}

// pruneTablesIn keeps an item of an appendix only for the rows of its own tables.
func (s rowSelector) pruneTablesIn(item *Node) (*Node, bool) {
	if pruned, matched := s.prune(item); matched {
		return pruned, true
	}
	return nil, false
}

func (s rowSelector) pruneTable(table *Node) (*Node, bool) {
	cells, _ := tableCells(table)
	head := HeadRows(cells)
	// A table without a head has a first row that looks like one.
	matched := head > 0 && s.matches("", table.Children[:head]...)
	wanted := make([]bool, len(cells))
	for _, g := range rowGroups(cells, head) {
		named := s.matches(g.number, table.Children[g.start:g.end]...)
		matched = matched || named
		if !named && !isRemark(cells[g.start]) {
			continue
		}
		for i := g.start; i < g.end; i++ {
			wanted[i] = true
		}
	}
	if !matched {
		return nil, false
	}
	kept := *table
	kept.Children = nil
	for i, row := range table.Children {
		if i < head || wanted[i] {
			kept.Children = append(kept.Children, row)
		}
	}
	return &kept, true
}

// rowGroup is a row of a table with its sub-rows.
type rowGroup struct {
	number     Num
	start, end int
}

// rowGroups divides the rows below a table's head. After a numbered row, a new group begins only at a
// later number in the same kind of numerals, so （一）, イ and １ stay under 二十四. Before one, it begins at
// each row whose first cell has words.
//
// A 備考, and a row whose number is not later, may or may not belong to the row above. Each stays in that
// group, and also begins a group inside it.
func rowGroups(cells [][]string, head int) []rowGroup {
	numbers := rowNumbers(cells, head)
	var groups, inner []rowGroup
	var last Num
	var lastInKanji bool
	for i := head; i < len(cells); i++ {
		first, number := firstCell(cells[i]), numbers[i]
		inKanji := IsKanji(firstRune(strings.TrimLeft(first, "第（(")))
		isPeer := number != "" && (last == "" || inKanji == lastInKanji)
		switch {
		case isPeer && (last == "" || last.Before(number)):
			last, lastInKanji = number, inKanji
			groups = append(groups, rowGroup{number: number, start: i})
		case groups == nil, last == "" && first != "":
			groups = append(groups, rowGroup{start: i})
		case isPeer || isRemark(cells[i]):
			inner = append(inner, rowGroup{number: number, start: i})
		}
		outer := &groups[len(groups)-1]
		outer.end = i + 1
		if n := len(inner); n > 0 && inner[n-1].start > outer.start {
			inner[n-1].end = i + 1
		}
	}
	return append(groups, inner...)
}

func firstCell(row []string) string {
	if len(row) == 0 {
		return ""
	}
	return strings.TrimSpace(row[0])
}

func isRemark(row []string) bool { return strings.HasPrefix(firstCell(row), "備考") }

// rowNumbers returns the number that each row begins with, as in 二十四　会社の登記, or "". （六） and 第六級
// count only in a table that has no plain numbers, since elsewhere they mark sub-rows.
func rowNumbers(cells [][]string, head int) []Num {
	plain, marked := make([]Num, len(cells)), make([]Num, len(cells))
	spaced := strings.NewReplacer("　", " ", "<br>", " ")
	for i := head; i < len(cells); i++ {
		label, _, _ := strings.Cut(spaced.Replace(firstCell(cells[i])), " ")
		plain[i] = labelNumber(label)
		marked[i] = labelNumber(strings.TrimRight(strings.TrimLeft(label, "（("), "）)級類種"))
	}
	if slices.ContainsFunc(plain, func(number Num) bool { return number != "" }) {
		return plain
	}
	return marked
}

func labelNumber(label string) Num {
	if number, err := ParseNumOrRange(label, "号"); err == nil {
		return number
	}
	number, _ := ParseNum(Arabic(label), "号") // some tables write 二四 for 二十四
	return number
}
