package define

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Matcher finds a set of terms in text.
type Matcher struct {
	byFirst map[rune][]string
}

func (m *Matcher) add(term string) {
	if m.byFirst == nil {
		m.byFirst = map[rune][]string{}
	}
	first, _ := utf8.DecodeRuneInString(term)
	m.byFirst[first] = append(m.byFirst[first], term)
}

// Occurrence is a place where a term stands as a word of its own.
type Occurrence struct {
	Start int
	// Terms are those that start there, longest first. A shorter one counts only if no definition of a
	// longer one holds there.
	Terms []string
}

// Occurrences returns where the terms of any of the matchers stand in a sentence, from left to right.
// They may overlap. 会社 is not found in 子会社等 or 株式会社, nor in a quotation, in the caption after a
// citation, or in the title of a law that the catalog knows.
func Occurrences(s *clause.Sentence, catalog ref.Catalog, matchers ...*Matcher) []Occurrence {
	var found []Occurrence
	if rereads(s.Clause) {
		return nil
	}
	text := s.Text
	hidden := foreignWords(text, catalog)
	for at, r := range text {
		var terms []string
		for _, m := range matchers {
			for _, term := range m.byFirst[r] {
				end := at + len(term)
				if strings.HasPrefix(text[at:], term) && endsWord(term, text[end:]) && !slices.Contains(terms, term) && !hidden.cut(at, end) {
					terms = append(terms, term)
				}
			}
		}
		if len(terms) > 0 && startsWord(text[:at], text[at:]) {
			slices.SortFunc(terms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
			found = append(found, Occurrence{at, terms})
		}
	}
	return found
}

func startsWord(before, rest string) bool {
	if phrase.Ends(before, "当該", "その他", "各", "中", "以下", "場合", "・") {
		return !strings.HasSuffix(before, "中") || citationInNoun().MatchString(before[max(0, len(before)-3*phrase.Wide):])
	}
	first, _ := utf8.DecodeRuneInString(rest)
	last, _ := utf8.DecodeLastRuneInString(before)
	if !inNoun(first) && inNoun(last) {
		return true
	}
	// この法律 and その者 are not the terms 法律 and 者.
	return nounPiece(before, rest) == 0 && (!strings.HasSuffix(before, "この") || !ownPlace().MatchString("この"+rest))
}

// endsWord reports whether the words after a term leave it a word of its own.
func endsWord(term, after string) bool {
	next, size := utf8.DecodeRuneInString(after)
	if !inNoun(next) {
		// 届出 is a noun, and 届け出る and 取引する are verbs.
		return !law.IsHiragana(next) || len(term) > phrase.Wide || phrase.Starts(after, "の", "に", "を", "は", "が", "と", "で", "から", "へ", "も")
	}
	if phrase.Starts(after, "及び", "又は", "若しくは", "並びに", "以外", "相互", "自身", "全体", "全員", "各号", "以上", "以下", "以後", "以前", "以内", "未満") {
		return true
	}
	if phrase.Ends(term, "法", "令", "規則") && law.ScanChain(after, law.Statute).Size > 0 {
		return true
	}
	second, _ := utf8.DecodeRuneInString(after[size:])
	return len(term) > phrase.Wide && strings.ContainsRune("等内外中間上前後別数", next) && (!inNoun(second) || phrase.Starts(after[size:], "及び", "又は", "若しくは", "並びに"))
}

type spans []clause.Span

// cut reports whether words are inside one of the spans without being all of it.
func (all spans) cut(start, end int) bool {
	return slices.ContainsFunc(all, func(s clause.Span) bool { return s.Start <= start && end <= s.End && end-start < s.End-s.Start })
}

// foreignWords returns the parts of a sentence that are not its own words: quotations, the captions of
// cited articles, and titles.
func foreignWords(text string, catalog ref.Catalog) spans {
	var found spans
	for at, r := range text {
		switch r {
		case '「':
			found = append(found, clause.Span{Start: at, End: closing(text, at)})
		case '（':
			end := closing(text, at)
			if isCaption(text[:at], text[at:end]) {
				found = append(found, clause.Span{Start: at, End: end})
			}
		case '法', '律', '令', '則':
			end := at + phrase.Wide
			if _, size := catalog.EndingAt(text[:end]); size > 0 {
				found = append(found, clause.Span{Start: end - size, End: end})
			}
		}
	}
	return found
}

func isCaption(before, brackets string) bool {
	return !strings.Contains(brackets, "。") && !phrase.Has(brackets, "場合", "あつては", "あっては", "ときは") &&
		endsWithCitation(before) || ref.ScanLawNumber(brackets[phrase.Wide:]) == len(brackets)-2*phrase.Wide
}
