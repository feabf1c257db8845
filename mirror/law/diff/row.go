package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Span is a run of text, underlined if it is part of the change.
type Span struct {
	Text    string
	Changed bool
}

// Cell is one side of a row.
type Cell []Span

func (c Cell) String() string {
	var out strings.Builder
	for _, s := range c {
		out.WriteString(s.Text)
	}
	return out.String()
}

func (c Cell) add(text string, changed bool) Cell {
	if last := len(c) - 1; last >= 0 && c[last].Changed == changed {
		c[last].Text += text
	} else if text != "" {
		return append(c, Span{text, changed})
	}
	return c
}

// Row is one line of a 新旧対照表. A side that has no such line is empty.
type Row struct {
	Old, New Cell
	Depth    int // 0 for a paragraph, 1 for its items, and so on
	// Mark is Added or Deleted on the first row of what was, and otherwise "".
	Mark Kind
}

// Omitted (略) stands for lines that did not change.
const Omitted = "（略）"

// Rows lays two provisions side by side, by paragraph and then by item or table row, with what is
// unchanged abridged. Either may be nil.
func Rows(before, after *law.Node) []Row {
	var t table
	t.compare(linesOf(before), linesOf(after), 0)
	if before == nil || after == nil {
		for i := 1; i < len(t.rows); i++ {
			t.rows[i].Mark = ""
		}
	}
	return t.rows
}

// Headings returns the rows for a law's title and for those of its 編, 章 and so on that changed.
func Headings(oldTitle, newTitle string, before, after *law.Outline) []Row {
	lines := func(title string, o *law.Outline) []*line {
		all := []*line{{text: title, heading: true}}
		for _, d := range o.Divisions {
			if d.Suppl == 0 {
				label, text, _ := strings.Cut(d.Title, "　")
				all = append(all, &line{label: label, text: text, heading: true})
			}
		}
		return all
	}
	t := table{changesOnly: true}
	t.compare(lines(oldTitle, before), lines(newTitle, after), 0)
	return t.rows
}

type table struct {
	rows        []Row
	changesOnly bool
}

// counterparts aligns two lists of lines: first what reads the same, then by likeness between those.
func counterparts(olds, news []*line) []pair {
	var pairs []pair
	i, j := 0, 0
	same := func(until int) {
		for ; i < until; i, j = i+1, j+1 {
			pairs = append(pairs, pair{i, j})
		}
	}
	for _, h := range hunks(measure(olds), measure(news)) {
		same(h.Start)
		a, b := olds[h.Start:h.End], news[h.ReplStart:h.ReplEnd]
		for _, p := range align(len(a), len(b), func(i, j int) float32 {
			if len(a) == 1 && len(b) == 1 && a[0].inPlaceOf(b[0]) {
				return 1 // with no rival there is nothing to weigh
			}
			return a[i].likeness(b[j])
		}) {
			pairs = append(pairs, pair{h.Start + p.old, h.ReplStart + p.new})
		}
		i, j = h.End, h.ReplEnd
	}
	same(len(olds))
	return pairs
}

// Counterpart returns the paragraph or item under after that one under before became or, given one
// under after, what it was under before. It returns nil if there is none.
func Counterpart(before, after, child *law.Node) *law.Node {
	lines := func(nodes []*law.Node) []*line {
		all := make([]*line, len(nodes))
		for i, n := range nodes {
			withCaption := appendLines(nil, n)
			all[i] = withCaption[len(withCaption)-1]
		}
		return all
	}
	olds, news := before.All(child.Tag), after.All(child.Tag)
	back := !slices.Contains(olds, child)
	other, others := after, news
	if back {
		other, others = before, olds
	}
	if len(olds) == 1 && len(news) == 1 {
		return others[0]
	}
	if same := other.Numbered(child.Tag, child.Number()); same != nil && Words(same) == Words(child) {
		return same
	}
	for _, p := range counterparts(lines(olds), lines(news)) {
		if olds[p.old] == child {
			return news[p.new]
		} else if news[p.new] == child {
			return olds[p.old]
		}
	}
	return nil
}

func (l *line) inPlaceOf(other *line) bool {
	return l.heading == other.heading && (l.number() == other.number() || l.opens && other.opens)
}

func (l *line) likeness(other *line) float32 {
	switch score := l.similarity(&other.passage); {
	case l.heading != other.heading:
		return 0
	case l.inPlaceOf(other):
		return score + 0.05
	case score >= 0.45:
		return score
	}
	return 0
}

func (t *table) compare(olds, news []*line, depth int) {
	var quiet []pair // unchanged lines that are yet to be written
	flush := func() {
		if len(quiet) > 0 {
			first, last := quiet[0], quiet[len(quiet)-1]
			row := Row{Depth: depth}
			row.Old, row.New = abridged(olds[first.old:last.old+1], news[first.new:last.new+1])
			t.rows, quiet = append(t.rows, row), quiet[:0]
		}
	}
	i, j := 0, 0
	for _, p := range append(counterparts(olds, news), pair{len(olds), len(news)}) {
		if p != (pair{i, j}) || p.old == len(olds) {
			flush()
			t.oneSided(olds[i:p.old], depth, Deleted, true)
			t.oneSided(news[j:p.new], depth, Added, true)
		}
		i, j = p.old+1, p.new+1
		if p.old == len(olds) {
			return
		}
		a, b := olds[p.old], news[p.new]
		same, moved := a.words == b.words, a.number() != b.number()
		switch {
		case same && !moved && t.changesOnly:
		case same && !a.heading:
			if len(quiet) > 0 && moved != (olds[quiet[0].old].number() != news[quiet[0].new].number()) || a.opens || b.opens {
				flush()
			}
			quiet = append(quiet, p)
			if a.opens || b.opens {
				flush()
			}
		default:
			flush()
			before, after := markWords(a.text, b.text)
			t.add(Row{Old: labelled(a.shown(), moved, before), New: labelled(b.shown(), moved, after), Depth: depth})
			t.compare(a.children, b.children, depth+1)
		}
	}
}

func (t *table) add(row Row) {
	if len(row.Old)+len(row.New) > 0 {
		t.rows = append(t.rows, row)
	}
}

func (t *table) oneSided(lines []*line, depth int, kind Kind, mark bool) {
	for _, l := range lines {
		row, cell := Row{Depth: depth}, labelled(l.shown(), true, Cell{}.add(l.text, true))
		row.New = cell
		if kind == Deleted {
			row.Old, row.New = cell, nil
		}
		if mark {
			row.Mark = kind
		}
		t.add(row)
		t.oneSided(l.children, depth+1, kind, mark && len(cell) == 0)
	}
}

// shown returns a line's label. The official tables give a paragraph without one a circled number.
func (l *line) shown() string {
	if n, _ := strconv.Atoi(l.num); l.label == "" && n >= 2 && n <= 20 {
		return string(rune('①' + n - 1))
	}
	return l.label
}

func labelled(label string, changed bool, text Cell) Cell {
	cell := Cell{}.add(label, changed)
	if label != "" && len(text) > 0 {
		cell = cell.add("　", changed && text[0].Changed)
	}
	for _, s := range text {
		cell = cell.add(s.Text, s.Changed)
	}
	return cell
}

// abridged writes a run of unchanged lines as ２・３　（略） or 一～五　（略）.
func abridged(olds, news []*line) (before, after Cell) {
	span := func(lines []*line) string {
		first, last := lines[0].shown(), lines[len(lines)-1].shown()
		switch {
		case len(lines) == 1:
			return first
		case first == "" || last == "":
			return ""
		case len(lines) == 2:
			return first + "・" + last
		}
		return first + "～" + last
	}
	moved := olds[0].number() != news[0].number()
	return labelled(span(olds), moved, Cell{{Text: Omitted}}), labelled(span(news), moved, Cell{{Text: Omitted}})
}
