package prose

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// unknownName makes the best guess at a name that nothing explains.
func (s *scanner) unknownName(end int, cited bool) (mention, bool) {
	m, word := s.unknownWords(end)
	for _, other := range otherEndings {
		if other.ends(word) > 0 {
			m.Kind = other.Kind
			return m, cited || strings.HasSuffix(word, "規則") || strings.HasPrefix(s.text[end:], "（")
		}
	}
	if s.gaps[end] >= line { // a heading may end so, and the next one begin with a number
		cited, m.confidence = false, Likely
	}
	switch {
	case m.Name == "規則" && s.own.private:
		m.Kind = Document
		return m, cited
	case unbound.has(m.Name), standIn().MatchString(m.Name):
		return m, cited
	case cited && s.isClipped(word, end):
		m = mention{Source{Kind: Statute, Name: word + "法", Known: true}, end - len(word), Likely}
		if len(word) == 2*wide && !s.chainAt(end).unitless { // 保険3条 may be a policy's
			m.confidence = Doubtful
		}
		return m, true
	case lawEndings.ends(word) == 0 && !strings.HasSuffix(word, "規則"):
		return m, false
	case !cited && (len(m.Name) < 3*wide || notLaws.ends(word) > 0 || kindsOfLaw.ends(word) > 0):
		return m, false
	}
	return s.classify(m, word, end), true
}

// standIn matches what a judgment or an exam question calls a law in place of its name.
var standIn = phrase.Pattern(`^(?:(?:本件|本問|当該|上記|前記|同名)(?:法律?|[政省府]令)|[A-Z甲乙丙]法)$`)

// isClipped reports whether the word that ends at an offset is a law's name without its 法, as in
// 借地借家10条 and 借地借家10Ⅰ.
func (s *scanner) isClipped(word string, end int) bool {
	if len(word) < 2*wide || s.gaps[end] != noGap || !isDigit(first(s.text[end:])) || !s.names.Has(word+"法") {
		return false
	}
	ch := s.chainAt(end)
	return ch.Top == law.ArticleLevel && (!ch.unitless || ch.Paragraph != 0)
}

// unknownWords returns the words before an offset that may be a name, and the last of them.
func (s *scanner) unknownWords(end int) (m mention, word string) {
	start := s.wordStart(end)
	for size := adverbs.starts(s.text[start:end]); size > 0 && end-start-size > 2*wide; size = adverbs.starts(s.text[start:end]) {
		start += size
	}
	word = s.text[start:end]
	if known := end - s.names.endingAt(s.text[:end]); known < start && known >= s.floor { // …出入国管理及び難民認定法
		start = known - len(s.wordBefore(known))
	} else if phraseTails.ends(word) > 0 && !s.parted(start) && phraseLinks.ends(s.text[:start]) > 0 {
		start = s.phraseStart(start)
	}
	return mention{Source: Source{Name: s.text[start:end]}, start: start}, word
}

var (
	phraseLinks = wordsOf("する 定める ための")
	// amendingTitle matches the titles of laws that do nothing but amend others.
	amendingTitle = phrase.Pattern(`(?:関連法|整備法|整理法|一括法|(?:整備|整理)等?に関する(?:法律|政令|省令))$`)
	localRule     = phrase.Pattern(`^[^都道府県市区町村]{1,5}[都道府県市区町村].*則$`)
)

// classify says what kind of source an unknown name is. word is the last word of it.
func (s *scanner) classify(m mention, word string, end int) mention {
	if start, ok := s.repealedTitle(m, end); ok {
		m.Kind, m.start = Former, start
		return m
	}
	endsInName := s.names.endingAt(word) > 2*wide // 行手法 is no 手法
	switch {
	case !endsInName && amendingTitle().MatchString(m.Name):
		m.Kind = Amending
	case foreignMarks.starts(word) > 0 && s.names.endingAt(word) > 0:
		m.Kind = Foreign
	case !endsInName && procedures.ends(word) > 0, strings.HasSuffix(word, "則") && !strings.HasSuffix(word, "施行規則"), localRule().MatchString(word):
		m.Kind = Perhaps
	default:
		if shortened, ok := s.shortened(m); ok {
			return shortened
		}
		m.Kind = Statute
		stem := m.Name[:len(m.Name)-subordinates.ends(m.Name)]
		if size := s.names.endingAt(m.Name); size > wide {
			m.Tail = m.Name[len(m.Name)-size:]
		} else if size = s.names.endingAt(stem); size > wide {
			m.Tail = m.Name[len(stem)-size:]
		}
	}
	return m
}

// repealedTitle finds the 旧 or 廃止前の that an unknown name begins with. Where a long title begins
// cannot be told, so for such a one the mark may stand anywhere earlier in the clause.
func (s *scanner) repealedTitle(m mention, end int) (start int, ok bool) {
	if formerMarks.starts(m.Name) > 0 {
		return m.start, true
	}
	from := max(s.floor, s.sentenceStart(m.start), end-2*maxName)
	if from >= end || !strings.ContainsFunc(m.Name, law.IsHiragana) {
		return 0, false
	}
	i := max(strings.LastIndex(s.text[from:end], "廃止前の"), strings.LastIndex(s.text[from:end], "改正前の"))
	return from + i, i >= 0
}

// phraseStart goes back from an offset in a title such as …の…に関する法律 for as long as the words are
// joined as those of titles are.
func (s *scanner) phraseStart(start int) int {
	for end := start; end-start < maxName && !s.parted(start); {
		kana := start
		for kana > s.floor && start-kana < 6*wide && law.IsHiragana(last(s.text[:kana])) {
			kana -= wide
		}
		link := s.text[kana:start]
		if !joiners.has(link) && joiners.ends(s.text[:start]) <= len(link) {
			break
		}
		word := s.wordBefore(kana)
		if word == "" || adverbs.has(word) && link != "する" {
			break
		}
		start = kana - len(word)
	}
	return start
}
