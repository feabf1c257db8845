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
	return len(s.words) > 0 && !slices.ContainsFunc(s.words, func(word string) bool { return !strings.Contains(text, word) })
}

// prune returns a node without the rows that do not match, or nil if it had rows and none is left.
func (s rowSelector) prune(n *Node) (pruned *Node, matched bool) {
	if n.Tag == "Table" {
		return s.pruneTable(n)
	}
	kept, dropped := *n, false
	kept.Children = nil
	for _, c := range n.Children {
		found := false
		if c.Tag != "Item" || kindOf(n.Tag) != Appendix {
			c, found = s.prune(c)
		} else if found = s.matches(c.Number(), c); !found {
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
	kept := *table
	kept.Children = slices.Clone(table.Children[:head])
	for _, g := range rowGroups(cells, head) {
		if rows := table.Children[g.start:g.end]; s.matches(g.number, rows...) {
			kept.Children = append(kept.Children, rows...)
		}
	}
	if len(kept.Children) == head {
		return nil, false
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
func rowGroups(cells [][]string, head int) []rowGroup {
	var groups []rowGroup
	var last Num
	var lastInKanji bool
	for i := head; i < len(cells); i++ {
		var first string
		if len(cells[i]) > 0 {
			first = strings.TrimSpace(cells[i][0])
		}
		number := rowNumber(first)
		inKanji := IsKanji(firstRune(strings.TrimPrefix(first, "第")))
		switch {
		case number != "" && (last == "" || inKanji == lastInKanji && last.Before(number)):
			last, lastInKanji = number, inKanji
			groups = append(groups, rowGroup{number: number, start: i})
		case groups == nil, last == "" && first != "":
			groups = append(groups, rowGroup{start: i})
		}
		groups[len(groups)-1].end = i + 1
	}
	return groups
}

// rowNumber returns the number that a cell begins with, as in 二十四　会社の登記, or "".
func rowNumber(cell string) Num {
	label, _, _ := strings.Cut(strings.NewReplacer("　", " ", "<br>", " ").Replace(cell), " ")
	if number, err := ParseNumOrRange(label, "号"); err == nil {
		return number
	}
	number, _ := ParseNum(Arabic(label), "号") // some tables write 二四 for 二十四
	return number
}
