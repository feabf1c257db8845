package readas

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// provisions returns the indexes of the first and last provisions of a scope in its law.
func (s *Scope) provisions(doc *law.Document) (first, last int, ok bool) {
	switch s.Kind {
	case Provisions:
		first, last = indexOf(doc, s.First), indexOf(doc, s.Last)
		return first, last, first >= 0 && last >= first
	case Divisions:
		return ref.DivisionRange{First: s.FirstDivision, Last: s.LastDivision}.In(doc.Outline)
	case WholeLaw:
		main := func(p law.Provision) bool { return p.Suppl == 0 && p.Kind <= law.Paragraphs }
		first = slices.IndexFunc(doc.Provisions, main)
		for last = first; first >= 0 && last+1 < len(doc.Provisions) && main(doc.Provisions[last+1]); {
			last++
		}
		return first, last, first >= 0
	case PartOfLaw, AllApplied, Described:
	}
	return 0, 0, false
}

func indexOf(doc *law.Document, p Point) int {
	if p.IsMainArticle() {
		return doc.Find(p.Place)
	}
	found, err := doc.Locate(law.Address{Place: p.Place, Title: p.Title})
	if err != nil {
		return -1
	}
	return found.Best().Index
}

// fit says how well a point was found.
type fit uint8

const (
	exact  fit = iota
	around     // what was found holds the point, and may hold more
	absent
)

// cover returns what a scope takes in of the text of its law's ith provision.
func (s *Scope) cover(doc *law.Document, i int, t *text) (covered spans, f fit) {
	first, last, ok := s.provisions(doc)
	switch {
	case s.Kind == AllApplied:
		covered = spans{t.body()}
	case !ok || i < first || i > last:
		return nil, exact
	case s.Kind != Provisions:
		covered = spans{t.body()}
	case s.First == s.Last:
		covered, f = t.locate(s.First)
	default:
		covered, f = t.between(s, i == first, i == last)
	}
	for _, caption := range t.root.all(captionBlock) {
		if s.WithCaption {
			covered = covered.with(caption.span)
		}
	}
	for j := range s.Except {
		excepted, exceptedFit := s.Except[j].cover(doc, i, t)
		if exceptedFit == around {
			f = max(f, around)
		} else {
			covered = covered.without(excepted)
		}
	}
	return covered, f
}

// between returns the part of a range that is in a text, which may have either end of it.
func (t *text) between(s *Scope, hasFirst, hasLast bool) (spans, fit) {
	run, f := t.body(), exact
	if hasFirst {
		found, firstFit := t.locate(s.First)
		if len(found) == 0 {
			return nil, absent
		}
		run.start, f = found[0].start, firstFit
	}
	if hasLast {
		found, lastFit := t.locate(s.Last)
		if len(found) == 0 {
			return nil, absent
		}
		run.end, f = found[len(found)-1].end, max(f, lastFit)
	}
	return spans{}.with(run), f
}

// locate returns the words at a point of the provision.
func (t *text) locate(p Point) (found spans, f fit) {
	if p.Part == Caption {
		return spansOf(t.root.all(captionBlock)), exact
	}
	if p.Rest != "" {
		f = around
	}
	blocks, ok := t.numbered(p)
	switch {
	case !ok && p.Kind == law.Appendix:
		return spans{t.body()}, around
	case !ok:
		return nil, absent
	case p.Row != "" || p.Column != "":
		cells := cellsAt(blocks, p)
		if len(cells) == 0 {
			return spansOf(blocks), around
		}
		return spansOf(cells), f
	}
	for _, b := range blocks {
		found = found.with(t.part(b, p.Part)...)
	}
	if len(found) == 0 {
		return nil, absent
	}
	return found.within(spans{t.body()}), f
}

func spansOf(blocks []*block) (all spans) {
	for _, b := range blocks {
		all = append(all, b.span)
	}
	return spans{}.with(all...)
}

// numbered returns the paragraphs, items or subitems that a point's numbers lead to.
func (t *text) numbered(p Point) (blocks []*block, ok bool) {
	blocks = t.root.all(paragraphBlock)
	if len(blocks) == 0 || p.Paragraph == 0 && p.Item == "" && p.Part == Whole {
		blocks = []*block{&t.root}
	}
	if p.Paragraph > 0 {
		blocks = withNum(blocks, law.WholeNum(p.Paragraph))
	}
	if p.Item != "" {
		var items []*block
		for _, b := range blocks {
			items = append(items, withNum(b.all(itemBlock), p.Item)...)
		}
		if len(blocks) > 1 && len(items) > 1 {
			return nil, false
		}
		blocks = items
	}
	for rest := p.Subitem; rest != "" && len(blocks) > 0; {
		size := ref.SubitemSize(rest)
		label := law.Narrow(rest[:size])
		blocks = slices.DeleteFunc(blocks[0].all(subitemBlock), func(b *block) bool { return law.Narrow(b.label) != label })
		rest = rest[size:]
	}
	return blocks, len(blocks) > 0
}

func withNum(blocks []*block, num law.Num) []*block {
	return slices.DeleteFunc(blocks, func(b *block) bool { return b.num != num && !b.num.Covers(num) })
}

// cellsAt returns the cells of the tables in some blocks that are in a point's row and column.
func cellsAt(blocks []*block, p Point) (cells []*block) {
	name := rowKey(p.Row)
	for _, b := range blocks {
		for _, row := range b.find(rowBlock) {
			label, _, _ := strings.Cut(row.label, "　")
			if p.Row != "" && rowKey(label) != name && rowKey(row.label) != name && label != "第"+p.Row+"号" {
				continue
			}
			if p.Column == "" {
				cells = append(cells, row)
			} else if i := columnIndex(p.Column, row.column); i < len(row.children) {
				cells = append(cells, row.children[i])
			}
		}
	}
	return cells
}

// rowKey lets the row （二） be cited as 二の項, and leaves out the captions that a first column may have.
func rowKey(label string) string {
	if plain := mainLine(label); plain != "" {
		return plain
	}
	return strings.Trim(label, "（）")
}

// part returns the words of one part of a paragraph, item or subitem.
func (t *text) part(b *block, part Part) spans {
	sentences, below := b.all(sentenceBlock), spansOf(slices.Concat(b.all(itemBlock), b.all(subitemBlock)))
	proviso := slices.IndexFunc(sentences, func(s *block) bool { return phrase.Starts(t.words[s.start:], "ただし", "但") })
	if proviso < 0 {
		proviso = len(sentences)
	}
	switch part {
	case Whole, Caption:
		return spans{b.span}
	case Items:
		return below
	case Tables:
		return spansOf(b.find(tableBlock))
	case OutsideTables:
		return spans{b.span}.without(spansOf(b.find(tableBlock)))
	case Lead:
		return spans{b.span}.without(below)
	case MainClause:
		sentences = sentences[:proviso]
	case Proviso:
		sentences = sentences[proviso:]
	case FirstSentence, MiddleSentence, LastSentence:
		sentences = nthSentence(sentences, proviso, part)
	}
	found := spansOf(sentences)
	// The items go with the sentence that introduces them.
	if len(found) > 0 && phrase.Has(t.words[found[0].start:found[len(found)-1].end], "次の", "次に", "左の", "左に") {
		return found.with(below...).with(spansOf(b.all(tableBlock))...)
	}
	return found
}

// nthSentence returns 前段, 中段 or 後段. A proviso is none of them.
func nthSentence(sentences []*block, proviso int, part Part) []*block {
	if proviso < len(sentences) {
		sentences = slices.Delete(sentences, proviso, proviso+1)
	}
	switch n := len(sentences); {
	case part == FirstSentence && n > 0:
		return sentences[:1]
	case part == MiddleSentence && n > 2:
		return sentences[1 : n-1]
	case part == LastSentence && n > 1:
		return sentences[n-1:]
	}
	return nil
}
