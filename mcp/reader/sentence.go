package reader

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// mark is an element around some bytes of a sentence's text.
type mark struct {
	start, end int
	// open is the start tag, and element its name.
	open, element string
}

// shades is how many depths of brackets have a shade of their own.
const shades = 4

// sentence writes a sentence with its marks and its brackets. A ruby or a formula is never cut, so a mark
// that begins or ends inside one does so after it.
func (t *typesetter) sentence(n *law.Node) {
	var marks []mark
	if !t.inLink {
		marks = t.marks[n]
	}
	w := markWriter{typesetter: t, ahead: nested(marks, law.Brackets(n.Text()))}
	for _, c := range n.Children {
		words := c.Text()
		if c.Tag == "" {
			w.words(words)
			continue
		}
		w.turn()
		outer := t.inLink
		t.inLink = outer || slices.ContainsFunc(w.open, func(m mark) bool { return m.element == "a" })
		t.inline(c)
		t.inLink = outer
		w.offset += len(words)
	}
	w.turn()
}

// nested returns marks and brackets in the order in which they open, such that they nest. Of two marks that
// overlap the earlier in the list stays, and a bracket stays unless it begins or ends inside a mark.
func nested(marks []mark, brackets []law.Bracket) []mark {
	var kept []mark
	for _, m := range marks {
		if m.start < m.end && !slices.ContainsFunc(kept, func(k mark) bool { return m.start < k.end && k.start < m.end }) {
			kept = append(kept, m)
		}
	}
	all := slices.Clip(kept)
	for _, b := range brackets {
		cuts := func(k mark) bool { return k.start <= b.Start && b.Start < k.end || k.start < b.End && b.End <= k.end }
		if !slices.ContainsFunc(kept, cuts) {
			all = append(all, mark{b.Start, b.End, `<span class="bracket b` + strconv.Itoa(b.Depth%shades+1) + `">`, "span"})
		}
	}
	slices.SortFunc(all, func(a, b mark) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	return all
}

// markWriter writes the text of one sentence, opening and closing marks on the way.
type markWriter struct {
	*typesetter
	offset      int
	open, ahead []mark
}

// turn closes and opens the marks that are due at the offset.
func (w *markWriter) turn() {
	for {
		switch last := len(w.open) - 1; {
		case last >= 0 && w.open[last].end <= w.offset:
			w.raw("</", w.open[last].element, ">")
			w.open = w.open[:last]
		case len(w.ahead) == 0 || w.ahead[0].start > w.offset:
			return
		case w.ahead[0].end <= w.offset:
			w.ahead = w.ahead[1:]
		default:
			w.raw(w.ahead[0].open)
			w.open, w.ahead = append(w.open, w.ahead[0]), w.ahead[1:]
		}
	}
}

func (w *markWriter) words(words string) {
	for words != "" {
		w.turn()
		size := len(words)
		if len(w.open) > 0 {
			size = min(size, w.open[len(w.open)-1].end-w.offset)
		}
		if len(w.ahead) > 0 {
			size = min(size, w.ahead[0].start-w.offset)
		}
		w.text(words[:size])
		words, w.offset = words[size:], w.offset+size
	}
}
