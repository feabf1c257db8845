package prose

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// The lengths of the longest quotation and the longest compound noun, in characters.
const (
	maxQuote = 5000
	maxNoun  = 16
)

var (
	// Between a provision and its words: the provision as the subject, as the source of a term, or
	// with a link that the name of a doctrine has as often.
	saysLink  = phrase.Pattern(`^(?:の規定|の条文|の文言)?(?:は|では|には|にも|も|が|で|に|によれば|によると|において|においては)、?(?:(?:次|以下)の(?:ように|とおり|通り)[^「。]{0,12}[。:]?)?「`)
	termLink  = phrase.Pattern(`^(?:にいう|に言う|でいう|に規定する|に規定される|所定の)、?「`)
	looseLink = phrase.Pattern(`^(?:の|に定める|が定める|の定める|:|（)?「`)
	saidAfter = phrase.Pattern(`^(?:と|旨を?)、?(?:規定|定め|明記|明示|記載|定義|うたっ|謳|書か|述べ|いう文言|いう規定|あり|ある|され|して|し、|する。|する規定)`)
	// restated follows words that are the writer's or a party's.
	restated = phrase.Pattern(`^と(?:の|いう|いった)(?:ルール|原則|趣旨|意味|考え|理解|解釈|主張|見解|論点|問題)|^と、?(?:主張|反論|供述|証言|判示|説示|呼|称|いわれ|言われ)`)
	denied   = phrase.Pattern(`^[^、。]{0,14}(?:ない|ません|おらず|わけでは)`)
	saidBy   = phrase.Pattern(`」(?:と(?:規定|定め|明記)(?:する|る|た|した|ている|している)|とする|という)$`)
	citedFor = phrase.Pattern(`」(?:と(?:規定|定め|明記|され)[^、。「」（]{0,10})?。?（$`)
)

// attribute finds the wording that the text attributes to a citation, whose brackets end at an offset.
func (s *scanner) attribute(c *Citation, at int) {
	if s.inQuote(c.start) || c.Kind > Perhaps || c.Kind == Unnamed || c.Confidence == Unlikely && c.Bracket == "" {
		return
	}
	if strings.HasPrefix(s.text[c.end:], "（「") {
		at = c.end
	}
	after := s.text[at:min(len(s.text), at+40*wide)]
	if strings.Contains(after, "「") && s.quoteAfter(c, at, after) {
		return
	}
	from := max(0, c.start-20*wide)
	before := s.text[from:c.start]
	if !strings.Contains(before, "」") {
		return
	}
	link := saidBy().FindStringIndex(before)
	if rest, closed := strings.CutPrefix(s.text[at:], "）"); link == nil && closed && !restated().MatchString(rest) {
		link = citedFor().FindStringIndex(before)
	}
	if link == nil {
		return
	}
	if open, ok := s.openers[from+link[0]+wide]; ok && open >= s.quotedUntil {
		if quote, end := s.enclosed(open, "「", maxQuote); end > 0 && (isWording(quote) || strings.Contains(before[link[0]:], "定")) {
			s.quote(c, open, end)
			s.dropQuoted(open)
		}
	}
}

// dropQuoted takes back the citations in a quotation that opens at an offset, but for those that
// name their law.
func (s *scanner) dropQuoted(open int) {
	for n := len(s.Citations) - 1; n >= 0 && s.Citations[n].start > open; n-- {
		if c := &s.Citations[n]; c.end > 0 && (!c.Known || c.Confidence != Stated || first(s.text[c.start:]) == '同') {
			c.end, s.Internal = 0, s.Internal+1
		}
	}
}

func (s *scanner) quoteAfter(c *Citation, at int, after string) bool {
	for _, form := range []*regexp.Regexp{saysLink(), termLink(), looseLink()} {
		link := form.FindString(after)
		if link == "" {
			continue
		}
		open := at + len(link) - wide
		quote, end := s.enclosed(open, "「", maxQuote)
		rest := s.text[end:min(len(s.text), end+20*wide)]
		said := saidAfter().MatchString(rest)
		standsAlone := !law.IsHiragana(first(rest)) || s.gaps[end] >= line
		switch {
		case end == 0, restated().MatchString(rest), strings.HasPrefix(rest, "と") && denied().MatchString(rest), strings.HasPrefix(rest, "（") && s.gaps[open] >= line:
		case said && (isWording(quote) || !strings.HasPrefix(rest, "として")), form == termLink() && !strings.HasPrefix(link, "所"),
			isWording(quote) && (standsAlone || form != saysLink()):
			s.quote(c, open, end)
			return true
		}
	}
	return false
}

// quote gives a citation the words in the 「」 between two offsets.
func (s *scanner) quote(c *Citation, open, end int) {
	s.quotedFrom, s.quotedUntil = open, end
	c.Quote = s.text[open+wide : end-wide]
}

// nounLinks join nouns into a longer one, and make no sentence of them.
var nounLinks = phrase.Pattern(`に(?:関する|対する|よる|おける|係る|基づく|伴う|ついての)`)

// isWording tells a passage from a noun, such as the name of a doctrine, which is put in 「」 as well.
func isWording(quote string) bool {
	length := utf8.RuneCountInString(quote)
	if length <= maxNoun && !law.IsHiragana(last(quote)) {
		quote = nounLinks().ReplaceAllString(quote, "")
	}
	return length >= 6 && strings.ContainsAny(quote, "はがをにハヲニ")
}

var (
	elision = phrase.Pattern(`[…‥⋯~。]+|\.{2,}|・{2,}|（(?:中略|略|前略|後略|以下略|省略)）|中略|（[※注][0-9]*）`)
	// spellings are folded, so they are written as fold leaves them.
	spellings = strings.NewReplacer("ゐ", "い", "ゑ", "え", "但し", "たたし", "及ひ", "およひ", "又は", "または", "若しくは", "もしくは",
		"並ひに", "ならひに", "且つ", "かつ", "行なう", "行う", "行なわ", "行わ", "行なつ", "行つ", "行ない", "行い", "因り", "より", "因る", "よる", "因つて", "よつて",
		"全て", "すへて", "箇月", "か月", "け月", "か月", "其の", "その", "此の", "この", "之を", "これを", "附", "付")
)

// fold drops what a faithful quotation may change: punctuation, the style of numerals and of kana,
// voicing marks, which old statutes lack, and old spellings.
func fold(s string) string { return spellings.Replace(letters(s)) }

var (
	// grouped matches a number with thousands separators, as a draft or a statute's table writes it.
	grouped    = phrase.Pattern(`[0-9一二三四五六七八九](?:[、,，][0-9〇一二三四五六七八九]{3})+`)
	separators = strings.NewReplacer("、", "", ",", "", "，", "")
	percent    = strings.NewReplacer("%", "パーセント", "％", "パーセント")
)

// plainNumbers spells 3,000万円 and 3% as the 三千万円 and 三パーセント of a statute are folded.
func plainNumbers(s string) string {
	return law.Arabic(percent.Replace(grouped().ReplaceAllStringFunc(s, separators.Replace)))
}

// letters is fold without the spellings, for a quotation that ends in the middle of such a word.
func letters(s string) string {
	var out strings.Builder
	inNumber := false
	for _, r := range norm.NFKD.String(plainNumbers(law.Fold(s))) {
		if isDigit(r) != inNumber { // so that 5年 is not found in 15年
			inNumber = !inNumber
			out.WriteByte('#')
		}
		if r >= 'ァ' && r <= 'ヶ' {
			r -= 'ァ' - 'ぁ'
		}
		if unicode.IsLetter(r) || isDigit(r) {
			out.WriteRune(r)
		}
	}
	if inNumber {
		out.WriteByte('#')
	}
	return out.String()
}

// Wording is a provision's text, ready to be searched for quotations.
type Wording struct{ whole, withoutBrackets, letters string }

// NewWording prepares a text.
func NewWording(text string) Wording {
	return Wording{fold(text), fold(phrase.Plain(text)), letters(text)}
}

// Missing returns the first part of a quotation that the text does not have in that order, or "".
// A quotation may leave out the text's brackets, and mark other omissions with … or （略）.
func (w Wording) Missing(quote string) string {
	parts := elision().Split(quote, -1)
	missing := missingFrom(w.whole, parts, fold)
	if missing == "" || missingFrom(w.withoutBrackets, parts, fold) == "" || missingFrom(w.letters, parts, letters) == "" {
		return ""
	}
	return missing
}

func missingFrom(text string, parts []string, fold func(string) string) string {
	for _, part := range parts {
		_, rest, found := strings.Cut(text, fold(part))
		if !found {
			return part
		}
		text = rest
	}
	return ""
}
