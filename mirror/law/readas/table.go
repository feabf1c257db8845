package readas

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// layout says what each column of a 読替え table holds.
type layout struct {
	subject int      // the provisions, or -1 when the sentence above names them
	words   []int    // the old words, then the new
	cases   []string // what each column of new words is for, when there are several
	// byRow is true when the first column names rows of the table whose words are replaced.
	byRow bool
	// interim is the column that only shows the old words as another provision has them, or 0.
	interim int
}

var (
	columnMention = phrase.Pattern(`[上中下]欄|第[一二三四五六七八九]欄`)
	// alreadyRead introduces a layout's interim column.
	alreadyRead = phrase.Pattern(`字句を[^、。]*読み替え(?:た|られた)同表の`)
)

// layoutOf reads the sentence above a table or, where that names no columns, the table's head.
func layoutOf(lead string, head []*law.Node, hasHead bool) layout {
	l := layout{subject: -1}
	lead = mainLine(lead[max(strings.LastIndex(lead, "。この場合"), 0):])
	if next := strings.Index(lead, "次の表"); next >= 0 {
		lead = lead[next:]
	}
	found := columnMention().FindAllStringIndex(lead, -1)
	for i, at := range found {
		end := len(lead)
		if i+1 < len(found) {
			end = found[i+1][0]
		}
		l.classify(columnIndex(lead[at[0]:at[1]], len(head)), lead[at[1]:end])
	}
	if len(l.words) > 2 && alreadyRead().MatchString(lead) {
		l.interim = l.words[1]
		l.words = slices.Delete(l.words, 1, 2)
	}
	if len(l.words) >= 2 && phrase.Has(lead, "字句", "読み替", "語句") {
		return l
	}
	l = layout{subject: -1}
	switch {
	case hasHead:
		for i, cell := range head {
			l.classify(i, cell.Text())
		}
	case len(found) == 0 && len(head) == 3 && phrase.Has(lead, "読替え", "読み替え") && phrase.Has(lead, "表の", "表に"):
		return layout{words: []int{1, 2}}
	}
	return l
}

// nameCases names the columns of new words by their heads or their positions, if there are several.
func (l *layout) nameCases(head []*law.Node, hasHead bool) {
	for _, column := range l.words[1:] {
		name := "第" + law.Kanji(column+1) + "欄"
		if hasHead && head[column] != head[column-1] {
			name = head[column].Text()
		}
		if len(l.words) > 2 {
			l.cases = append(l.cases, name)
		}
	}
}

// classify files a column by the words that describe it.
func (l *layout) classify(column int, words string) {
	before, _, names := strings.Cut(words, "字句")
	switch {
	case column == l.subject || slices.Contains(l.words, column):
	case len(l.words) == 0 && phrase.Has(before, "規定", "条項", "条文") && !strings.HasSuffix(before, "規定する"):
		l.subject = column
	case names, phrase.Has(words, "語句", "掲げるものは", "ように読み替", "とおり読み替", "ものに読み替", "ものと読み替"):
		l.words = append(l.words, column)
	}
}

// noteTableSubject keeps a list that ends at an offset if it says which provisions a table is about.
func (r *reader) noteTableSubject(members []Scope, stop int) {
	before := r.text[:members[0].Start]
	switch {
	case strings.HasSuffix(before, "欄に掲げる") && members[0].Raw() == "同法" && r.line.appliesOnlyOther(&members[0]):
	case strings.HasSuffix(before, "欄に掲げる") && members[0].Kind != AllApplied:
		r.line.owner = members
	case phrase.Starts(r.text[stop:], "の次の表の", "のうち次の表の", "のうち、次の表の"):
		r.line.owner = members
	case phrase.Starts(strings.TrimPrefix(strings.TrimPrefix(r.text[stop:], "中"), "、"), "次の表", "同表") && strings.HasPrefix(r.text[stop:], "中"):
		r.line.tableSubject = members
		if members[0].Kind != AllApplied {
			r.line.owner = members
		}
	}
}

// appliesOnlyOther reports whether the line applies provisions, and none of a law. 同法 after
// 法第五条の規定によるほか then means the law that is applied.
func (l *line) appliesOnlyOther(s *Scope) bool {
	applied := l.applied()
	return len(applied) > 0 && !slices.ContainsFunc(applied, func(a Scope) bool { return a.Law == nil || a.overlaps(s) })
}

// readTable reads a 読替え table, and ignores any other.
func (r *reader) readTable(table *law.Node) {
	rows := grid(table)
	if len(rows) == 0 || len(rows[0]) < 2 {
		return
	}
	width := len(rows[0])
	last := rows[0][width-1].Text()
	hasHead := phrase.Ends(last, "字句", "語句") && phrase.Has(last, "読み替", "読替")
	l := layoutOf(r.line.words, rows[0], hasHead)
	if len(l.words) < 2 || slices.Max(l.words) >= width || l.subject >= width {
		return
	}
	l.nameCases(rows[0], hasHead)
	l.byRow = l.subject < 0 && l.words[0] == 1 && r.line.rewordsTableByRow()
	if hasHead || table.Children[0].Tag == "TableHeaderRow" || strings.HasSuffix(last, "欄") && len(last) <= 3*mark {
		rows = rows[1:]
	}
	r.line.Delegates, r.line.subject = r.line.Delegates && !strings.Contains(r.line.words, "表のとおり"), r.line.tableSubject
	above := make([]*law.Node, width)
	for _, row := range rows {
		r.readRow(row, above, l)
	}
}

// rewordsTableByRow recognizes 別表中次の表の上欄に掲げる年度に応ずる同表の中欄に掲げる字句.
func (l *line) rewordsTableByRow() bool {
	if len(l.tableSubject) != 1 || !phrase.Has(l.words, "に応ずる同表", "に対応する同表", "に掲げる項の同表") {
		return false
	}
	p := l.tableSubject[0].First
	return p.Row == "" && (p.Kind == law.Appendix || p.Part == Tables)
}

// spills reports whether a row's cell only continues one in a column that has a role.
func (l *layout) spills(row []*law.Node, i int) bool {
	same := func(column int) bool { return column >= 0 && column != i && row[column] == row[i] }
	return row[i] != nil && (same(l.subject) || slices.ContainsFunc(l.words, same))
}

// readRow reads one row. A cell that is blank or spans rows repeats the one above, which it updates.
func (r *reader) readRow(row, above []*law.Node, l layout) {
	replacement, changed := Replacement{Form: Row}, false
	for i, cell := range row {
		words := cellWords(cell)
		fresh := cell != above[i] && words != "" && words != "同上" && words != "〃"
		if fresh {
			above[i], changed = cell, true
		}
		switch {
		case slices.Contains(l.words, i), i > 0 && i == l.interim:
		case i == l.subject && fresh:
			r.readSubjectCell(cell)
		case i == 0 && l.byRow:
			s := r.line.tableSubject[0]
			s.First.Row = strings.TrimSuffix(cellWords(above[i]), "の項")
			s.Last = s.First
			r.line.subject = []Scope{s}
		case i != l.subject && !l.spills(row, i) && !r.readOwnerCell(above[i]):
			replacement.Case += cellWords(above[i])
		}
	}
	if !changed {
		return
	}
	replacement.From, replacement.To = cellWords(above[l.words[0]]), cellWords(above[l.words[1]])
	if len(l.cases) == 0 {
		r.add(replacement)
	}
	for i, name := range l.cases {
		one := replacement
		one.To, one.Case = cellWords(row[l.words[1+i]]), replacement.Case+name
		if one.To == "同上" {
			one.To, one.Unclear = "", NotSpelledOut
		}
		if one.To != "" && one.To != "―" || one.Unclear != Placed {
			r.add(one)
		}
	}
}

func (r *reader) readSubjectCell(cell *law.Node) {
	var subject []Scope
	r.inCell = true
	cell.Walk(func(n *law.Node) bool {
		if n.Tag == "Sentence" && strings.TrimSpace(n.Text()) != "" {
			r.open(n)
			if !r.readWords(0, len(strings.TrimRight(r.text, "、　 ")), true) {
				r.line.subject = []Scope{{Kind: Described, Sentence: r.text, End: len(r.text)}}
			}
			subject = append(subject, r.line.subject...)
		}
		return n.Tag != "Sentence"
	})
	r.line.subject, r.inCell = subject, false
}

// readOwnerCell reads a cell that names the law of its row's provisions, and reports whether it does.
func (r *reader) readOwnerCell(cell *law.Node) bool {
	sentence := cell.Child("Sentence")
	if sentence == nil {
		return false
	}
	r.open(sentence)
	members, end := r.list(0, listing{end: len(r.text)})
	if len(members) == 1 && members[0].Kind == WholeLaw && end == len(r.text) {
		r.line.owner = members
		return true
	}
	if phrase.Ends(mainLine(r.text), "法", "法律", "令", "規則") {
		r.line.owner = []Scope{{Kind: WholeLaw, Law: &ref.Law{Title: r.text}, Doubt: ref.UnknownLaw}}
		return true
	}
	return false
}

// cellWords returns the words of a cell, with a line for each item in it.
func cellWords(cell *law.Node) string {
	if cell == nil {
		return ""
	}
	var words string
	for _, c := range cell.Children {
		text := c.Text()
		if c.Tag != "Sentence" && c.Tag != "" {
			text = law.Body(&law.Node{Children: []*law.Node{{Tag: "List", Children: c.Children}}})
		}
		if label, _, labelled := strings.Cut(text, "　"); words != "" && (c.Tag != "Sentence" || labelled && len(label) <= 6*mark) {
			words += "\n"
		}
		words += text
	}
	return strings.TrimSpace(words)
}

// grid returns a table's cells by row and column. A cell stands in each position that it spans, and the
// positions that a short row leaves out, which are the first ones, are nil.
func grid(table *law.Node) [][]*law.Node {
	rows, width := law.Grid(table)
	for i, row := range rows {
		row = row[:min(len(row), width)]
		rows[i] = append(make([]*law.Node, width-len(row), width), row...)
	}
	return rows
}
