package prose

import (
	"regexp"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

const (
	number = `[0-9〇一二三四五六七八九十百千元]{1,6} ?`
	era    = `(?:明治|大正|昭和|平成|令和|[明大昭平令MTSHR])\.?`
	date   = `(?:` + era + `)?` + number + `[年.・/]` + number + `[月.・/]` + number + `日?`
	bench  = `(?:第?[一二三123]小法廷|大法廷|\p{Han}{1,4}支部)?`
	report = `(?:民集|刑集|民録|刑録|集民|集刑|判時|判タ|労判|金判|金法|訟月|税資|判例時報|判例タイムズ|労働判例)` + number + `[巻号輯](?:` + number + `号)?(?:` + number + `頁)?`
	docket = era + number + `年?（[\p{Han}\p{Hiragana}\p{Katakana}]{1,3}）第?` + number + `号`
	serial = `第?[0-9]{1,4}(?:[-の][0-9]{1,3}){0,4}(?:第[0-9]{1,4})?号?`
)

// otherSources are the citations that have no 条. A pattern is tried only where one of its first
// characters stands, and reads a bounded length.
var otherSources = []struct {
	kind    Kind
	firsts  string
	pattern func() *regexp.Regexp
	// named says that the word before the match belongs to it: the 東京 of 東京地判.
	named bool
}{
	{Precedent, "最大高地家簡", phrase.Pattern(`^(?:(?:最[大一二三123]?小?|大連?|[高地家簡](?:\p{Han}{1,4}支)?)[判決審]|(?:最高|[高地家簡]方?等?庭?易?)裁(?:判所)?|大審院)` +
		bench + `(?:判決|決定)?[、・（]?(?:` + docket + `[、・]?)?(?:同?` + date + `)` + bench + `(?:判決|決定)?(?:[、・]?` + report + `)?`), true},
	{Precedent, "民刑集判労金訟税", phrase.Pattern(`^` + report), false},
	{Precedent, "明大昭平令", phrase.Pattern(`^(?:` + docket + `|` + date + bench + `(?:判決|裁決|最[大一二三]?小?[判決]|\p{Han}{2,4}[地高][判決]|最高裁\p{Han}{0,9}|\p{Han}{1,5}[地高]裁\p{Han}{0,6}))`), false},
	{Circular, "通", phrase.Pattern(`^通達?」?` + `[0-9]{1,3}(?:の[0-9]{1,2}){0,3}(?:（[0-9]{1,2}）|[・~][0-9]{1,3}共?)?(?:[-ー][0-9]{1,3}(?:の[0-9]{1,2})?){1,3}`), true},
	{Circular, "通告", phrase.Pattern(`^(?:通達|告示)」?(?:第` + number + `号?|[0-9]{1,4}号?)`), true},
	{Circular, "通", phrase.Pattern(`^通[0-9]{1,3}(?:（[0-9]{1,2}）)?`), true},
	{Circular, "基発雇職保医", phrase.Pattern(`^(?:基発|基収|基監発|発基|雇児発|雇均発|職発|保発|医政発)` + serial), false},
	{Circular, "課直", phrase.Pattern(`^(?:課|直)[法個消資審所][0-9]{1,2}-[0-9]{1,3}`), false},
	{Circular, "ガ指", phrase.Pattern(`^(?:ガイドライン|指針)(?:（\p{Han}{1,12}）)?[0-9]{1,2}(?:-[0-9]{1,2}){1,4}`), true},
	{Circular, "付", phrase.Pattern(`^付け?\p{Han}{1,8}第[0-9]{1,5}号`), false},
	{Bylaw, "条", phrase.Pattern(`^条例第?` + number + `号`), true},
}

// otherSourceAt reads the citation of a 通達, 告示 or judgment at an offset, and returns its end, or 0.
func (s *scanner) otherSourceAt(at int, r rune) int {
	if !law.IsKanji(r) && r != 'ガ' {
		return 0
	}
	for _, other := range otherSources {
		if !strings.ContainsRune(other.firsts, r) {
			continue
		}
		size := len(strings.TrimSuffix(other.pattern().FindString(s.after(at)), " "))
		if size == 0 {
			continue
		}
		c := Citation{Claim: Claim{Source: Source{Kind: other.kind}}, start: at, end: at + size}
		if other.named && r != '最' && r != '大' {
			c.start -= len(s.wordBefore(at))
		}
		if r == '通' && !strings.HasPrefix(s.text[at:], "通達") && !circularStems.has(string(last(s.text[c.start:at]))) {
			continue // 大通1-2-3 is an address
		}
		if other.kind == Circular && strings.HasPrefix(s.text[c.end:], "条") {
			continue // 基本通達第63条 is read as a law's article is
		}
		if r == '通' {
			c.end = s.circularListEnd(c.end)
		}
		s.add(c)
		return c.end
	}
	return 0
}

var circularMember = phrase.Pattern(`^[、・~][0-9]+(?:[-の][0-9]+|（[0-9]+）)*`)

// circularListEnd passes over the rest of 消基通5-1-1・2、5-2-4~8.
func (s *scanner) circularListEnd(end int) int {
	for {
		size := len(circularMember().FindString(s.after(end)))
		if size == 0 || law.IsKanji(first(s.text[end+size:])) {
			return end
		}
		end += size
	}
}

var circularStems = wordsOf("基 措 評 取 耐 連 法")
