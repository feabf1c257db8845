package prose

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// relative reads 同条, 前条 and their kin.
func (s *scanner) relative(c *Citation, ch chain) bool {
	switch {
	case ch.Top < law.ArticleLevel:
		return s.skip(Document, ch.Top)
	case ch.Step == law.Same:
		return s.same(c, ch)
	case s.own.private && (s.own.worded && s.heading == nil || len(s.own.has) > 0):
		return s.skip(Document, ch.Top)
	}
	anchor := s.anchor(c, ch.Top)
	numbered := ch.Paragraph != 0 || ch.Item != ""
	switch {
	case ch.Top == law.ArticleLevel && anchor != nil && (ch.Step == law.This && numbered || ch.Step != law.This && ch.Count == 1):
		c.follow(anchor, law.ParagraphLevel, Likely)
		c.Step += map[law.Step]int{law.Previous: -1, law.Next: +1}[ch.Step]
	case numbered, ch.Top == law.ArticleLevel && ch.Step != law.This:
		c.Kind = Unplaced
	case ch.Top == law.ArticleLevel: // 本条 is the article that was being spoken of
		return s.skip(Document, law.NoLevel)
	default: // 前項 and 次号 have no number to check
		return s.skip(Unplaced, ch.Top)
	}
	return true
}

// follow makes a citation one of a part, from top down, of what another one cites.
func (c *Citation) follow(from *Citation, top law.Level, atBest Confidence) {
	c.Source, c.Others, c.Confidence = from.Source, from.Others, max(from.Confidence, atBest)
	c.inherit(from, top)
}

// same reads 同条, 同項 and 同号, which mean the last citation that names that level.
func (s *scanner) same(c *Citation, ch chain) bool {
	before := map[law.Level]*Citation{law.ArticleLevel: s.withArticle, law.ParagraphLevel: s.withParagraph, law.ItemLevel: s.withItem}[ch.Top]
	confidence := Stated
	if before != s.provision {
		confidence = Likely
	}
	switch {
	case before.Kind == Document:
		return s.skip(Document, ch.Top)
	case before.Kind == Unplaced, confidence == Likely && before.end <= s.lineStart(c.start):
		c.Kind = Unplaced
	case before.Numbered() && (before.Title == "" || ch.Top == law.ItemLevel):
		c.follow(before, ch.Top+1, confidence)
		if ch.Top == law.ItemLevel {
			c.Item = before.Item
		}
	}
	return true
}

// maxExcerpt is how many characters a heading such as 法第27条 is taken to govern.
const maxExcerpt = 3000

// anchor returns the citation that a 前条 or 第2項 is counted from, or nil. In a quoted statute that is
// the article in the heading, and in a commentary the one cited last. Unless the words show which of the
// two the passage is, they must agree.
func (s *scanner) anchor(c *Citation, top law.Level) *Citation {
	at := c.start
	last, heading := s.provision, s.headingAbove(at)
	placed := last.Num != "" && last.Kind < Document && last.Confidence != Unlikely
	switch {
	case placed && at-last.end <= wide && top > law.ArticleLevel: // 第2条（第3項）
		return last
	case top == law.ParagraphLevel && at < s.narrowedUntil && s.narrowed.Num != "" && s.narrowed.Kind < Document:
		return s.narrowed
	case s.inReplacement(at):
		return nil
	case top < law.ItemLevel && s.excerptOf(c) != nil:
		return heading
	case !placed:
		return nil
	case at-last.end <= wide:
		return last
	case heading != nil && (heading.Place != last.Place || heading.Step != last.Step || lawKey(heading.Source) != lawKey(last.Source)):
		return nil
	case heading == nil && (at-last.end > maxBracket*wide || s.bracketClosed(last.end, at) && s.citesOutsideBrackets(last)):
		return nil
	}
	return last
}

// citesOutsideBrackets reports whether the line of a citation in brackets cites another article before it.
func (s *scanner) citesOutsideBrackets(inner *Citation) bool {
	for n := len(s.Citations) - 1; n >= max(0, len(s.Citations)-10) && s.Citations[n].end > s.lineStart(inner.start); n-- {
		if s.Citations[n].Num != "" && s.Citations[n].Num != inner.Num {
			return true
		}
	}
	return false
}

// headingAbove returns the citation that heads the passage at an offset, or nil.
func (s *scanner) headingAbove(at int) *Citation {
	if s.heading == nil || at-s.heading.end > maxExcerpt*wide {
		return nil
	}
	return s.heading
}

// ownParts are the parts of a judgment or a brief that have paragraphs of their own.
var ownParts = wordsOf("主文 趣旨 理由 原因 別紙 目録 判決 書面 契約 契約書 前記 上記 後記 下記 本件 条項")

// barePart reads a paragraph or item that no article precedes.
func (s *scanner) barePart(c *Citation, ch chain) bool {
	formal := strings.HasPrefix(s.text[c.start:], "第") || c.InSuppl()
	before, linked := strings.CutSuffix(s.text[:c.start], "の")
	word := s.wordBefore(len(before))
	joined := !linked && !runningText(word) || isNumeral(last(before)) && !s.parted(c.start) // 様式第1号, 第2の1項
	anchor := s.anchor(c, ch.Top)
	adjacent := anchor != nil && c.start-anchor.end <= wide
	switch {
	case ch.Top == law.ItemLevel && s.namesThing(c.end), !formal && !isDigit(first(s.text[c.start:])) && anchor == nil:
		return false
	case ownParts.ends(word) > 0, joined && !adjacent, len(s.own.has) > 0 && !adjacent && !s.commentary:
		return s.skip(Document, ch.Top)
	case c.InSuppl(), anchor == nil, s.own.private && !adjacent && s.heading == nil,
		ch.Top == law.ItemLevel && anchor.end <= s.sentenceStart(c.start):
		c.Kind = Unplaced
		return formal || ch.Top == law.ParagraphLevel
	}
	c.follow(anchor, ch.Top, Likely)
	c.passing = s.withArticle.end > s.lineStart(c.start) && (c.Place != s.withArticle.Place || c.Step != s.withArticle.Step)
	return true
}

// namesThing reports whether the 号 that ends at an offset goes on into a noun: 第3号被保険者, 甲第1号証.
func (s *scanner) namesThing(end int) bool {
	rest := s.text[end:]
	return s.gaps[end] == noGap && law.IsKanji(first(rest)) && afterItem.starts(rest) == 0 && !strings.HasPrefix(rest, "所定")
}
