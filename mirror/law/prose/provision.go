package prose

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// chain is a law.Chain with what drafts add to it.
type chain struct {
	law.Chain
	end         int
	supplNumber string
	// unitless marks the 709 of 民709.
	unitless bool
}

// scanChain reads no further than a real chain goes, since one of divisions or branches has no end.
func scanChain(s string) law.Chain { return law.ScanChain(s[:min(len(s), maxName)], law.Draft) }

// counted are words that make the number before them a quantity: 709条の4要件.
var counted = wordsOf("要件 要素 類型 原則 協定 点 重 つ 名 件 面 通り % パーセント 倍 割")

// chainAt reads the chain at an offset. Its end is 0 if there is none.
func (s *scanner) chainAt(at int) (c chain) {
	if strings.HasPrefix(s.text[at:], "附則（") { // 附則（平成29年法律第44号）第2条
		if inside, end := s.enclosed(at+2*wide, "（", maxBracket); ref.ScanLawNumber(inside) > 0 && !strings.HasPrefix(s.text[end:], "附則") {
			c = s.chainAt(end)
			c.Suppl, c.supplNumber = law.OwnSuppl, inside[:ref.ScanLawNumber(inside)]
			return c
		}
	}
	text := s.text[at:min(len(s.text), at+maxName)]
	for i := 1; i < len(text); i++ {
		// A line that begins with a number is not the rest of the line before.
		if g := s.gaps[at+i]; g == paragraph || g == line && strings.ContainsRune(units, last(text[:i])) && !strings.ContainsRune(text[i:min(len(text), i+4*wide)], '項') {
			text = text[:i]
		}
	}
	if c.Chain = scanChain(text); c.Size == 0 {
		return s.numberAt(at)
	}
	if isNumeral(last(text[:c.Size])) && counted.starts(text[c.Size:]) > 0 {
		c.Chain = scanChain(text[:max(strings.LastIndex(text[:c.Size], "の"), 0)])
	}
	if c.Size > 0 {
		c.end = at + c.Size
		s.extend(&c)
	}
	return c
}

// numberAt reads a number without its unit: one that it shares with the end of its list (90、95条,
// 1・2項), or else an article's (所法36①).
func (s *scanner) numberAt(at int) (c chain) {
	start := at + len(s.text[at:]) - len(strings.TrimPrefix(s.text[at:], "第"))
	end := start + branchedNumber(s.text[start:])
	if end == start {
		return c
	}
	unit := sharedUnit(s.text[end:])
	if unit == "" {
		if c.unitless, unit = true, "条"; start > at || !isDigit(first(s.text[start:])) || !s.closesNumber(end) {
			return c
		}
	}
	if c.Chain = scanChain(s.text[start:end] + unit); c.Size > 0 {
		c.end = end
		s.extend(&c)
	}
	return c
}

// branchedNumber returns the size of the 36の2 at the start of s.
func branchedNumber(s string) int {
	_, size := law.ScanNumber(s)
	for n := 0; n < 4 && size > 0 && strings.HasPrefix(s[size:], "の"); n++ {
		_, more := law.ScanNumber(s[size+wide:])
		if more == 0 {
			break
		}
		size += wide + more
	}
	return size
}

// sharedUnit returns the unit of the list of bare numbers that s continues, or "".
func sharedUnit(s string) string {
	for range 10 {
		link, _ := ref.Connector(s)
		size := branchedNumber(s[link:])
		if link == 0 || size == 0 {
			break
		}
		if c := scanChain(s[link:]); c.Size > 0 && c.Top >= law.ArticleLevel {
			return string(first(strings.TrimLeft(s[link+size:], " ")))
		}
		s = s[link+size:]
	}
	return ""
}

// closesNumber reports whether what follows a number shows that it counts nothing.
func (s *scanner) closesNumber(end int) bool {
	r := first(s.text[end:])
	return end == len(s.text) || circled(r) > 0 || strings.ContainsRune("）、。・|はにをがと", r) || r == ' ' && s.gaps[end+1] >= line ||
		strings.HasPrefix(s.text[end:], "参照")
}

// circled returns the value of ① or Ⅰ, by which commentaries number paragraphs, or 0.
func circled(r rune) int {
	if r >= 'Ⅰ' && r <= 'Ⅻ' {
		return int(r-'Ⅰ') + 1
	}
	return law.Circled(r)
}

// partLinks may stand between an article and its paragraph. The bar parts the cells of a table.
var partLinks = wordsOf("の |")

// extend reads the paragraph or item after a chain that ref leaves: ①, ①二, の2項 and the 1 of 1・2項.
func (s *scanner) extend(c *chain) {
	rest := s.text[c.end:]
	if c.Item != "" || c.Top < law.ArticleLevel || s.gaps[c.end] >= line {
		return
	}
	if n := circled(first(rest)); n > 0 && c.Paragraph == 0 && s.gaps[c.end] == noGap {
		c.Paragraph, c.end = n, c.end+wide
		rest = rest[wide:]
		if size := branchedNumber(rest); size > 0 && !isDigit(first(rest)) && !law.IsKanji(first(rest[size:])) && first(rest[size:]) != 'つ' {
			c.Item, c.end = scanChain(rest[:size]+"号").Item, c.end+size
			return
		}
	}
	skip := partLinks.starts(rest)
	more := scanChain(rest[skip:])
	if more.Size == 0 {
		digits := len(rest) - len(strings.TrimPrefix(rest, "第"))
		if size := branchedNumber(rest[digits:]); size > 0 {
			more = scanChain(rest[digits:digits+size] + sharedUnit(rest[digits+size:]))
			more.Size, skip = digits+size, 0
		}
	}
	if more.Step == law.Absolute && !more.InSuppl() && (more.Top == law.ItemLevel && !law.IsKanji(first(rest[skip+more.Size:])) || more.Top == law.ParagraphLevel && c.Paragraph == 0) {
		c.Paragraph, c.Item, c.end = max(c.Paragraph, more.Paragraph), more.Item, c.end+skip+more.Size
		s.extend(c) // its item may follow likewise
	}
}

var impossibleNumber = regexp.MustCompile(`^第?(?:0+|[0-9]{5,})条(?:(?:第?[0-9]+[項号]))*|^第?[0-9]+条(?:の[0-9]+)*第?(?:0+[項号]|[0-9]+項第?0+号)`)

// digitsAt returns the text at an offset if it may begin with a number that no law has, and else "".
func (s *scanner) digitsAt(at int) string {
	text := s.text[at:min(len(s.text), at+40)]
	if !isDigit(first(strings.TrimPrefix(text, "第"))) || !strings.Contains(text, "条") {
		return ""
	}
	return text
}

// provisionAt reads the provision that is cited at an offset, and returns its end, or 0.
func (s *scanner) provisionAt(at int) int {
	if bad := impossibleNumber.FindString(s.digitsAt(at)); bad != "" {
		if s.mention(at, true); s.leads[at].Kind == Statute {
			s.add(Citation{Source: s.leads[at].Source, Impossible: true, start: max(s.leads[at].start, s.floor), end: at + len(bad)})
		}
		return at + len(bad)
	}
	ch := s.chainAt(at)
	if ch.end == 0 {
		return 0
	}
	if s.own.headings[at] {
		s.Internal++
		s.provision, s.floor = Citation{Source: Source{Kind: Document}, Address: ch.Address}, ch.end
		return ch.end
	}
	l, led := s.leads[at]
	if ch.Step == law.Absolute && (!led || l.Kind == Unnamed) && l.list == nil && (!ch.unitless || inWord(last(s.text[:at]))) {
		saved := s.antecedents
		s.mention(at, true)
		if l, led = s.leads[at]; ch.unitless && !l.Known {
			s.antecedents = saved
		}
	}
	c := Citation{SupplNumber: ch.supplNumber, Address: ch.Address, start: at, end: ch.end}
	switch {
	case ch.unitless && !s.takesBareNumber(l, at, ch):
		return 0
	case ch.Top == law.DivisionLevel:
		c.Division = s.text[at:ch.end]
	case ch.Top == law.AppendixLevel:
		c.Num, c.Paragraph, c.Item = "", 0, ""
	}
	var cites bool
	switch {
	case ch.Step != law.Absolute:
		cites = s.relative(&c, ch, l)
	case l.list != nil:
		cites = s.member(&c, ch, l.list)
	case led && (ch.Top <= law.ArticleLevel || l.Kind == Statute && !l.joined && s.gaps[at] < line):
		cites = s.named(&c, l)
	default:
		cites = s.bare(&c, ch)
	}
	if !cites {
		return ch.end
	}
	s.finish(&c)
	return c.end
}

// takesBareNumber reports whether a number without 条 is an article of the law before it.
func (s *scanner) takesBareNumber(l lead, at int, ch chain) bool {
	if l.list != nil { // 所法36、37
		return !strings.ContainsAny(s.text[l.list.start:l.list.end], units) && l.list.Kind == Statute && s.gaps[at] < wrap
	}
	if !l.Known || l.joined || s.gaps[at] >= wrap {
		return false
	}
	// 会社3 and 民1 need a second sign.
	return len(l.Name) > wide && endsName(last(l.Name)) && s.gaps[at] == noGap || ch.Paragraph != 0 ||
		s.gaps[at] == noGap && (strings.HasSuffix(s.text[:l.start], "（") || s.leads[l.start].list != nil && len(l.Name) == wide)
}

func (s *scanner) named(c *Citation, l lead) bool {
	if s.own.lookalikes[c.start] && s.gaps[c.start] >= wrap {
		c.Confidence = Likely
	}
	if l.whole > 0 && l.whole <= len(s.Citations) && s.Citations[l.whole-1].start >= l.start && s.Citations[l.whole-1].Num == "" {
		s.Citations[l.whole-1].end = 0
	}
	c.Source, c.start = l.Source, l.start
	if c.InSuppl() && c.Kind == Statute && strings.HasSuffix(s.text[:l.start], "改正") {
		c.Kind = Amending
	}
	return true
}

// member reads a later member of a list, which takes from the one before what it leaves out.
func (s *scanner) member(c *Citation, ch chain, before *Citation) bool {
	if ch.Top > law.ArticleLevel && !before.Numbered() {
		return false // a row of a 別表
	}
	if ch.Top != law.ArticleLevel && (before.Kind == Document || before.Confidence == Unlikely) {
		s.Internal++
		return false
	}
	c.Source, c.Confidence, c.Siblings = before.Source, before.Confidence, before.Siblings+1
	c.inherit(before, ch.Top)
	if ch.Top != law.ArticleLevel {
		return true
	}
	if before.InSuppl() && !c.InSuppl() && !c.Num.Before(before.Num) {
		c.Suppl, c.SupplNumber = law.OwnSuppl, before.SupplNumber
	}
	// Lists go upwards, so the 第5条 of 民法第415条及び第5条 may well be the contract's.
	if s.own.has[c.Num] && c.Num.Before(before.Num) || s.own.lookalikes[c.start] || s.own.private && c.Num.Head() <= smallArticle && before.Num.Head() > 2*smallArticle {
		c.Confidence = max(c.Confidence, Unlikely)
	} else if s.own.has[c.Num] || s.own.private && c.Num.Before(before.Num) {
		c.Confidence = max(c.Confidence, Likely)
	}
	return true
}

// inherit fills in the levels above top.
func (c *Citation) inherit(from *Citation, top law.Level) {
	if top > law.ArticleLevel && !c.InSuppl() {
		c.Num, c.Suppl, c.SupplNumber = from.Num, from.Suppl, from.SupplNumber
	}
	if top > law.ParagraphLevel {
		c.Paragraph = from.Paragraph
	}
}

// relative reads 同条, 同項 and 同号. 前条 and its kin are the text's own.
func (s *scanner) relative(c *Citation, ch chain, l lead) bool {
	before := &s.provision
	switch {
	case ch.Step != law.Same && l.Kind == Statute && ch.Step != law.This && !s.own.private:
		return true // 民法709条及び次条: reported, with no law
	case ch.Step != law.Same || before.Kind == Document || ch.Top < law.ArticleLevel:
		s.Internal++
		return false
	}
	if !before.Numbered() {
		return true // reported, with no law
	}
	c.Source, c.Confidence = before.Source, before.Confidence
	c.inherit(before, ch.Top+1)
	if ch.Top == law.ItemLevel {
		c.Item = before.Item
	}
	return true
}

var (
	// places follow the 条 of an address or a street.
	places = wordsOf("市 通 西 東 南 北 町 駅 丁目 河原 烏丸 城 家")
	// smallArticle is as far as the articles of most contracts go.
	smallArticle = 50
)

// bare reads a provision that no name precedes.
func (s *scanner) bare(c *Citation, ch chain) bool {
	written := s.text[c.start:c.end]
	formal := strings.HasPrefix(written, "第") || c.InSuppl()
	switch {
	case ch.Top == law.ItemLevel && !formal,
		!formal && ch.Top != law.AppendixLevel && (!isDigit(first(written)) && ch.Paragraph == 0 && len(written) <= 2*wide || places.starts(s.text[c.end:]) > 0):
		return false
	case ch.Top == law.ParagraphLevel && !c.InSuppl() && s.provision.Kind == Statute && s.provision.Num != "" && !s.own.private && c.start-s.provision.end < maxBracket*wide:
		c.Source, c.Confidence = s.provision.Source, max(s.provision.Confidence, Likely)
		c.inherit(&s.provision, ch.Top)
		return true
	case ch.Top != law.ArticleLevel:
		s.Internal++
		return false
	}
	if size := formerMarks.ends(s.text[:c.start]); size > 0 {
		c.Kind, c.start = Former, c.start-size
		return true
	}
	if s.own.has[c.Num] || strings.HasSuffix(s.text[:c.start], "本") {
		c.Kind = Document
		return true
	}
	if c.Source, c.Confidence = s.latest, Likely; s.own.private && (formal || c.Num.Head() <= smallArticle) || formal && c.Num.Head() <= smallArticle {
		c.Confidence = Unlikely
	}
	return true
}

var (
	listLinks = wordsOf("と や / - 、また 、さらに あるいは 、あるいは ないしは")
	provisos  = wordsOf("ただし書 但し書 但書")
)

// maxCaption is the length of the longest captions, in characters.
const maxCaption = 120

// finish reads what follows a provision, and records the citation.
func (s *scanner) finish(c *Citation) {
	if s.gaps[c.end] < line {
		rest := s.text[c.end:min(len(s.text), c.end+maxName)]
		size := ref.Qualifiers(rest)
		if r := first(rest); size > 0 && c.Item != "" && law.IsKatakana(r) {
			c.Subitem = string(r)
		}
		c.Proviso = provisos.starts(rest) > 0
		c.end += size
	}
	at := c.end + len(s.text[c.end:]) - len(strings.TrimPrefix(s.text[c.end:], " "))
	for n := 0; n < 3 && s.gaps[at] < line; n++ {
		inside, end := s.enclosed(at, "（", maxBracket)
		if end == 0 || s.own.headings[end] {
			break
		}
		if formerNotes.starts(inside) > 0 && len(inside) <= 6*wide || strings.HasSuffix(inside, "改正前") || strings.HasSuffix(inside, "改正前のもの") {
			c.Kind = Former
		} else if n == 0 && utf8.RuneCountInString(inside) <= maxCaption {
			c.Bracket = inside
		}
		// 第5条（定義）第2項
		if more := scanChain(s.text[end:]); more.Top == law.ParagraphLevel && more.Step == law.Absolute && c.Paragraph == 0 && s.gaps[end] < wrap {
			c.Paragraph, c.Item, end = more.Paragraph, more.Item, end+more.Size
			c.end = end
		}
		at = end
	}
	s.attribute(c, at)
	s.add(*c)
	if c.Bracket != "" {
		s.bracketUntil = max(s.bracketUntil, at)
	}
	if c.Confidence == Stated && c.Name != "" {
		s.remember(c.Source)
	}
	s.provision = *c
	if at > c.end {
		s.resume[at] = s.antecedents
	}
	if _, quoteEnd := s.enclosed(at, "「", maxQuote); quoteEnd > 0 {
		at = quoteEnd
	}
	at += ref.Qualifiers(s.text[at:min(len(s.text), at+maxName)])
	link, _ := ref.Connector(s.text[at:])
	link = max(link, listLinks.starts(s.text[at:]))
	// At the start of a line, a mark is a bullet.
	if sameLine := s.gaps[at] < wrap || s.gaps[at] == wrap && link > wide; sameLine && s.gaps[at+link] < paragraph && (link > 0 || at == c.end) {
		before := *c
		s.leads[at+link] = lead{mention: mention{Source: c.Source}, list: &before}
	}
}
