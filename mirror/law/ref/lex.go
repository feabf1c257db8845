package ref

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// wide is the size in bytes of every kana, common kanji and full-width mark.
const wide = phrase.Wide

func firstRune(s string) rune {
	if len(s) >= wide && s[0]&0xF0 == 0xE0 && s[1]&0xC0 == 0x80 && s[2]&0xC0 == 0x80 {
		return rune(s[0]&0x0F)<<12 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F)
	}
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) (r rune, size int) {
	if n := len(s); n >= wide && s[n-wide]&0xF0 == 0xE0 && s[n-2]&0xC0 == 0x80 && s[n-1]&0xC0 == 0x80 {
		return firstRune(s[n-wide:]), wide
	}
	return utf8.DecodeLastRuneInString(s)
}

// maxName bounds every look backwards for a name, in bytes.
const maxName = 40 * wide

// KanjiRun returns the unbroken kanji that s ends with: the best guess at the name of an unknown law.
func KanjiRun(s string) string {
	start := len(s)
	for len(s)-start < maxName {
		r, size := lastRune(s[:start])
		if !law.IsKanji(r) {
			break
		}
		start -= size
	}
	return s[start:]
}

// ScanLawNumber returns the size of the law number at the start of s, in any numerals, or 0. The
// numbers of 告示, 条約 and 条例 count too.
func ScanLawNumber(s string) int {
	at := phrase.PrefixSize(s, "昭和", "平成", "令和", "明治", "大正")
	if at == 0 && !isWesternYear(s) {
		return 0
	}
	for _, unit := range [...]string{"年", "月", "日"} {
		if size := numerals(s[at:]); size > 0 && strings.HasPrefix(s[at+size:], unit) {
			at += size + wide
		} else if unit == "年" {
			return 0
		}
	}
	for start := at; at-start < 2*maxName; at += wide {
		r := firstRune(s[at:])
		if r == '第' || r >= '0' && r <= '9' || r >= '０' && r <= '９' {
			serial := at + phrase.PrefixSize(s[at:], "第")
			size := numerals(s[serial:])
			if size == 0 || !phrase.Starts(s[serial+size:], "号", "號") ||
				!phrase.Ends(s[start:at], "法律", "令", "規則", "告示", "条約", "条例", "布告", "達", "規程", "立法") {
				return 0
			}
			return serial + size + wide
		}
		if !law.IsKanji(r) && !law.IsKatakana(r) && r != '・' && r != '、' {
			return 0
		}
	}
	return 0
}

// isWesternYear reports whether s starts as the numbers of Ryukyu's laws do: 千九百五十三年立法第四十四号.
func isWesternYear(s string) bool { return strings.HasPrefix(s, "千九百") }

// numerals returns the size of the digits, kanji numerals or 元 at the start of s.
func numerals(s string) int {
	at := phrase.PrefixSize(s, "元")
	for at < 12*wide {
		_, size := law.ScanNumber(s[at:])
		size += phrase.PrefixSize(s[at+size:], "〇")
		if size == 0 {
			break
		}
		at += size
	}
	return at
}

// Qualifiers returns the size of the words at the start of s that narrow the citation before them
// without ending its list: 各号, ただし書, 前段, イからハまで, の表. Brackets are left to the caller.
func Qualifiers(s string) int {
	at := 0
	for {
		size := 0
		switch r := firstRune(s[at:]); r {
		case '各', '本', 'た', '但', '前', '後', '中', '柱', 'ま', '迄':
			size = phrase.PrefixSize(s[at:], "各号列記以外の部分", "各号", "各項", "本文", "ただし書き", "ただし書", "但し書き", "但し書", "但書", "前段", "後段", "中段", "柱書き", "柱書", "まで", "迄")
		case 'の':
			size = tableRow(s[at:])
		case '、', '及', '又', '若', '並', 'か':
			// イ及びロ, 本文及びただし書, （１）から（３）まで
			if link, _ := Connector(s[at:]); link > 0 {
				next := s[at+link:]
				if label := SubitemSize(next) + phrase.PrefixSize(next, "ただし書", "後段", "各号"); label > 0 {
					size = link + label
				}
			}
		default:
			size = SubitemSize(s[at:])
		}
		if size == 0 {
			return at
		}
		at += size
	}
}

// tableRow reads の表, の表の第二号 and の三の項.
func tableRow(s string) int {
	if strings.HasPrefix(s, "の表") && !phrase.Starts(s, "の表示", "の表記", "の表明") {
		return len("の表")
	}
	if size := numerals(s[wide:]); size > 0 && strings.HasPrefix(s[wide+size:], "の項") {
		return wide + size + len("の項")
	}
	return 0
}

// SubitemSize returns the size of the sub-item's label at the start of s, such as イ or （１）, or 0.
func SubitemSize(s string) int {
	r := firstRune(s)
	if r == '（' {
		size := len(s[wide:]) - len(strings.TrimLeft(s[wide:], "０１２３４５６７８９0123456789ｉｖｘivxⅰⅱⅲⅳⅴ一二三四五六七八九十"))
		if size > 0 && strings.HasPrefix(s[wide+size:], "）") {
			return size + 2*wide
		}
		return 0
	}
	// The particles of katakana statutes are no labels.
	if !law.IsKatakana(r) || r == 'ノ' || r == 'ヲ' || law.IsKatakana(firstRune(s[wide:])) {
		return 0
	}
	if next := firstRune(s[wide:]); law.IsKanji(next) && !strings.ContainsRune("及又若並中本前後", next) {
		return 0
	}
	return wide
}

// Connector returns the size of the word at the start of s that joins the members of a list, or 0,
// and whether it opens a range.
func Connector(s string) (size int, opensRange bool) {
	size = phrase.PrefixSize(s, "から", "乃至", "ないし", "～", "〜", "~")
	if size > 0 {
		return size, true
	}
	size = phrase.PrefixSize(s, "、", "，", "・", ",")
	return size + phrase.PrefixSize(s[size:], "及び", "又は", "若しくは", "並びに", "および", "または", "もしくは", "ならびに",
		"及ビ", "又ハ", "若シクハ", "若クハ", "若ハ", "並ビニ", "並ニ", "及", "並"), false
}

// Closing returns the offset just past the bracket that closes the one at the start of s, or 0.
// Round brackets may be of either width. It reads no further than limit bytes.
func Closing(s string, limit int) int {
	opens, closes := "（(", "）)"
	if strings.HasPrefix(s, "「") {
		opens, closes = "「", "」"
	}
	depth := 0
	for i, r := range s[:min(limit, len(s))] {
		switch {
		case (r == '（' || r == '(' || r == '「') && strings.ContainsRune(opens, r):
			depth++
		case depth == 0:
			return 0
		case (r == '）' || r == ')' || r == '」') && strings.ContainsRune(closes, r):
			depth--
			if depth == 0 {
				return i + utf8.RuneLen(r)
			}
		}
	}
	return 0
}
