package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// maxName bounds every look backwards for a name that is not in the catalog, in bytes.
const maxName = 60 * wide

// mention is a source as the text names it.
type mention struct {
	Source
	start      int
	confidence Confidence
}

// wordStart returns where the word that ends at an offset begins.
func (s *scanner) wordStart(end int) int {
	start := end
	for start > s.floor && end-start < maxName && (start == end || !s.parted(start)) {
		r, size := utf8.DecodeLastRuneInString(s.text[:start])
		if !inWord(r) {
			break
		}
		start -= size
	}
	return start
}

// wordBefore returns what is joined to the front of a name that begins at an offset.
func (s *scanner) wordBefore(start int) string {
	if s.parted(start) {
		return ""
	}
	return s.text[s.wordStart(start):start]
}

// runningText reports whether a word before a name is no part of it.
func runningText(word string) bool {
	word = word[:len(word)-formerMarks.ends(word)]
	if word == "" || adverbs.ends(word) > 0 {
		return true
	}
	if adverbial.ends(word) > 0 && notAdverbial.ends(word) == 0 && utf8.RuneCountInString(word) > 2 {
		return true
	}
	for size := particles.ends(word); size > 0; size = particles.ends(word) {
		word = word[:len(word)-size]
	}
	// What is left of a date, or a law that is followed by 上 or 等.
	return word == "" || adverbs.has(word) || word == "年" || word == "日" || word == "年度"
}

// nameEndingAt reads the name that ends at an offset. cited says that a provision follows, which
// makes a name of what would otherwise be an ordinary word.
func (s *scanner) nameEndingAt(end int, cited bool) (m mention, ok bool) {
	for _, read := range []func(int, bool) (mention, bool){s.amendingName, s.knownName, s.unknownName} {
		if m, ok = read(end, cited); ok {
			return s.qualified(m), true
		}
	}
	return m, false
}

var amendingForm = phrase.Pattern(`(?:(?:昭和|平成|令和|[昭平令])?[0-9元.]+年?度?)?(?:一部)?改正(?:する等?の?)?(?:法律|法?(?:施行)?規則|法施行令|[政省府]令|[法令規])?$`)

// shortNumber matches a law number as tax writing shortens it: 平28法15.
var shortNumber = phrase.Pattern(`[昭平令][0-9元]+年?(?:法律?|政令?|省令)第?[0-9]+号?$`)

// amendingName reads 平成29年改正法 and its kin, in which 法 is not the law that the text calls so.
func (s *scanner) amendingName(end int, cited bool) (mention, bool) {
	from := min(max(s.floor, end-16*wide), end)
	beforeSuppl := cited && strings.HasPrefix(s.text[end:], "附則")
	if beforeSuppl && shortNumber().MatchString(s.text[from:end]) {
		name := shortNumber().FindString(s.text[from:end])
		return mention{Source: Source{Kind: Amending, Name: name}, start: end - len(name)}, true
	}
	if !strings.Contains(s.text[from:end], "改正") {
		return mention{}, false
	}
	name := amendingForm().FindString(s.text[from:end])
	core := name[max(0, strings.Index(name, "改正")):]
	_, defined := s.definedAt(end)
	if name == "" || max(defined, s.names.endingAt(s.text[:end])) >= len(core) || core == "改正" && !beforeSuppl {
		return mention{}, false
	}
	return mention{Source: Source{Kind: Amending, Name: name}, start: end - len(name)}, true
}

// qualified takes in the words before a name that make it a former text or another country's law.
func (s *scanner) qualified(m mention) mention {
	before := s.text[:m.start]
	country := strings.TrimSuffix(before, "の")
	former, declared := s.former[lawKey(m.Source)]
	switch size := formerMarks.ends(before); {
	case size > 0 && m.Kind <= Amending && s.gaps[m.start] < line:
		m.Kind, m.Before, m.start = Former, amendedBy(before), m.start-size
	case foreignMarks.ends(country) > 0 && s.gaps[m.start] < line && m.Kind <= Perhaps:
		m.Kind, m.start = Foreign, s.wordStart(len(country))
	case declared && m.Kind <= Perhaps && presentMarks.ends(before) == 0:
		m.Kind, m.Before = Former, former
	}
	return m
}

// knownName reads a name that the catalog or the text so far explains.
func (s *scanner) knownName(end int, cited bool) (mention, bool) {
	m, defined := s.longestName(end)
	if compound, ok := s.subordinate(end, m); ok && !defined {
		return compound, true
	}
	if same, ok := s.anaphor(end, cited); ok && same.start <= m.start {
		return same, true
	}
	name := s.text[m.start:end]
	if word := s.wordBefore(m.start); !runningText(word) && foreignMarks.ends(word) == 0 {
		// The word before may only end the line above.
		if s.gaps[m.start] != wrap || !defined && !strings.ContainsFunc(name, law.IsHiragana) {
			return m, false
		}
		m.confidence = Likely
		if defined {
			m.confidence = Doubtful
		}
	}
	switch {
	case name == "":
		return m, false
	case defined:
		if name == "規則" && m.Kind <= Perhaps && ruleOwners.ends(s.text[:m.start]) > 0 {
			m.confidence = Doubtful
		}
		return m, cited || len(name) > wide || name == "法"
	case s.contested(name, end):
		m.Source = Source{Name: name}
		m, _ = s.shortened(m)
		return m, cited
	case len(name) <= 2*wide && !strings.HasSuffix(name, "法"):
		// 民, 会社 and 法令 are abbreviations only right before a number.
		return m, cited && (len(name) > wide || !law.IsHiragana(last(s.text[:m.start])) || !strings.HasPrefix(s.text[end:], "第"))
	}
	return s.wholePhrase(m, end), true
}

// longestName returns the longest name of a law that ends at an offset, and whether the text defined it.
func (s *scanner) longestName(end int) (m mention, defined bool) {
	size := s.names.endingAt(s.text[:end])
	// 地方独立行政法人 on one line and 法第2条 on the next are not one name.
	if source, n := s.definedAt(end); n > 0 && (n >= size || s.parted(end-n)) {
		return mention{Source: source, start: end - n}, true
	}
	return mention{Source: Source{Kind: Statute, Name: s.text[end-size : end], Known: true}, start: end - size}, false
}

// wholePhrase goes back over the words that may make a known title the tail of a longer one.
func (s *scanner) wholePhrase(m mention, end int) mention {
	before, name := s.text[:m.start], s.text[m.start:end]
	if phraseTails.ends(name) == 0 || !strings.ContainsFunc(name, law.IsHiragana) && !phraseTails.has(name) || s.parted(m.start) {
		return m
	}
	joiner := doubtful.ends(before)
	if phraseTails.has(name) && !strings.HasSuffix(before, "に関する") { // …に係る措置法第5条
		return m
	}
	if joiner == 0 || formerMarks.ends(before) > 0 || presentMarks.ends(before) > 0 || !strings.HasSuffix(before, "する") && runningText(s.wordBefore(m.start-joiner)) {
		return m
	}
	m.start = s.phraseStart(m.start)
	m.Source = Source{Kind: Statute, Name: s.text[m.start:end], Tail: name, Phrase: true}
	if start, ok := s.repealedTitle(m, end); ok {
		m.Kind, m.start = Former, start
	}
	return m
}

// subordinate reads the names of orders that are in no catalog: 労基法施行規則, 同法施行令, 措置法令.
// whole is the longest name that ends at the same offset.
func (s *scanner) subordinate(end int, whole mention) (mention, bool) {
	text := s.text[:end]
	if size := subordinates.ends(text); size > 0 {
		parent, ok := s.parent(end - size)
		ok = ok && parent.start < whole.start && (!parent.Phrase || end-whole.start <= len(parent.Tail)+size)
		parent.Name, parent.Number, parent.Before = parent.Name+text[end-size:], "", ""
		return parent, ok
	}
	for _, short := range []struct{ written, act, full string }{{"法令", "法", "施行令"}, {"法規則", "法", "施行規則"}, {"令", "法", "施行令"}} {
		stem, ok := strings.CutSuffix(text, short.written)
		if !ok {
			continue
		}
		act := stem[max(0, len(stem)-maxName):] + short.act
		size := s.names.endingAt(act)
		start := len(stem) + len(short.act) - size
		if size > 2*wide && start < whole.start && runningText(s.wordBefore(start)) && !s.contested(act[len(act)-size:], end) {
			return mention{Source{Kind: Perhaps, Name: act[len(act)-size:] + short.full}, start, Likely}, true
		}
	}
	return mention{}, false
}

// parent reads the Act whose name, or 同, or nothing at all, stands before 施行令 or 施行規則.
func (s *scanner) parent(end int) (mention, bool) {
	if subordinates.ends(s.text[:end]) > 0 {
		return mention{}, false
	}
	if m, ok := s.knownName(end, false); ok {
		return m, true
	}
	word := s.wordBefore(end)
	switch word {
	case "同":
		return mention{Source: s.act, start: end - len(word)}, true
	case "法":
		return mention{s.act, end - len(word), s.actConfidence(end)}, true
	}
	return mention{s.act, end, s.actConfidence(end)}, runningText(word)
}

// anaphor reads 同法, 同令, 同規則 and the 同 of 同709条.
func (s *scanner) anaphor(end int, cited bool) (mention, bool) {
	text := s.text[:end]
	var m mention
	if size := sameAct.ends(text); size > 0 {
		m = mention{Source: s.act, start: end - size}
	} else if size = sameOrder.ends(text); size > 0 {
		m = s.sameOrder(s.order, "施行令", end-size)
	} else if size = sameRule.ends(text); size > 0 {
		m = s.sameOrder(s.rule, "施行規則", end-size)
	} else if cited && strings.HasSuffix(text, "同") {
		m = mention{Source: s.latest, start: end - wide}
	} else {
		return m, false
	}
	return m, s.parted(m.start) || !strings.ContainsRune("共協合混", last(text[:m.start]))
}

// sameOrder returns what the 同令 or 同規則 at an offset means, given the last one that was named. Listed
// right after an Act, it is often short for 同法施行令, so an order under another Act is doubtful.
func (s *scanner) sameOrder(named Source, suffix string, start int) mention {
	before := s.leads[start].list
	switch {
	case before == nil || before.Kind != Statute || before.Name != s.act.Name || named.Kind > Perhaps:
	case named.Name == "":
		return mention{Source{Kind: Perhaps, Name: s.act.Name + suffix}, start, Likely}
	case isUnderAnother(named, s.act, suffix):
		return mention{named, start, Doubtful}
	}
	return mention{Source: named, start: start}
}

// isUnderAnother reports whether an order's title, which ends in a suffix, names another Act than the given one.
func isUnderAnother(order, act Source, suffix string) bool {
	stem, ok := strings.CutSuffix(lawKey(order), suffix)
	return ok && lawKey(Source{Name: stem}) != lawKey(act)
}
