package prose

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// mention notes the name that ends at an offset, if one does, and where its provisions may begin.
func (s *scanner) mention(end int, cited bool) {
	if end == s.floor {
		return
	}
	m, ok := s.nameEndingAt(end, cited || s.citedAfterBracket(end))
	if !ok {
		return
	}
	// A title may itself cite: 地方自治法第二百五十二条の十九第一項の指定都市の指定に関する政令.
	for n := len(s.Citations); n > 0 && s.Citations[n-1].end > m.start; n-- {
		s.Citations = s.Citations[:n-1]
	}
	s.introduce(lead{mention: m}, end)
}

// citedAfterBracket reports whether the bracket at an offset shows the word before it to be a name.
func (s *scanner) citedAfterBracket(at int) bool {
	if inside, _ := s.enclosed(at, "（", maxBracket); inside != "" {
		return ref.ScanLawNumber(inside) > 0 || endsName(last(shortName(inside)))
	}
	return strings.HasPrefix(s.text[at:], "」") && s.gaps[at+wide] < line && scanChain(s.text[at+wide:]).Top == law.ArticleLevel
}

var (
	nameJoiners = wordsOf("の 中 : | ・ - （")
	formerNotes = wordsOf("改正前 旧法 旧規定 廃止前 削除前 当時 現在は削除 現在削除 削除済")
)

// maxBracket is how many characters a bracket inside a citation or a list may hold.
const maxBracket = 200

// introduce reads what follows a name that ends at an offset.
func (s *scanner) introduce(l lead, end int) {
	at, numberEnd, aliases := s.readBrackets(&l.mention, end)
	s.remember(l.Source, at)
	if at > end || l.Number != "" {
		s.resume[at] = s.antecedents
	}
	for _, alias := range aliases {
		s.define(alias, l.Source)
	}
	s.readLegend(l.mention, at)
	if numberEnd > 0 && l.whole == 0 {
		s.addSource(l.mention, numberEnd)
		l.whole = len(s.Citations)
	}
	if outer, ok := s.leads[at]; ok && (outer.Known || !l.Known || outer.Kind != Statute) && outer.start < l.start {
		return // 民法（債権法）709条, or a bracket after a provision
	}
	s.expect(l, at)
}

// readBrackets reads the closing quotation mark and the brackets after a name. It returns where they
// end, where the one with the law's number ends, and the short names that they give.
func (s *scanner) readBrackets(m *mention, end int) (at, numberEnd int, aliases []string) {
	at = end
	for range 4 {
		if open, ok := s.openers[at+wide]; ok && (open+wide == m.start || m.Known && first(s.text[at:]) == '」') {
			at += wide
			if open+wide == m.start && last(s.text[:at]) == '」' {
				m.start = open
			}
			continue
		}
		inside, next := s.enclosed(at, "（", maxBracket)
		if next == 0 || s.gaps[at] >= line || scanChain(inside).Size > 0 {
			break
		}
		if s.readNumber(m, inside) {
			s.numbers[at+wide], numberEnd = true, next
		}
		if s.readFormerNote(m, inside) {
			s.numbers[at+wide] = true
		}
		aliases, at = append(aliases, shortName(inside), s.initials(m.Name, inside)), next
	}
	return at, numberEnd, aliases
}

// readNumber takes the law's number from the start of a bracket.
func (s *scanner) readNumber(m *mention, inside string) bool {
	size := ref.ScanLawNumber(inside)
	// The number in 改正民法（平成29年法律第44号） is the amending law's.
	if size == 0 || law.IsHiragana(first(inside[size:])) || formerNotes.starts(inside[size:]) > 0 || strings.HasSuffix(s.text[:m.start], "改正") {
		return false
	}
	m.Number, m.confidence = inside[:size], Stated
	switch kind := numberKind(m.Number); {
	case m.Kind > Perhaps && m.Kind != Document:
	case kind != Perhaps, !m.Known && strings.Contains(m.Number, "規"): // many bodies number their 規則
		m.Kind = kind
	default:
		m.Kind = Statute
	}
	return true
}

// readFormerNote reads （平成30年法律第71号による改正前のもの。以下同じ。） after a name.
func (s *scanner) readFormerNote(m *mention, inside string) bool {
	note, onward, _ := strings.Cut(inside, "以下")
	former := (note == "旧" || formerNotes.within(note)) && m.Kind <= Former
	switch {
	case former:
		m.Kind, m.Before = Former, amendedBy(note)
	case m.Kind == Former && m.Known && strings.Contains(note, "改正後"):
		m.Kind, m.Before = Statute, ""
	}
	if m.Kind == Former && strings.Contains(onward, "同じ") {
		s.former[lawKey(m.Source)] = m.Before
	}
	return former
}

var amendingNumber = phrase.Pattern(`((?:昭和|平成|令和)[^、。（）年]{1,4}年[^、。（）号]{1,20}号)）?(?:による|の)?改正前(?:の|$)`)

// amendedBy returns the law number of the …号による改正前の at or near the end of a text, or "".
func amendedBy(text string) string {
	if match := amendingNumber().FindStringSubmatch(text[max(0, len(text)-40*wide):]); match != nil {
		return match[1]
	}
	return ""
}

// expect says that the provisions at an offset, or just past a joining word there, are a lead's.
func (s *scanner) expect(l lead, at int) {
	s.leads[at] = l
	if l.Kind == Unnamed {
		return
	}
	former, joiner := formerMarks.starts(s.text[at:]), nameJoiners.starts(s.text[at:])
	switch {
	case former > 0 && l.Kind <= Perhaps:
		l.Kind = Former
		s.leads[at+former] = l
	case joiner > 0 && s.gaps[at] < line:
		l.joined = true
		s.leads[at+joiner] = l
	case strings.HasPrefix(s.text[at:], "新"):
		s.leads[at+wide] = l
	}
}

// remember makes a source, named at an offset, the one that 同法 and its kin mean.
func (s *scanner) remember(source Source, at int) {
	s.latest, s.latestAt = source, at
	s.noteLaw(source, at)
	stem := source.Name[:len(source.Name)-subordinates.ends(source.Name)]
	switch {
	case strings.HasSuffix(source.Name, "則"):
		s.rule = source
	case strings.HasSuffix(source.Name, "令"):
		s.order = source
	case source.Kind <= Foreign:
		s.act = source
	}
	if stem != source.Name && stem != s.act.Name && source.Kind <= Foreign {
		s.act = Source{Kind: source.Kind, Name: stem, Known: source.Known}
	}
}

var localNumber = phrase.Pattern(`条例|(?:[都道県市区町村]|大阪府|京都府)(?:\p{Han}{2,4}委員会)?規[則程]`)

func numberKind(number string) Kind {
	switch {
	case localNumber().MatchString(number):
		return Bylaw
	case strings.Contains(number, "告示"), strings.Contains(number, "通達"), strings.Contains(number, "訓令"):
		return Circular
	case strings.Contains(number, "条約"):
		return Foreign
	}
	return Perhaps
}

// lawNumberAt reads a law number that stands for its law.
func (s *scanner) lawNumberAt(at int) int {
	end := at + ref.ScanLawNumber(s.text[at:])
	if end == at || s.numbers[at] {
		return end
	}
	m := mention{Source: Source{Kind: numberKind(s.text[at:end]), Name: s.text[at:end]}, start: at}
	if m.Kind == Perhaps && strings.HasPrefix(s.text[end:], "による") {
		m.Kind = Amending
	}
	m = s.qualified(m)
	s.addSource(m, end)
	if m.Kind != Amending {
		s.introduce(lead{mention: m, whole: len(s.Citations)}, end)
	}
	return end
}
