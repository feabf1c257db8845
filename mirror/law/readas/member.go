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

// open makes a sentence the one being read.
func (r *reader) open(sentence *law.Node) {
	r.text, r.anchors = sentence.Text(), r.anchors[:0]
	for i := range r.analysis.References {
		if c := &r.analysis.References[i]; c.Node == sentence && c.ChainStart < c.End {
			r.anchors = append(r.anchors, anchor{start: c.Start, end: c.End, reference: c})
		}
	}
	for i := range r.analysis.Mentions {
		if m := &r.analysis.Mentions[i]; m.Node == sentence {
			r.anchors = append(r.anchors, anchor{start: m.Start, end: m.End, mention: m})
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
	if !phrase.Starts(r.text[at:end], "こ", "当", "同", "本") {
		return false
	}
	var s Scope
	return r.pointed(&s, r.text[at:end]) > 0
}

// member reads one member of a list, without its brackets. It reports whether that names its law.
func (r *reader) member(at int, l listing) (s Scope, named, ok bool) {
	words, a := r.text[at:l.end], r.anchorAt(at, l.end)
	size := 0
	if a == nil || strings.HasPrefix(r.text[a.end:], "の項") {
		s, size = continued(words, l)
	}
	switch {
	case size > 0:
	case a == nil:
		s = Scope{}
		size = r.pointed(&s, words)
	case a.reference == nil:
		s, size, named = Scope{Kind: WholeLaw, Law: a.mention.Law, Doubt: a.mention.Doubt}, a.end-at, true
		r.latest[law.NoLevel] = new(s)
	default:
		s, size, named = r.settle(a.reference, l), a.end-at, a.reference.Start < a.reference.ChainStart
	}
	if size == 0 {
		return s, false, false
	}
	if s.Kind == Provisions && s.First.Part == Whole {
		single := s.First == s.Last
		size += s.Last.readParts(words[size:])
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
	s = Scope{Law: from.Law, Doubt: from.Doubt, resettled: from.resettled}
	s.moveTo(p)
	return s, size
}

// pointed reads the members that point without a number: これらの規定, この条, この章, 同表.
func (r *reader) pointed(s *Scope, words string) int {
	if size := phrase.PrefixSize(words, "これらの規定", "これらの各規定", "当該規定", "当該各規定", "同規定", "これらの条", "これらの項", "これらの号"); size > 0 {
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
