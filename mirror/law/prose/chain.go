package prose

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// chain is a law.Chain with what drafts add to it.
type chain struct {
	law.Chain
	end         int
	supplNumber string
	// unitless marks the 709 of 民709.
	unitless               bool
	uncircled              bool
	impossible, unreadable bool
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
	c = s.badNumberAt(at)
	if c.end > 0 {
		return c
	}
	text := s.untilBreak(at)
	c.Chain = scanChain(text)
	if c.Size == 0 {
		return s.numberAt(at)
	}
	if isNumeral(last(text[:c.Size])) && counted.starts(text[c.Size:]) > 0 {
		c.Chain = scanChain(text[:max(strings.LastIndex(text[:c.Size], "の"), 0)])
	}
	if c.Size > 0 {
		c.end = at + c.Size
		s.extend(&c)
		s.badTail(&c)
	}
	return c
}

// untilBreak returns the text at an offset as far as one chain can run. A line that begins with a
// number is not the rest of a chain that is complete, unless that number is a paragraph's.
func (s *scanner) untilBreak(at int) string {
	text := s.after(at)
	for i := 1; i < len(text); i++ {
		g := s.gaps[at+i]
		if g < line {
			continue
		}
		complete := strings.ContainsRune(units, last(text[:i])) || !isNumeral(last(text[:i])) && g == paragraph && last(text[:i]) != '第'
		next := scanChain(text[i:])
		if complete && (next.Top != law.ParagraphLevel || next.Step != law.Absolute || s.inHeading(at) || g == paragraph && s.gaps[at+i+next.Size] != noGap) {
			return text[:i]
		}
	}
	return text
}

const anyNumeral = `[0-9〇一二三四五六七八九十百千万壱弐参拾廿卅○●×△□XxN]`

var (
	impossibleNumber = phrase.Pattern(`^第?(?:0+|[0-9]{5,})条(?:第?[0-9]+[項号])*`)
	anyArticle       = phrase.Pattern(`^第?` + anyNumeral + `+[条條]`)
	anyPart          = phrase.Pattern(`^(?:第?` + anyNumeral + `+[項号])+`)
	zeroPart         = phrase.Pattern(`^第?0+[項号]`)
)

// badNumberAt reads an article whose number no law has (第0条), or is no number (第三十二十条, 第○条).
func (s *scanner) badNumberAt(at int) chain {
	text := s.text[at:min(len(s.text), at+16*wide)]
	c := chain{Chain: law.Chain{Top: law.ArticleLevel}}
	if !strings.ContainsAny(text, "条條") {
		return chain{}
	}
	if bad := impossibleNumber().FindString(text); bad != "" {
		c.impossible, c.end = true, at+len(bad)
		return c
	}
	bad := anyArticle().FindString(text)
	if bad == "" || scanChain(bad).Size > 0 || law.IsKanji(first(text[len(bad):])) && first(text[len(bad):]) != '第' {
		return chain{}
	}
	c.unreadable, c.end = true, at+len(bad)
	return c
}

// badTail takes in a paragraph, item or branch that cannot be read, so that the rest is not confirmed.
func (s *scanner) badTail(c *chain) {
	rest := s.after(c.end)
	if c.Top < law.ArticleLevel || s.gaps[c.end] != noGap {
		return
	}
	if strings.HasPrefix(rest, "の1") && c.Paragraph == 0 && c.Item == "" && s.closesNumber(c.end+len("の1")) {
		c.impossible, c.end = true, c.end+len("の1")
		return
	}
	bad := anyPart().FindString(rest)
	if bad != "" && scanChain(bad).Size == 0 {
		c.impossible = zeroPart().MatchString(bad)
		c.unreadable, c.end = !c.impossible, c.end+len(bad)
	}
}

// numberAt reads a number without its unit: one that it shares with the end of its list (90、95条,
// 1・2項), or else an article's (所法36①, 附則24).
func (s *scanner) numberAt(at int) (c chain) {
	rest, inSuppl := strings.CutPrefix(s.text[at:], "附則")
	rest, formal := strings.CutPrefix(rest, "第")
	start := len(s.text) - len(rest)
	end := start + branchedNumber(rest)
	if end == start {
		return c
	}
	unit := sharedUnit(s.text[end:])
	if unit == "" && !formal && isDigit(first(rest)) {
		c = s.shorthandAt(start, end)
	} else if c.Chain = scanChain(s.text[start:end] + unit); c.Size > 0 {
		c.end = end
		s.extend(&c)
	}
	if inSuppl {
		c.Suppl = law.OwnSuppl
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

// partLinks may stand between an article and its paragraph. The bar parts the cells of a table.
var partLinks = wordsOf("の | 中")

// extend reads the paragraph or item after a chain that law.ScanChain leaves: ①, ①二, の2項 and the 1
// of 1・2項.
func (s *scanner) extend(c *chain) {
	if c.Item != "" || c.Top < law.AppendixLevel || s.gaps[c.end] >= line {
		return
	}
	if s.gaps[c.end] == noGap && s.extendShorthand(c) {
		return
	}
	if c.Top == law.AppendixLevel {
		s.extendAppendix(c)
		return
	}
	rest := s.text[c.end:]
	skip := partLinks.starts(rest)
	more := scanChain(rest[skip:])
	if more.Size == 0 {
		digits := len(rest) - len(strings.TrimPrefix(rest, "第"))
		if size := branchedNumber(rest[digits:]); size > 0 {
			more = scanChain(rest[digits:digits+size] + sharedUnit(rest[digits+size:]))
			more.Size, skip = digits+size, 0
		}
	}
	isItem := more.Top == law.ItemLevel && !law.IsKanji(first(rest[skip+more.Size:]))
	if more.Step == law.Absolute && !more.InSuppl() && (isItem || more.Top == law.ParagraphLevel && c.Paragraph == 0) {
		c.Paragraph, c.Item, c.end = max(c.Paragraph, more.Paragraph), more.Item, c.end+skip+more.Size
		s.extend(c) // its item may follow likewise
	}
}

var (
	appendixLink = phrase.Pattern(`^(?:\p{Han}{2,6}表)?の?`)
	appendixRow  = phrase.Pattern(`^の?([0-9一二三四五六七八九十百]+)の?項`)
)

// extendAppendix reads the item of 別表第二の第7号 and 別表第一課税物件表第17号, or the row of
// 別表第二の8の項.
func (s *scanner) extendAppendix(c *chain) {
	if row := appendixRow().FindStringSubmatch(s.after(c.end)); row != nil {
		n, _ := law.ScanNumber(row[1])
		c.Item, c.end = law.WholeNum(n), c.end+len(row[0])
		return
	}
	skip := len(appendixLink().FindString(s.after(c.end)))
	if more := scanChain(s.text[c.end+skip:]); more.Top == law.ItemLevel && more.Step == law.Absolute && !more.InSuppl() {
		c.Item, c.end = more.Item, c.end+skip+more.Size
	}
}
