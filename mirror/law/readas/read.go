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
}

// line is the state of reading a paragraph's or an item's own sentences, with its table.
type line struct {
	Application
	outer    *line   // the line that it stands under, or nil
	words    string  // its sentences so far
	implied  []Scope // applied only if words are replaced: the 第五条 of 第五条の規定を準用する場合には
	lastList []Scope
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
	for _, c := range n.Children {
		switch {
		case c.Tag == "Sentence":
			r.readSentence(c)
		case c.Tag == "Table":
			r.readTable(c)
		case c.Tag == "Item", strings.HasPrefix(c.Tag, "Subitem") && len(c.Tag) <= len("Subitem10"):
			r.readLine(c)
		case c.Tag != "AmendProvision":
			r.readChildren(c)
		}
	}
}

// finish keeps what the line has ordered so far, and starts afresh.
func (r *reader) finish() {
	l := r.line
	if len(l.Replacements) > 0 {
		l.Applies = l.applied()
		l.MutatisMutandis = l.MutatisMutandis || l.outer != nil && l.outer.MutatisMutandis
	}
	if len(l.Applies) > 0 || len(l.Replacements) > 0 || l.Delegates {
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

func (r *reader) readSentence(n *law.Node) {
	r.open(n)
	l := r.line
	if r.readListedItem() {
		return
	}
	found, unread := clauses(r.text)
	at, before := 0, len(l.Replacements)
	for _, c := range found {
		r.readClause(at, c)
		at = c.end
	}
	if unread >= 0 {
		r.readWords(at, unread, false)
		r.add(Replacement{From: r.text[unread:], Unclear: Unreadable})
	} else {
		r.readWords(at, len(r.text), false)
	}
	l.words += r.text
	if !phrase.Has(r.text, "読替", "読み替", "トアルハ") {
		return
	}
	plain := mainLine(r.text)
	l.Delegates = l.Delegates || strings.Contains(plain, "読替え") && phrase.Has(plain, "令で定め", "規則で定め", "令の定め")
	if len(l.Replacements) == before && phrase.Has(plain, "読み替えるものと", "読み替える。", "トアルハ") && !phrase.Has(plain, "表", "次の", "次に") {
		r.add(Replacement{From: r.text, Unclear: Unreadable})
	}
}

// readListedItem reads an item, or its first column, that is only a list of provisions. They are
// applied if the words above say so, and the next column may replace words in them.
func (r *reader) readListedItem() bool {
	l := r.line
	if l.outer == nil || l.words != "" || !r.startsList(0, len(r.text)) {
		return false
	}
	before := r.latest
	members, end := r.list(0, listing{end: len(r.text)})
	if end != len(r.text) {
		r.latest = before
		return false
	}
	if lead := mainLine(l.outer.words); phrase.Has(lead, "に掲げる規定", "の次の規定") && verbOf(lead) == appliesElsewhere {
		l.outer.Applies, l.outer.MutatisMutandis = append(l.outer.Applies, members...), true
	}
	l.lastList, l.implied, l.words = members, members, r.text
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
	if len(l.subject) == 0 || replacement.Unclear == Unreadable {
		replacement.In = []Scope{{Kind: AllApplied}}
	}
	l.Replacements = append(l.Replacements, replacement)
}
