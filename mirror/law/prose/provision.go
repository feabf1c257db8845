package prose

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// provisionAt reads the provision that is cited at an offset, and returns its end, or 0.
func (s *scanner) provisionAt(at int) int {
	l, led := s.leads[at]
	ch := s.chainAt(at)
	if l.list != nil && (ch.end == 0 || ch.Top == law.NoLevel) {
		ch = s.shorthandMemberAt(at, l.list)
	}
	if ch.end == 0 {
		return 0
	}
	if s.own.headings[at] {
		s.noteHeading()
	}
	if s.own.headings[at] && !s.commentary {
		s.floor = ch.end
		s.skip(Document, law.ArticleLevel)
		return ch.end
	}
	saved := s.antecedents
	if ch.Step == law.Absolute && (!led || l.Kind == Unnamed) && l.list == nil && (!ch.unitless || inWord(last(s.text[:at])) || ch.InSuppl()) {
		s.mention(at, true)
		l, led = s.leads[at]
	}
	if ch.unitless && !s.takesBareNumber(l, at, ch) {
		s.antecedents = saved
		return 0
	}
	c := Citation{start: at, end: ch.end, Claim: Claim{
		Address: ch.Address, SupplNumber: ch.supplNumber, Shorthand: ch.unitless, Uncircled: ch.uncircled,
		Impossible: ch.impossible, Unreadable: ch.unreadable,
	}}
	if ch.Top == law.DivisionLevel {
		c.Division = s.text[at:ch.end]
	}
	if !s.assign(&c, ch, l, led) {
		return ch.end
	}
	s.finish(&c)
	return c.end
}

// assign gives a provision its source, and reports whether it is a citation at all.
func (s *scanner) assign(c *Citation, ch chain, l lead, led bool) bool {
	beginsLine := s.gaps[c.start] >= line
	switch {
	case ch.Step != law.Absolute:
		return s.relative(c, ch)
	case ch.Top == law.DivisionLevel && beginsLine:
		return s.skip(Document, law.DivisionLevel)
	case l.list != nil:
		return s.member(c, ch, l)
	case led && (ch.Top <= law.ArticleLevel || (l.Kind == Statute || ch.InSuppl()) && !l.joined && !beginsLine):
		s.named(c, l)
		return true
	case ch.Top == law.ArticleLevel:
		return s.bareArticle(c)
	case ch.Top > law.ArticleLevel:
		return s.barePart(c, ch)
	case ch.Top == law.AppendixLevel && !s.own.private && c.Title != law.OnlyAppendix && !s.namesThing(c.end) && !beginsLine:
		c.Kind = Unplaced
		return true
	case ch.Top == law.DivisionLevel && s.takeFromExcerpt(c):
		return true
	}
	return s.skip(Document, law.DivisionLevel)
}

// skip counts a chain as the text's own structure, and returns false. A later 同条, 同項 or 同号 that
// points at it is of that kind.
func (s *scanner) skip(kind Kind, top law.Level) bool {
	s.Internal++
	c := &Citation{Claim: Claim{Source: Source{Kind: kind}}}
	switch top {
	case law.ArticleLevel:
		s.provision, s.withArticle, s.withParagraph, s.withItem = c, c, c, c
	case law.ParagraphLevel:
		s.withParagraph, s.withItem = c, c
	case law.ItemLevel:
		s.withItem = c
	default:
	}
	return false
}

func (s *scanner) named(c *Citation, l lead) {
	c.Confidence = l.confidence
	if s.looksLikeHeading(c.start) && s.gaps[c.start] >= wrap { // the name may only end the line above
		c.Confidence = max(c.Confidence, Likely)
		if s.own.private {
			c.Confidence = Unlikely
		}
	}
	if l.whole > 0 && l.whole <= len(s.Citations) && s.Citations[l.whole-1].start >= l.start && s.Citations[l.whole-1].Num == "" {
		s.Citations[l.whole-1].end = 0
	}
	written := s.text[l.start:c.start]
	c.Source, c.start = l.Source, l.start
	if s.inTransitionalRule(c, written) {
		c.Kind = Former
	}
	// A quoted statute has short names of its own: its 通則法 need not be the dictionary's.
	if s.inQuote(c.start) && lawKey(c.Source) != c.Name {
		c.Confidence = max(c.Confidence, Doubtful)
	}
	if c.InSuppl() && c.Kind <= Perhaps && strings.HasSuffix(s.text[:l.start], "改正") {
		c.Kind = Amending
	}
	if c.Kind == Unnamed || c.Name == "規則" {
		s.undefined[c.Name] = true
	}
}

func (s *scanner) looksLikeHeading(at int) bool { return s.own.lookalikes[at] || s.own.headings[at] }

// smallArticle is as far as the articles of most contracts go.
const smallArticle = 50

// member reads a later member of a list, which takes from the one before what it leaves out.
func (s *scanner) member(c *Citation, ch chain, l lead) bool {
	before := l.list
	switch {
	case ch.Top > law.ArticleLevel && !before.Numbered() && before.Kind != Unplaced:
		return false // a row of a 別表
	case ch.Top != law.ArticleLevel && (before.Kind == Document || before.Confidence == Unlikely && s.own.private):
		return s.skip(Document, ch.Top)
	case ch.Top == law.ArticleLevel && (before.Kind == Unplaced || before.Step != 0):
		return s.bareArticle(c)
	}
	c.Source, c.Confidence, c.Others, c.Siblings = l.Source, before.Confidence, before.Others, before.Siblings+1
	c.inherit(before, ch.Top)
	if ch.Top != law.ArticleLevel {
		c.Shorthand, c.passing = before.Shorthand, before.passing
		return true
	}
	if c.Shorthand && last(s.text[:c.start]) == '~' {
		c.Num = rangeEnd(before.Num, c.Num)
	}
	if before.InSuppl() && !c.InSuppl() && !c.Num.Before(before.Num) {
		c.Suppl, c.SupplNumber = law.OwnSuppl, before.SupplNumber
	} else if before.InSuppl() && !c.InSuppl() && c.Kind <= Perhaps {
		c.Confidence = max(c.Confidence, Doubtful)
	}
	if !c.Shorthand {
		c.Confidence = max(c.Confidence, s.ownMember(c, before))
	} else if c.Suppl == before.Suppl && c.Num.Before(before.Num) && len(c.Num) == 1 { // a paragraph that has lost its circle
		c.Confidence = Doubtful
	}
	return true
}

// ownMember says how likely it is that an article in a list is not the text's own. Lists go upwards, so
// the 第5条 of 民法第415条及び第5条 may well be the contract's.
func (s *scanner) ownMember(c, before *Citation) Confidence {
	descends := c.Num.Before(before.Num)
	switch {
	case s.own.has[c.Num] && descends, s.looksLikeHeading(c.start) && s.gaps[c.start] >= wrap,
		s.own.private && c.Num.Head() <= smallArticle && before.Num.Head() > 2*smallArticle:
		return Unlikely
	case descends && s.heading != nil && lawKey(s.heading.Source) != lawKey(c.Source):
		return Doubtful
	case s.own.has[c.Num], s.own.private && descends:
		return Likely
	}
	return Stated
}

// inherit fills in the levels above top.
func (c *Citation) inherit(from *Citation, top law.Level) {
	if top > law.ArticleLevel && !c.InSuppl() {
		c.Place, c.Title, c.Step, c.SupplNumber = from.Place, from.Title, from.Step, from.SupplNumber
	} else if top > law.ArticleLevel {
		c.SupplNumber = from.SupplNumber
	}
	if top > law.ParagraphLevel {
		c.Paragraph = from.Paragraph
	}
}
