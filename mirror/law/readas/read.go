package readas

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// reader holds the state of reading one provision.
type reader struct {
	outline  *law.Outline
	index    int
	analysis *ref.Analysis
	all      []Application

	here    Source
	line    *line
	latest  memory
	text    string // the sentence being read
	anchors []anchor
	inCell  bool // it is in the column of a table that names provisions
}

// line is the state of reading a paragraph's or an item's own sentences, with its table.
type line struct {
	Application
	outer    *line   // the line that it stands under, or nil
	words    string  // its sentences so far
	implied  []Scope // applied only if words are replaced: the 第五条 of 第五条の規定を準用する場合には
	lastList []Scope
	column   []Scope // an earlier column of the item that is only a list
	subject  []Scope // the latest 第五条中
	when     string  // the condition that the latest replacements are under
	// owner is the 会社法 of 上欄に掲げる会社法の規定: whose numbers a table's rows give.
	owner []Scope
	// tableSubject is the 第五条 of 第五条中次の表の上欄に掲げる字句は.
	tableSubject []Scope
}

// Read returns what the ith provision of a law applies and replaces, in text order. The analysis is
// the resolver's, of that provision.
func Read(outline *law.Outline, self *ref.Law, i int, analysis *ref.Analysis) []Application {
	r := reader{outline: outline, index: i, analysis: analysis}
	r.here = Source{self, law.Address{Place: outline.Provisions[i].Place}}
	for _, paragraph := range analysis.Provision.Children {
		if paragraph.Tag == "Paragraph" && mayApply(paragraph) {
			r.here.Paragraph, r.latest = paragraph.Number().Head(), memory{}
			first := len(r.all)
			r.readLine(paragraph)
			slices.SortStableFunc(r.all[first:], func(a, b Application) int { return a.By.Item.Compare(b.By.Item) })
		}
	}
	return r.all
}

// mayApply spares most paragraphs a close reading.
func mayApply(n *law.Node) bool {
	if n.Tag == "" {
		return phrase.Has(n.Data, "準用", "を適用", "適用につ", "適用に関", "」とあ", "トアル", "字句", "読替", "読み替")
	}
	return slices.ContainsFunc(n.Children, mayApply)
}

// readLine reads a paragraph, item or subitem with all that is under it.
func (r *reader) readLine(n *law.Node) {
	outer := r.here
	if n.Tag == "Item" {
		r.here.Item = n.Number()
	}
	r.line = &line{Application: Application{By: r.here}, outer: r.line}
	r.readChildren(n)
	r.finish()
	r.here, r.line = outer, r.line.outer
}

func (r *reader) readChildren(n *law.Node) {
	for i := 0; i < len(n.Children); i++ {
		switch c := n.Children[i]; {
		case c.Tag == "Sentence":
			whole := wholeSentence(n.Children[i:])
			r.readSentence(whole)
			i += len(whole) - 1
		case c.Tag == "Table":
			r.readTable(c)
		case c.Tag == "Item", isSubitem(c):
			r.readLine(c)
		case c.Tag != "AmendProvision":
			r.readChildren(c)
		}
	}
}

func isSubitem(n *law.Node) bool {
	return strings.HasPrefix(n.Tag, "Subitem") && len(n.Tag) <= len("Subitem10")
}

// wholeSentence returns the first of some Sentence elements, with those after it into which e-Gov has cut
// it at a 。 inside quotation marks.
func wholeSentence(nodes []*law.Node) []*law.Node {
	open := 0
	for i, n := range nodes {
		open += strings.Count(n.Text(), "「") - strings.Count(n.Text(), "」")
		if open <= 0 || i+1 == len(nodes) || nodes[i+1].Tag != "Sentence" {
			return nodes[:i+1]
		}
	}
	return nil
}

// finish keeps what the line has ordered so far, and starts afresh. An item that only replaces words does
// so for the line above it.
func (r *reader) finish() {
	l := r.line
	if len(l.Replacements) > 0 || l.Delegates {
		r.linkToEarlier()
	}
	switch {
	case len(l.Replacements) > 0 && len(l.Applies)+len(l.implied) == 0 && l.outer != nil && len(l.outer.applied())+len(l.outer.Supplements) > 0:
		for _, replacement := range l.Replacements {
			if replacement.Form == Row && strings.HasSuffix(l.words, "場合") {
				replacement.Case = l.words + replacement.Case
			} else if replacement.Case == "" && (replacement.Form == Row || phrase.Has(l.outer.words, "区分", "に掲げる場合", "に応じ")) {
				replacement.Case = l.By.Item.KanjiLabel("号")
			}
			l.outer.Replacements = append(l.outer.Replacements, replacement)
		}
	case len(l.Replacements) > 0:
		l.Applies = l.applied()
		r.all = append(r.all, l.Application)
	case len(l.Applies) > 0 || l.Delegates:
		r.all = append(r.all, l.Application)
	}
	l.Application, l.subject, l.when = Application{By: l.By}, nil, ""
}

// applied returns the provisions that the line's replacements are meant for.
func (l *line) applied() []Scope {
	switch {
	case l == nil:
		return nil
	case len(l.Applies) > 0:
		return l.Applies
	case len(l.implied) > 0:
		return l.implied
	}
	return l.outer.applied()
}

func (r *reader) readSentence(nodes []*law.Node) {
	r.open(nodes...)
	l := r.line
	if r.readListedItem() {
		return
	}
	found, unread := clauses(r.text)
	at, before := 0, len(l.Replacements)
	for i, c := range found {
		if i+1 < len(found) && c.runsInto(found[i+1]) || i > 0 && found[i-1].runsInto(c) {
			r.readSubject(at, c.from[0].start)
			if len(c.to) > 0 {
				r.add(Replacement{From: r.text, Unclear: Unreadable})
			}
		} else {
			r.readClause(at, c)
		}
		at = c.end
	}
	if unread >= 0 {
		r.readWords(at, unread, false)
		r.add(Replacement{From: r.text[unread:], Unclear: Unreadable})
	} else {
		r.readWords(at, len(r.text), false)
	}
	l.words += r.text
	// Old words without quotation marks make no clause.
	if unread < 0 && strings.Contains(r.text, "とあるのは") && strings.Count(mainLine(r.text), "とあるのは") > len(found) {
		r.add(Replacement{From: r.text, Unclear: Unreadable})
	}
	if !phrase.Has(r.text, "読替", "読み替", "トアルハ") {
		return
	}
	plain := mainLine(r.text)
	l.Delegates = l.Delegates || strings.Contains(plain, "読替え") && phrase.Has(plain, "令で定め", "規則で定め", "令の定め")
	if len(l.Replacements) == before && phrase.Has(plain, "読み替えるものと", "読み替える。", "トアルハ") && !phrase.Has(plain, "表", "次の", "次に") {
		r.add(Replacement{From: r.text, Unclear: Unreadable})
	}
}

// readListedItem reads a column of an item that is only a list of provisions. They are applied if the
// words above say so, and the next column may replace words in them.
func (r *reader) readListedItem() bool {
	l := r.line
	if l.outer == nil || !r.startsList(0, len(r.text)) {
		return false
	}
	before := r.latest
	members, end := r.list(0, listing{end: len(r.text)})
	if end != len(r.text) {
		r.latest = before
		return false
	}
	lead := mainLine(l.outer.words)
	if phrase.Has(lead, "に掲げる規定", "の次の規定", "各号に定める規定") {
		elsewhere := verbOf(lead) == appliesElsewhere
		if elsewhere || len(l.outer.Replacements) > 0 {
			l.outer.Applies, l.outer.MutatisMutandis = append(l.outer.Applies, members...), elsewhere
		}
	}
	l.lastList, l.column, l.words = members, members, l.words+r.text
	return true
}

// readClause reads the words from an offset up to the end of a clause.
func (r *reader) readClause(at int, c clause) {
	for i, q := range c.from {
		named := r.readSubject(at, q.start)
		at = q.end
		replacement := Replacement{From: q.words(r.text), Form: r.form(c, named)}
		if len(c.to) == 0 {
			replacement.To, replacement.Unclear = described(r.text[c.end:]), NotSpelledOut
			r.add(replacement)
		}
		for _, to := range c.to {
			replacement.Case, replacement.Unclear = to.when, Placed
			switch len(to.quotes) {
			case 1:
				replacement.To = to.quotes[0].words(r.text)
			case len(c.from):
				replacement.To = to.quotes[i].words(r.text)
			default:
				replacement.To, replacement.Unclear = r.text[to.quotes[0].start:to.quotes[len(to.quotes)-1].end], NotSpelledOut
			}
			if c.qualified {
				replacement.Unclear = max(replacement.Unclear, UnclearPlace)
			}
			r.add(replacement)
		}
	}
}

// described returns the words that describe new words, up to the next replacement.
func described(s string) string {
	s, _, _ = strings.Cut(s, "「")
	return strings.TrimPrefix(s, "、")
}

func (r *reader) form(c clause, named bool) Form {
	subject := r.line.subject
	switch {
	case len(c.from) > 1:
		return Shared
	case len(subject) == 0 || subject[0].Kind == AllApplied:
		return OfApplied
	case len(subject) > 1 || !subject[0].InOneProvision():
		return Listed
	case named:
		return Plain
	}
	return Continued
}

// add files a replacement under the subject and the condition that are in force.
func (r *reader) add(replacement Replacement) {
	l := r.line
	replacement.By, replacement.In, replacement.Case = r.here, l.subject, l.when+replacement.Case
	if len(l.subject) == 0 {
		replacement.In = l.column
	}
	if len(replacement.In) == 0 || replacement.Unclear == Unreadable {
		replacement.In = []Scope{{Kind: AllApplied}}
	}
	l.Replacements = append(l.Replacements, replacement)
}
