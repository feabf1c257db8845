package law

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// wide is the size in bytes of every kana, common kanji and full-width mark.
const wide = 3

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func spaces(s string) int { return len(s) - len(strings.TrimLeft(s, " 　")) }

// Level is a unit that a citation can name.
type Level uint8

// The levels, from the outermost.
const (
	NoLevel Level = iota
	DivisionLevel
	AppendixLevel
	ArticleLevel
	ParagraphLevel
	ItemLevel
)

// Levels is the set of levels that a chain spells out, by number or by a word such as 前条.
type Levels uint8

// Has reports whether the set has that level.
func (l Levels) Has(level Level) bool { return l&(1<<level) != 0 }

// Step says how the first link of a chain is counted.
type Step uint8

// The steps.
const (
	Absolute Step = iota // 第五条
	Same                 // 同条
	Previous             // 前条, 前二項, 前各号
	Next                 // 次条
	This                 // 本条
)

// Chain is a citation without its law: 附則第五条の二第一項第三号, 前条第二項, 別表第一, 第二編第三章.
type Chain struct {
	Size    int   // in bytes; 0 when there is none
	Top     Level // the outermost level that it names
	Step    Step
	Count   int // how many a Previous or Next step spans; 0 for 前各号
	Address     // the numbers that it spells out; its Suppl is 0 or OwnSuppl
	Levels  Levels
}

// Style is how strictly citations are spelled.
type Style uint8

// The styles.
const (
	Statute Style = iota // always with 第, and without spaces
	Draft                // also 709条, 36条 1項, 第30の2条, 709条の2
)

// ScanChain reads the chain at the start of s.
func ScanChain(s string, style Style) Chain {
	var c Chain
	at := 0
	if strings.HasPrefix(s, "附則") || style == Draft && strings.HasPrefix(s, "付則") {
		c.Suppl, at = OwnSuppl, len("附則")
	}
	if strings.HasPrefix(s[at:], "別表") {
		at += c.scanAppendix(s[at:], style)
	} else if !c.InSuppl() {
		at = c.scanStep(s)
	}
	last := c.Top
	for {
		gap := 0
		if style == Draft && at > 0 {
			gap = spaces(s[at:])
		}
		level, n, size := scanLink(s[at+gap:], style)
		// Only divisions nest in their own kind, and 第二章第五条 is two citations.
		if size == 0 || level <= last && level != DivisionLevel || last != NoLevel && (level == DivisionLevel) != (last == DivisionLevel) {
			break
		}
		c.add(level, n)
		last, at = level, at+gap+size
	}
	if c.Top != NoLevel {
		c.Size = at
	}
	return c
}

func (c *Chain) add(level Level, n Num) {
	c.Levels |= 1 << level
	if c.Top == NoLevel {
		c.Top = level
	}
	switch level {
	case AppendixLevel:
		c.Kind, c.Title = Appendix, OnlyAppendix
		if n != "" {
			c.Title += n.KanjiLabel("")
		}
	case ArticleLevel:
		c.Num = n
	case ParagraphLevel:
		c.Paragraph = n.Head()
	case ItemLevel:
		c.Item = n
	case NoLevel, DivisionLevel:
	}
}

func (c *Chain) scanAppendix(s string, style Style) int {
	at := len("別表")
	digits := at
	if strings.HasPrefix(s[at:], "第") {
		digits += len("第")
	}
	head, size := ScanNumber(s[digits:])
	after := firstRune(s[digits+size:])
	// 別表第三号 is an item of the only 別表, and 別表二の項 a row of it.
	if size == 0 || unitLevel(after) != NoLevel || strings.HasPrefix(s[digits+size:], "の項") {
		c.add(AppendixLevel, "")
		return at
	}
	n, more := scanBranches(s[digits+size:], WholeNum(head), style)
	c.add(AppendixLevel, n)
	return digits + size + more
}

func (c *Chain) scanStep(s string) int {
	var step Step
	switch firstRune(s) {
	case '同':
		step = Same
	case '前':
		step = Previous
	case '次':
		step = Next
	case '本':
		step = This
	default:
		return 0
	}
	at, count := wide, 1
	if step == Previous || step == Next {
		if n, size := ScanNumber(s[at:]); n > 0 {
			at, count = at+size, n
		} else if strings.HasPrefix(s[at:], "各") && step == Previous {
			at, count = at+wide, 0
		}
	}
	level := scanUnit(s[at:])
	if level == NoLevel || level == DivisionLevel && (step == This || strings.HasPrefix(s[at:], "目") && IsKanji(firstRune(s[at+wide:]))) {
		return 0
	}
	c.Step, c.Count = step, count
	c.add(level, "")
	return at + wide
}

// scanLink reads one of 第五条の二, 第一項, 第三号 and 第二章.
func scanLink(s string, style Style) (level Level, n Num, size int) {
	if strings.HasPrefix(s, "第") {
		size = len("第")
	} else if style == Statute {
		return NoLevel, "", 0
	}
	if style == Draft && size > 0 {
		size += spaces(s[size:])
	}
	head, digits := ScanNumber(s[size:])
	if head == 0 {
		return NoLevel, "", 0
	}
	n, size = WholeNum(head), size+digits
	if style == Draft {
		n, digits = scanBranches(s[size:], n, Statute)
		size += digits + spaces(s[size+digits:])
	}
	level = scanUnit(s[size:])
	if level == NoLevel {
		return NoLevel, "", 0
	}
	size += wide
	if level != ParagraphLevel {
		n, digits = scanBranches(s[size:], n, style)
		size += digits
	}
	return level, n, size
}

func unitLevel(r rune) Level {
	switch r {
	case '条', '條':
		return ArticleLevel
	case '項':
		return ParagraphLevel
	case '号', '號':
		return ItemLevel
	case '編', '章', '節', '款', '目':
		return DivisionLevel
	}
	return NoLevel
}

// scanUnit reads 条, 項, 号 or 章, unless it begins another word.
func scanUnit(s string) Level {
	level := unitLevel(firstRune(s))
	if level != NoLevel && len(s) >= 2*wide {
		switch s[:2*wide] {
		case "条約", "条例", "条件", "条項", "条文", "項目", "号俸", "号機", "号棟", "号線", "編成", "編入", "目的", "目標":
			return NoLevel
		}
	}
	return level
}

// maxBranchBytes is far more than the branches of any real number take.
const maxBranchBytes = 40 * wide

// scanBranches reads の二の三, but not the の二 of 第五条の二以上の, which counts something.
func scanBranches(s string, n Num, style Style) (Num, int) {
	at := 0
	for at < maxBranchBytes && (strings.HasPrefix(s[at:], "の") || strings.HasPrefix(s[at:], "ノ")) {
		b, size := ScanNumber(s[at+wide:])
		after := s[at+wide+size:]
		if b < 2 || counts(after) {
			break
		}
		// In a draft, 5条の2項 is a paragraph.
		if level := unitLevel(firstRune(after)); level != NoLevel && (level != ArticleLevel || style == Draft) {
			break
		}
		n, at = n+"_"+WholeNum(b), at+wide+size
	}
	return n, at
}

var quantityWords = []string{"以上", "以内", "の項", "パーセント", "メートル", "キロ", "トン", "か月", "か年", "ヶ月", "カ月"}

// counts reports whether s begins with what makes the number before it a quantity or a word.
func counts(s string) bool {
	switch firstRune(s) {
	case '分', '年', '月', '日', '週', '人', '倍', '個', '箇', '回', '割', '万', '億', '円', '歳', '時', '級', '種', '親', '者', '輪', '次', '酸', '塩', 'つ', '事', '段', '歩', '字', '葉':
		return true
	case '以', 'の', 'パ', 'メ', 'キ', 'ト', 'か', 'ヶ', 'カ':
		return slices.ContainsFunc(quantityWords, func(word string) bool { return strings.HasPrefix(s, word) })
	}
	return false
}
