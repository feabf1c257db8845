package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Tax writing and commentaries leave out 条, 項 and 号, and tell them apart by script: in 消法2①八イ the
// article is in digits, the paragraph is circled and the item is in kanji.

// shorthandAt reads the article in digits between two offsets, with its paragraph and item.
func (s *scanner) shorthandAt(start, end int) chain {
	digits, paragraph := s.text[start:end], 0
	if cut := s.widthChange(start, end); cut > 0 { // ① was a picture, and is now a narrow 1: 法令５1五
		digits = s.text[start:cut]
		paragraph, _ = law.ScanNumber(s.text[cut:end])
	}
	c := chain{Chain: scanChain(digits + "条"), end: end, unitless: true}
	if c.Size == 0 {
		return chain{}
	}
	c.Paragraph, c.uncircled = paragraph, paragraph != 0
	if s.gaps[end] == noGap {
		s.extendShorthand(&c)
	}
	if c.end == end && !s.closesNumber(end) {
		return chain{}
	}
	return c
}

// widthChange returns where a wide digit is followed by a narrow one between two offsets, or 0.
func (s *scanner) widthChange(start, end int) int {
	for i := start + 1; i < end; i++ {
		if isDigit(rune(s.text[i-1])) && isDigit(rune(s.text[i])) && s.original[s.origin[i-1]] >= utf8.RuneSelf && s.original[s.origin[i]] < utf8.RuneSelf {
			return i
		}
	}
	return 0
}

// extendShorthand reads a circled paragraph and an item in kanji, and reports whether it read an item.
func (s *scanner) extendShorthand(c *chain) bool {
	if item := law.Circled(first(s.text[c.end:])); item > 0 && last(s.text[:c.end]) == '項' && !s.labelsWords(c.end+wide) { // 770条1項⑤
		c.Item, c.end = law.WholeNum(item), c.end+wide
		return true
	}
	if n, size := circled(s.text[c.end:]); n > 0 && c.Paragraph == 0 && c.Top != law.AppendixLevel {
		c.Paragraph, c.end = n, c.end+size
		if item := law.Circled(first(s.text[c.end:])); item > 0 && law.Circled(last(s.text[:c.end])) == 0 && s.gaps[c.end] == noGap { // 362Ⅳ①
			c.Item, c.end = law.WholeNum(item), c.end+wide
			return true
		}
	} else if !c.unitless && c.Top != law.AppendixLevel {
		return false
	}
	// The item of an appendix is in whichever script its title is not: 別表第2七, 別表第二7.
	if s.gaps[c.end] != noGap || isDigit(first(s.text[c.end:])) && (c.Top != law.AppendixLevel || isDigit(last(s.text[:c.end]))) {
		return false
	}
	item, size := s.shorthandItem(c.end)
	c.Item, c.end = item, c.end+size
	return size > 0
}

// labelsWords reports whether the ① that ends at an offset numbers the writer's own list: ①故意, ①の要件.
func (s *scanner) labelsWords(end int) bool {
	return s.namesThing(end) || strings.HasPrefix(s.text[end:], "の要件")
}

var afterItem = wordsOf("参照 括弧 柱書 本文 前段 後段 但書 等 及 又 若 並 関係")

// shorthandItem reads the 十二の八 at an offset, unless it begins a word (一定, 三つ), or the ⅱ.
func (s *scanner) shorthandItem(at int) (item law.Num, size int) {
	rest := s.text[at:]
	if r := first(rest); r >= 'ⅰ' && r <= 'ⅻ' {
		return law.WholeNum(int(r-'ⅰ') + 1), wide
	}
	size = branchedNumber(rest)
	next := first(rest[size:])
	if size == 0 || s.gaps[at+size] == noGap && (law.IsKanji(next) && afterItem.starts(rest[size:]) == 0 || next == 'つ') {
		return "", 0
	}
	item, err := law.ParseNum(rest[:size], "号")
	if err != nil {
		return "", 0
	}
	return item, size
}

// circled reads the number of a paragraph at the start of s: ①, Ⅰ, or 丸1 as web pages spell it out.
func circled(s string) (n, size int) {
	r := first(s)
	switch {
	case isRoman(r):
		return int(r-'Ⅰ') + 1, wide
	case r == '丸' && isDigit(first(s[wide:])):
		n, size = law.ScanNumber(s[wide:])
		return n, wide + size
	}
	return law.Circled(r), wide
}

var (
	afterNumberWords = wordsOf("参照 等 ほか など 及び 又は 括弧 かっこ 柱書 本文 前段 後段 ただし書 但書 各号 各項 表 の規定 の適用 の要件 の「 類推 違反 関係")
	// goesOn matches the rest of an amount or a date whose first part looks like a number on its own.
	goesOn = phrase.Pattern(`^(?:、0|・[0-9]{1,2}・[0-9]{1,2}[^0-9、・）])`)
)

// closesNumber reports whether what follows a number shows that it counts nothing.
func (s *scanner) closesNumber(end int) bool {
	rest := s.after(end)
	if goesOn().MatchString(rest) {
		return false
	}
	return rest == "" || strings.ContainsRune("）」（、。・|~;/ はにをがと", first(rest)) || afterNumberWords.starts(rest) > 0
}

// takesBareNumber reports whether a number without 条, at an offset, is an article of the law before it.
func (s *scanner) takesBareNumber(l lead, at int, ch chain) bool {
	if l.list != nil { // 所法36、37
		return (l.list.Shorthand || l.list.Title != "" && ch.InSuppl()) && s.gaps[at] < line
	}
	if l.Name == "" {
		return s.isMarkedArticle(at, ch)
	}
	if l.joined || s.gaps[at] >= line || l.Kind > Amending {
		return false
	}
	// 会社3, 令2 and the 民法1 of a heading need a second sign.
	detailed := ch.Paragraph != 0 || ch.InSuppl()
	before := last(s.text[:l.start])
	listed := before == '（' || s.leads[l.start].list != nil || l.start > 0 && s.floor >= l.start-wide
	switch {
	case detailed, s.afterSectionSign(at):
		return true
	case s.gaps[at] == space, l.Kind == Unnamed && isDigit(before): // 昭63法108 is a law's number
		return false
	case l.Kind == Unnamed:
		return listed || ch.Item != "" || strings.Contains(string(ch.Num), "_") || ch.Num.Head() > maxEraYear || l.Name == "法"
	case !l.Known && l.Kind != Former:
		return listed && notLaws.ends(l.Name) == 0
	}
	return listed && (len(l.Name) == wide || before == '（' || endsName(last(l.Name))) || s.standsAlone(l, ch)
}

// afterSectionSign reports whether § stood before an offset.
func (s *scanner) afterSectionSign(at int) bool {
	origin := int(s.origin[at])
	return last(strings.TrimSpace(string(s.original[max(0, origin-2):origin]))) == '§'
}

// figures are numbered as 図3Ⅰ is.
var figures = wordsOf("図 表 資料 問 例 注")

// isMarkedArticle reports whether a number with no law before it is marked as an article, as study notes
// do with 96Ⅲ, §709 and （415①）. The sections of a text have such marks too, but small numbers.
func (s *scanner) isMarkedArticle(at int, ch chain) bool {
	before, large := s.text[:at], ch.Num.Head() > smallArticle
	switch {
	case ch.InSuppl(), ch.Num.Head() > maxArticle, ownParts.ends(before) > 0, figures.ends(before) > 0, strings.ContainsRune("-.", last(before)),
		isRoman(last(before)): // 百選Ⅱ85①
		return false
	case strings.ContainsFunc(s.text[at:ch.end], isRoman):
		return large || s.gaps[at] < line
	}
	inForm := strings.Contains(s.text[max(s.sentenceStart(at), at-maxName):at], "別表") // 別表四の「52①」 is a cell of a tax return
	return large && (s.afterSectionSign(at) || ch.Paragraph != 0 && s.home != nil && s.wordBefore(at) == "" && !inForm)
}

// maxArticle is above the number of every article, and below every year.
const maxArticle = 1100

func isRoman(r rune) bool { return r >= 'Ⅰ' && r <= 'Ⅻ' }

// maxEraYear is more than any year that 令 can stand before as 令和.
const maxEraYear = 12

// standsAlone reports whether a law's name and a number are a citation with no other sign.
func (s *scanner) standsAlone(l lead, ch chain) bool {
	if entry, match, _ := abbrev.Lookup(l.Name); match == abbrev.MatchAbbreviation && entry.Domain == "tax" {
		return true
	}
	n := ch.Num.Head()
	isVolume := n < 10 && ch.Item == "" && !strings.Contains(string(ch.Num), "_")
	isName := len(l.Name) > wide && endsName(last(l.Name)) || codes.has(l.Name+"法") || last(l.Name) == '訴'
	return isName && !isVolume && n <= maxArticle
}

// shorthandMemberAt reads a later member of a list that only the one before makes a citation: the ②
// of 36①②, the 九 of 2①八、九, and the 第六 of 別表第三、第六.
func (s *scanner) shorthandMemberAt(at int, before *Citation) (c chain) {
	rest, written := s.text[at:], s.text[before.start:before.end]
	if item := law.Circled(first(rest)); item > 0 && before.Item != "" && law.Circled(last(written)) > 0 { // 542条1項①~⑤
		c = chain{Chain: law.Chain{Top: law.ItemLevel}, end: at + wide}
		c.Item = law.WholeNum(item)
	} else if n, size := circled(rest); n > 0 && (before.Shorthand && before.Paragraph != 0 || strings.ContainsFunc(written, isCircle)) {
		c = chain{Chain: law.Chain{Top: law.ParagraphLevel}, end: at + size}
		c.Paragraph = n
		c.Item, size = s.shorthandItem(c.end)
		c.end += size
	} else if size := branchedNumber(strings.TrimPrefix(rest, "第")); before.Title != "" && before.Item == "" && strings.HasPrefix(rest, "第") && size > 0 {
		c = chain{Chain: scanChain("別表" + rest[:wide+size]), end: at + wide + size}
	} else if before.Shorthand && before.Item != "" && !isDigit(first(rest)) {
		c = chain{Chain: law.Chain{Top: law.ItemLevel}}
		c.Item, size = s.shorthandItem(at)
		c.end = at + size
	}
	if label, _ := s.subitemAt(c.end); c.end <= at || !s.closesNumber(c.end) && label == "" && law.Circled(first(s.text[c.end:])) == 0 {
		return chain{}
	}
	return c
}

func isCircle(r rune) bool { return law.Circled(r) > 0 || r == '丸' }

// rangeEnd completes the 7 of 15の3~7, which is 15の7.
func rangeEnd(from, to law.Num) law.Num {
	cut := strings.LastIndexByte(string(from), '_')
	if cut < 0 || strings.Contains(string(to), "_") || !to.Before(from) {
		return to
	}
	return from[:cut+1] + to
}
