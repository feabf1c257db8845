package readas

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// settle decides which provision a citation in a list means. The resolver leaves 第六条中 open after
// 会社法第五条中, since it may be either law's. Here more is known: words are replaced only in provisions
// that are applied, so of the readings that the wording allows, the first applied one is meant.
func (r *reader) settle(c *ref.Reference, l listing) Scope {
	chain := law.ScanChain(c.Sentence[c.ChainStart:c.End], law.Statute)
	resolved := resolvedScope(c, &chain)
	readings := r.readings(c, &chain, resolved, l)
	s := readings[0]
	if l.subject {
		s = r.amongApplied(readings, c, &chain, l)
	}
	s.resettled = s.Law != resolved.Law || s.First != resolved.First || s.Doubt != resolved.Doubt
	for level := law.DivisionLevel; level <= law.ItemLevel; level++ {
		if chain.Levels.Has(level) {
			r.latest[level] = &s
		}
	}
	if c.Start < c.ChainStart {
		r.latest[law.NoLevel] = &s
	}
	return s
}

// resolvedScope returns a citation as the resolver reads it, without the range that it may open.
func resolvedScope(c *ref.Reference, chain *law.Chain) Scope {
	s := Scope{Law: c.Law, Doubt: c.Doubt}
	s.moveTo(Point{Address: c.Address})
	if chain.Top == law.DivisionLevel {
		s.Kind, s.FirstDivision, s.LastDivision = Divisions, c.Divisions.First, c.Divisions.First
	}
	if (chain.Step == law.Previous || chain.Step == law.Next) && chain.Count != 1 {
		s.LastDivision = c.Divisions.Last
		if c.IsRange() {
			s.Last.Address = c.Through
		}
	}
	return s
}

// readings returns what a citation may mean, the likeliest first.
func (r *reader) readings(c *ref.Reference, chain *law.Chain, resolved Scope, l listing) (readings []Scope) {
	if c.Start < c.ChainStart {
		return r.namedReadings(c, resolved)
	}
	outer, trusted := r.surroundings(c, chain, l)
	for _, o := range outer {
		inList := o != nil && o == l.previous && o.Last.Part != Caption && (!l.subject || c.Certain())
		if s, ok := under(o, c, chain, inList); ok {
			readings = append(readings, s)
		}
	}
	if trusted {
		return slices.Insert(readings, 0, resolved)
	}
	return append(readings, resolved)
}

// surroundings returns the scopes from which a citation may take its law and its article, and whether the
// resolver's reading comes before theirs.
func (r *reader) surroundings(c *ref.Reference, chain *law.Chain, l listing) (outer []*Scope, trusted bool) {
	switch {
	case chain.Step == law.Same:
		latest := r.latest[chain.Top]
		return []*Scope{latest}, c.Certain() && !l.subject && (latest == nil || !latest.resettled)
	case chain.Step != law.Absolute:
		return nil, true
	case l.host != nil:
		return []*Scope{l.previous, l.host}, false
	case l.previous != nil:
		return []*Scope{l.previous}, leavesList(c, l)
	case !l.subject:
		return nil, true
	}
	owned := r.inCell && len(r.line.owner) == 1
	if owned {
		outer = append(outer, &r.line.owner[0])
	}
	if subject := r.line.subject; len(subject) > 0 {
		outer = append(outer, &subject[len(subject)-1])
	}
	return outer, c.Certain() && !owned
}

// leavesList reports whether a member may not be in the law of the one before it, so that the resolver
// decides: after の規定, before において準用する, or where the numbers go backwards.
func leavesList(c *ref.Reference, l listing) bool {
	if c.Certain() {
		return l.closed || saysApplied(strings.TrimPrefix(c.Sentence[c.End:], "の規定")) > 0
	}
	return !l.subject && c.Doubt == ref.Ambiguous && c.Law == l.previous.Law && !l.previous.resettled
}

// namedReadings returns what a citation with a law's name may mean. Only 同法 and its kin leave a choice.
func (r *reader) namedReadings(c *ref.Reference, resolved Scope) []Scope {
	readings := []Scope{resolved}
	if latest := r.latest[law.NoLevel]; latest != nil && strings.HasPrefix(c.Raw(), "同") && c.Doubt != ref.FormerText {
		resolved.Law, resolved.Doubt = latest.Law, max(latest.Doubt, ref.Ambiguous)
		if c.Doubt == ref.Quoted { // a stray quotation mark has misled the resolver
			resolved.Doubt = latest.Doubt
			return []Scope{resolved}
		}
		readings = append(readings, resolved)
	}
	return readings
}

// under reads a citation as lying in the same law, article or paragraph as another scope. A member of a
// list does so only if the one before it went as deep: the 第二項 of 第五条及び第二項 is not in 第五条.
func under(outer *Scope, c *ref.Reference, chain *law.Chain, inList bool) (Scope, bool) {
	if outer == nil || outer.Law == nil {
		return Scope{}, false
	}
	s := Scope{Law: outer.Law, Doubt: outer.Doubt, bare: outer.bare, orOwn: outer.orOwn}
	if outer.Kind == WholeLaw || chain.Top > law.ArticleLevel || chain.Step == law.Same {
		s.Via = outer.Via
	}
	if chain.Top == law.DivisionLevel {
		s.Kind, s.FirstDivision = Divisions, outer.LastDivision.With(c.Sentence[c.ChainStart:c.End])
		s.LastDivision = s.FirstDivision
		return s, true
	}
	a, ok := addressUnder(outer, chain, inList)
	s.moveTo(Point{Address: a})
	return s, ok
}

// addressUnder completes the numbers of a chain from a scope.
func addressUnder(outer *Scope, chain *law.Chain, inList bool) (law.Address, bool) {
	level, a, from := chain.Top, chain.Address, outer.Last.Address
	if chain.Step == law.Same {
		level++
	}
	switch {
	case chain.InSuppl():
	case level <= law.ArticleLevel:
		if level == law.ArticleLevel && from.Kind == law.Article {
			a.Suppl = from.Suppl
		}
	case outer.Kind != Provisions, !inList && !outer.InOneProvision():
		return a, false
	case inList && (level == law.ParagraphLevel && from.Paragraph == 0 || level == law.ItemLevel && from.Item == ""):
		return a, false
	default:
		a.Place, a.Title = from.Place, from.Title
	}
	if level > law.ParagraphLevel {
		a.Paragraph = from.Paragraph
	}
	if level > law.ItemLevel {
		a.Item = from.Item
	}
	return a, true
}

// amongApplied returns the first reading that is among the applied provisions. Failing that, it is the
// one applied provision that has the citation's number, or else the likeliest reading.
func (r *reader) amongApplied(readings []Scope, c *ref.Reference, chain *law.Chain, l listing) Scope {
	applied, owned := r.line.applied(), r.inCell && len(r.line.owner) > 0
	if owned {
		applied = r.line.owner
	}
	// A number at the head of a subject, with nothing to say whose it is.
	unowned := l.atHead() && c.Start == c.ChainStart && chain.Step == law.Absolute && !owned
	for _, s := range readings {
		i := slices.IndexFunc(applied, func(a Scope) bool { return a.overlaps(&s) })
		if i < 0 || s.Kind == Provisions && s.First.Num == "" && s.Doubt != ref.None {
			continue
		}
		s.orOwn = s.orOwn || unowned && r.mayBeOwn(&applied[i], c, chain)
		s.Doubt, s.bare = lawDoubt(s.Doubt, applied[i].Doubt), false
		return s
	}
	// What is only presupposed does not outweigh a reading that is certain.
	if s, ok := r.onlyApplied(applied, c, chain); ok && (len(r.line.Applies) > 0 || r.inCell || !c.Certain()) {
		return s
	}
	if unowned {
		return r.assumed(readings[0], c, chain)
	}
	return readings[0]
}

// mayBeOwn reports whether an article that falls in an applied scope of another law may be the citing law's
// all the same, because that scope is itself in doubt or gives no numbers.
func (r *reader) mayBeOwn(applied *Scope, c *ref.Reference, chain *law.Chain) bool {
	unsure := applied.Doubt == ref.Ambiguous || applied.Kind != Provisions && !c.Certain()
	return unsure && applied.Law != r.here.Law && chain.Top == law.ArticleLevel
}

// onlyApplied returns the one applied provision that has the number of a citation which names no law,
// or only says 同法.
func (r *reader) onlyApplied(applied []Scope, c *ref.Reference, chain *law.Chain) (Scope, bool) {
	name := c.Sentence[c.Start:c.ChainStart]
	anaphor := slices.Contains([]string{"同法", "同令", "同規則", "同省令"}, name)
	if name != "" && !anaphor || chain.Step != law.Absolute && chain.Step != law.Same {
		return Scope{}, false
	}
	var found []Scope
	for i := range applied {
		s, ok := under(&applied[i], c, chain, false)
		if ok && applied[i].overlaps(&s) && (!anaphor || applied[i].Kind == Provisions && s.Law != r.here.Law) && !slices.ContainsFunc(found, s.sameStart) {
			found = append(found, s)
		}
	}
	if len(found) != 1 {
		return Scope{}, false
	}
	return found[0], true
}

// assumed returns a reading that no list of applied provisions bears out. By the drafting rule, a number
// without a law is the citing law's, and a paragraph without an article is in the citing article.
func (r *reader) assumed(s Scope, c *ref.Reference, chain *law.Chain) Scope {
	if s.Doubt == ref.Quoted || s.Doubt == ref.Ambiguous {
		own := Scope{Law: r.here.Law}
		own.moveTo(Point{Address: r.here.Address})
		if own, ok := under(&own, c, chain, false); ok && chain.Top <= law.ParagraphLevel && (own.Kind != Provisions || r.outline.Find(own.First.Place) >= 0) {
			s = own
		}
	}
	s.bare, s.orOwn = true, s.Doubt == ref.None && s.Law != r.here.Law && !c.Certain() && chain.Top == law.ArticleLevel
	return s
}

func (s *Scope) sameStart(other Scope) bool { return s.Law == other.Law && s.First == other.First }

// among returns a scope whose law is not written as it is meant in a supplement to an application: in
// the one applied law that has its number among those applied.
func (s *Scope) among(applied []Scope) *Scope {
	if !s.bare || s.Doubt == ref.None && slices.ContainsFunc(applied, func(a Scope) bool { return a.overlaps(s) }) {
		return s
	}
	var found []Scope
	for i := range applied {
		other := *s
		other.Law, other.Doubt = applied[i].Law, applied[i].Doubt
		if s.Kind == Provisions && s.First.Kind == law.Article && s.First.Num == "" && applied[i].InOneProvision() {
			other.First.Place, other.Last.Place = applied[i].First.Place, applied[i].First.Place
		}
		if applied[i].overlaps(&other) && !slices.ContainsFunc(found, other.sameStart) {
			found = append(found, other)
		}
	}
	if len(found) == 1 {
		return &found[0]
	}
	return s
}

// lawDoubt returns the first of two doubts that is about the law's text, which being applied does not lift.
func lawDoubt(doubts ...ref.Doubt) ref.Doubt {
	for _, d := range doubts {
		if d == ref.UnknownLaw || d == ref.FormerText || d == ref.AmendingLaw {
			return d
		}
	}
	return ref.None
}
