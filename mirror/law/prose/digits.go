package prose

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const (
	kanjiDigits = "〇一二三四五六七八九"
	units       = "条條項号號"
)

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isNumeral(r rune) bool {
	return isDigit(r) || r >= '〇' && strings.ContainsRune(kanjiDigits+"十百千", r)
}

// closeUp removes the spaces inside a name or number whose characters are all set apart, as justified
// text and OCR leave them: 失 業 保 険 法 1 7 条.
func closeUp(cells []cell) {
	apart := false // whether the cell before had a gap before it
	for i := 1; i+1 < len(cells); i++ {
		before, c, next := cells[i-1].r, cells[i], cells[i+1]
		lone := (apart || i == 1) && c.gap == space && next.gap != noGap
		apart = c.gap != noGap
		switch {
		case !lone || strings.ContainsRune(units+"第", before) || strings.ContainsRune(units+"第", c.r) || isNumeral(before) != isNumeral(c.r):
		case isNumeral(c.r) && afterBranchMark(cells, i) && strings.ContainsRune(units, next.r): // 32条の 2 1 項
		case isNumeral(c.r), inWord(before) && inWord(c.r):
			cells[i].gap = noGap
		}
	}
}

// spellDigits rewrites the 七〇九条 of vertical writing as 709条.
func spellDigits(cells []cell) {
	for i := 0; i < len(cells); i++ {
		end, digits := i, true
		for end < len(cells) && isNumeral(cells[end].r) && (end == i || cells[end].gap == noGap) {
			digits = digits && strings.ContainsRune(kanjiDigits, cells[end].r)
			end++
		}
		numbers := end < len(cells) && strings.ContainsRune(units, cells[end].r) || i > 1 && cells[i-1].r == 'の' && cells[i-2].r == '条'
		if digits && numbers && end-i > 1 {
			for n := i; n < end; n++ {
				cells[n].r = '0' + rune(strings.IndexRune(kanjiDigits, cells[n].r)/wide) //nolint:gosec // a digit
			}
		}
		i = max(i, end-1)
	}
}

// thousandsComma reports whether the ith cell is the comma of 1,050条.
func thousandsComma(cells []cell, i int) bool {
	return cells[i].r == '、' && i > 1 && i+4 < len(cells) && cells[i-1].r == '1' && !isDigit(cells[i-2].r) && cells[i+1].r == '0' && cells[i+4].r == '条'
}

// mendNumbers rewrites the ways of typing a number that no statute has: 第ニ条 with a katakana, the
// 32-2条 of a branch and the 709-711条 of a range.
func mendNumbers(cells []cell) {
	for i := 1; i+1 < len(cells); i++ {
		before, c, next := cells[i-1].r, &cells[i], cells[i+1].r
		switch {
		case c.r == 'ニ' && before == '第' && !law.IsKatakana(next):
			c.r = '二'
		case c.r == 'ー' && before == '第' && strings.ContainsRune(units, next):
			c.r = '一'
		case c.r == '-' && c.gap == noGap && isDigit(before) && isDigit(next) && afterNumber(cells, i+1) == '条':
			c.r = 'の'
			if numberValue(cells, i+1) > numberValue(cells, numberStart(cells, i)) {
				c.r = '~'
			}
		}
	}
}

// numberValue returns the value of the digits that begin at the ith cell.
func numberValue(cells []cell, i int) int {
	value := 0
	for _, c := range cells[i:min(len(cells), i+8)] {
		if !isDigit(c.r) {
			break
		}
		value = 10*value + int(c.r-'0')
	}
	return value
}

// endsNumber reports whether the gap before the ith cell has to stay, so that 32条の2 1項 is not
// read as 32条の21項. A line break inside the number of an article does not.
func endsNumber(cells []cell, i int) bool {
	c := cells[i]
	switch {
	case i == 0 || c.gap == noGap || !isNumeral(cells[i-1].r):
		return false
	case strings.ContainsRune("年月日", c.r):
		return c.gap != wrap && afterBranchMark(cells, i)
	case !isNumeral(c.r):
		return c.gap != wrap && !strings.ContainsRune(units+"の、", c.r)
	case c.gap == space:
		return true
	case c.gap == wrap:
		return !strings.ContainsRune(beforeArticles+"条項", beforeNumber(cells, i))
	}
	return beginsLine(cells, i) || !strings.ContainsRune(beforeArticles, beforeNumber(cells, i)) || afterNumber(cells, i) != '条'
}

// beforeArticles are the characters that stand before the number of an article: the end of a law's
// name, or of 及び or 又は.
const beforeArticles = "第法律令則同、・びは"

func afterBranchMark(cells []cell, i int) bool { return beforeNumber(cells, i) == 'の' }

// numberStart returns the first cell of the number that ends at the ith, looking back eight at most.
func numberStart(cells []cell, i int) int {
	start := i
	for start > max(0, i-8) && isNumeral(cells[start-1].r) {
		start--
	}
	return start
}

// beginsLine reports whether a line begins within the number that ends at the ith cell.
func beginsLine(cells []cell, i int) bool {
	return slices.ContainsFunc(cells[numberStart(cells, i):i], func(c cell) bool { return c.gap != noGap && c.gap != space })
}

// beforeNumber returns the character before the number that ends at the ith cell.
func beforeNumber(cells []cell, i int) rune {
	if start := numberStart(cells, i); start > 0 {
		return cells[start-1].r
	}
	return 0
}

// afterNumber returns the character after the number that begins at the ith cell.
func afterNumber(cells []cell, i int) rune {
	for _, c := range cells[i:min(len(cells), i+8)] {
		if !isNumeral(c.r) {
			return c.r
		}
	}
	return 0
}
