package readas

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// anchor is a citation or a law's name that the resolver has found in the sentence.
type anchor struct {
	start, end int
	reference  *ref.Reference // nil for a name
	mention    *ref.Mention
}

// memory holds what 同法 (at law.NoLevel), 同章, 同表, 同条, 同項 and 同号 would mean.
type memory [law.ItemLevel + 1]*Scope

// open makes some Sentence elements the sentence being read.
func (r *reader) open(nodes ...*law.Node) {
	r.text, r.anchors = "", r.anchors[:0]
	for _, n := range nodes {
		at := len(r.text)
		r.text += n.Text()
		for i := range r.analysis.References {
			if c := &r.analysis.References[i]; c.Node == n && c.ChainStart < c.End {
				r.anchors = append(r.anchors, anchor{start: at + c.Start, end: at + c.End, reference: c})
			}
		}
		for i := range r.analysis.Mentions {
			if m := &r.analysis.Mentions[i]; m.Node == n {
				r.anchors = append(r.anchors, anchor{start: at + m.Start, end: at + m.End, mention: m})
			}
		}
	}
	// A citation comes before the name that it starts with.
	slices.SortStableFunc(r.anchors, func(a, b anchor) int { return a.start - b.start })
}

func (r *reader) anchorAt(at, end int) *anchor {
	i, found := slices.BinarySearchFunc(r.anchors, at, func(a anchor, at int) int { return a.start - at })
	if !found || r.anchors[i].end > end {
		return nil
	}
	return &r.anchors[i]
}

func (r *reader) startsList(at, end int) bool {
	if r.anchorAt(at, end) != nil {
		return true
	}
	if at == 0 && r.inCell {
		_, size := continued(r.text[:end], r.ownerListing(end))
		if size > 0 {
			return true
		}
	}
	if !phrase.Starts(r.text[at:end], "こ", "当", "同", "本", "次") {
		return false
	}
	var s Scope
	return r.pointed(&s, r.text[at:end]) > 0
}

// member reads one member of a list, without its brackets. It reports whether that names its law.
func (r *reader) member(at int, l listing) (s Scope, named, ok bool) {
	s, size, named := r.citation(at, l)
	if size == 0 {
		return s, false, false
	}
	if next := r.anchorAt(at+size, l.end); s.Kind == Divisions && next != nil && next.reference != nil && next.reference.Division == "" {
		l.previous = &s // 第二章第五条 is 第五条
		s, _, ok = r.member(at+size, l)
		return s, named, ok
	}
	if s.Kind == Provisions && s.First.Part == Whole {
		single := s.First == s.Last
		size += s.Last.readParts(r.text[at+size : l.end])
		if single {
			s.First = s.Last
		}
	}
	if s.First.Part == Tables || s.First.Kind == law.Appendix {
		r.latest[law.AppendixLevel] = new(s)
	}
	s.Sentence, s.Start, s.End = r.text, at, at+size
	return s, named, true
}

// citation reads the start of a member, and returns its size, which is 0 if there is none.
func (r *reader) citation(at int, l listing) (s Scope, size int, named bool) {
	words, a := r.text[at:l.end], r.anchorAt(at, l.end)
	inRows := l.previous != nil && l.previous.Last.Row != ""
	switch {
	case a == nil && at == 0 && r.inCell:
		s, size = continued(words, r.ownerListing(l.end))
	case a == nil, strings.HasPrefix(r.text[a.end:], "の項"), inRows && itemRow().MatchString(words):
		s, size = continued(words, l)
	}
	switch {
	case size > 0:
		return s, size, false
	case a == nil, phrase.Starts(words, appliedWords...):
		s = Scope{}
		size = r.pointed(&s, words)
		if s.Kind == AllApplied && l.previous != nil && phrase.Starts(words[size:], "に") {
			size = 0 // 第五条の規定並びに当該規定に基づく命令
		}
		return s, size, false
	case a.reference == nil:
		s = Scope{Kind: WholeLaw, Law: a.mention.Law, Doubt: a.mention.Doubt}
		r.latest[law.NoLevel] = new(s)
		return s, a.end - at, true
	}
	return r.settle(a.reference, l), a.end - at, a.reference.Start < a.reference.ChainStart
}

// ownerListing lets a cell such as 表二の項 go on from the provision that the table is about.
func (r *reader) ownerListing(end int) listing {
	if len(r.line.owner) != 1 {
		return listing{end: end}
	}
	return listing{end: end, host: &r.line.owner[0]}
}

// continued reads a member that is only a part of the one before it, or of the host of its brackets.
func continued(words string, l listing) (s Scope, size int) {
	from := l.previous
	if from == nil {
		from = l.host
	}
	if from == nil || from.Kind != Provisions {
		return s, 0
	}
	p := from.Last
	size = p.continueWith(words)
	s = Scope{Law: from.Law, Doubt: from.Doubt, Via: from.Via, resettled: from.resettled, bare: from.bare, orOwn: from.orOwn}
	s.moveTo(p)
	return s, size
}

// appliedWords stand for all the provisions that are applied.
var appliedWords = []string{
	"これらの規定", "これらの各規定", "当該規定", "当該各規定", "同規定", "これらの条", "これらの項", "これらの号", "同項に規定する規定",
	"前項に規定する規定", "当該各号に定める規定", "次の各号に掲げる規定", "次に掲げる規定",
}

// pointed reads the members that point without a number: これらの規定, この条, この章, 同表.
func (r *reader) pointed(s *Scope, words string) int {
	if size := phrase.PrefixSize(words, appliedWords...); size > 0 {
		s.Kind = AllApplied
		return size
	}
	if table := r.latest[law.AppendixLevel]; table != nil && strings.HasPrefix(words, "同表") {
		p := table.Last
		p.Row, p.Column = "", ""
		size := len("同表") + p.readCell(words[len("同表"):])
		s.Law, s.Doubt = table.Law, table.Doubt
		s.moveTo(p)
		return size
	}
	at := phrase.PrefixSize(words, "この", "本")
	if at == 0 {
		return 0
	}
	s.Law = r.here.Law
	if size := phrase.PrefixSize(words[at:], "法律", "政令", "省令", "府令", "規則", "命令"); size > 0 && at > mark {
		s.Kind = WholeLaw
		return at + size
	}
	if size := phrase.PrefixSize(words[at:], "編", "章", "節", "款", "目"); size > 0 && !phrase.Starts(words[at:], "目的", "編成") {
		s.Kind, s.FirstDivision = Divisions, ref.DivisionAround(r.outline, r.index, words[at:at+size], 0)
		s.LastDivision = s.FirstDivision
		return at + size
	}
	size := phrase.PrefixSize(words[at:], "条", "項")
	if size == 0 || at == mark || phrase.Starts(words[at:], "条約", "条例", "条件") {
		return 0
	}
	p := Point{Address: law.Address{Place: r.here.Place}}
	if strings.HasPrefix(words[at:], "項") {
		p.Paragraph = r.here.Paragraph
	}
	s.moveTo(p)
	return at + size
}
