package prose

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// antecedents is what 同法, 同令, 同規則, 同 and 同条 would mean.
type antecedents struct {
	act, order, rule, latest Source
	provision                Citation
}

// lead says what a provision that begins at some offset belongs to.
type lead struct {
	mention
	// list is the member before, where the provision continues a list.
	list *Citation
	// whole is 1 + the citation of the law alone, which the provision replaces, or 0.
	whole int
	// joined is set when a word or mark stands between the name and the provision.
	joined bool
}

type scanner struct {
	*page
	antecedents
	Result

	names          Names
	defined        map[string]Source
	longestDefined int
	own            ownArticles
	leads          map[int]lead
	// resume restores the antecedents after a bracket that interrupts a citation.
	resume map[int]antecedents
	// numbers are the offsets of law numbers that belong to the name before them.
	numbers map[int]bool
	// floor is where the last citation ended. The others bound its Bracket and the last Quote.
	floor, bracketUntil, quotedFrom, quotedUntil int
}

// Scan finds the citations in a text, in time proportional to its length.
func Scan(text string, names Names) Result {
	s := scanner{
		page: newPage(text), names: names, defined: map[string]Source{},
		leads: map[int]lead{}, resume: map[int]antecedents{}, numbers: map[int]bool{},
	}
	s.own = s.findOwnArticles()
	for at := 0; at < len(s.text); {
		at = s.step(at)
	}
	s.mention(len(s.text), false)
	s.Citations = slices.DeleteFunc(s.Citations, func(c Citation) bool { return c.end == 0 })
	for i := range s.Citations {
		c := &s.Citations[i]
		c.Offset = int(s.origin[c.start])
		c.Raw = string(s.original[c.Offset : s.origin[c.end-1]+1])
	}
	slices.SortStableFunc(s.Citations, func(a, b Citation) int { return a.Offset - b.Offset })
	return s.Result
}

// step reads whatever begins at an offset, and returns the offset to go on from.
func (s *scanner) step(at int) int {
	r, size := utf8.DecodeRuneInString(s.text[at:])
	if at > s.quotedFrom && at < s.quotedUntil {
		if c := scanChain(s.text[at:]); c.Size > 0 {
			s.Internal, size = s.Internal+1, c.Size
		}
		return at + size
	}
	before := last(s.text[:at])
	if before == '）' {
		if saved, ok := s.resume[at]; ok {
			s.antecedents = saved
		}
	}
	if isNumeral(r) && (!isNumeral(before) || isDigit(r) != isDigit(before)) || strings.ContainsRune("第附付別同前次本", r) {
		if end := s.provisionAt(at); end > at {
			return end
		}
	}
	if r == '（' || r == '」' || endsName(before) && (!inWord(r) || s.parted(at) || strings.ContainsRune("上等及又若並違改所中", r)) {
		s.mention(at, false)
	}
	if end := s.lawNumberAt(at); end > at {
		return end
	}
	if end := s.otherSourceAt(at, r); end > at {
		return end
	}
	return at + size
}

func endsName(r rune) bool { return r == '法' || r == '律' || r == '令' || r == '則' }

func (s *scanner) add(c Citation) {
	c.Nested = c.end < s.bracketUntil
	s.Citations = append(s.Citations, c)
	s.floor = c.end
}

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
	formerNotes = wordsOf("改正前 旧法 旧規定 廃止前 削除前 当時")
)

// maxBracket is how many characters a bracket inside a citation or a list may hold.
const maxBracket = 200

// introduce reads what follows a name that ends at an offset.
func (s *scanner) introduce(l lead, end int) {
	m, at, aliases := l.mention, end, []string(nil)
	for range 4 {
		if open, ok := s.openers[at+wide]; ok && (open+wide == m.start || m.Known && first(s.text[at:]) == '」') {
			if at += wide; open+wide == m.start && last(s.text[:at]) == '」' {
				m.start = open
			}
			continue
		}
		inside, next := s.enclosed(at, "（", maxBracket)
		if next == 0 || s.gaps[at] >= line || scanChain(inside).Size > 0 {
			break
		}
		// The number in 改正民法（平成29年法律第44号） is the amending law's.
		if size := ref.ScanLawNumber(inside); size > 0 && !law.IsHiragana(first(inside[size:])) && !strings.HasSuffix(s.text[:m.start], "改正") {
			m.Number, s.numbers[at+wide], end = inside[:size], true, next
			if kind := numberKind(m.Number); m.Kind <= Perhaps || m.Kind == Document {
				if m.Kind = kind; kind == Perhaps {
					m.Kind = Statute
				}
			}
		}
		alias := shortName(inside)
		if note, _, _ := strings.Cut(inside, "以下"); formerNotes.within(note) && m.Kind <= Perhaps {
			m.Kind, s.numbers[at+wide] = Former, true
		}
		aliases, at = append(aliases, alias), next
	}
	s.remember(m.Source)
	if at > end || m.Number != "" {
		s.resume[at] = s.antecedents
	}
	for _, alias := range append(aliases, s.termMeaning(m.start, at)) {
		s.define(alias, m.Source)
	}
	if l.mention = m; m.Number != "" && l.whole == 0 && s.numbers[s.openers[end]+wide] {
		s.add(Citation{Source: m.Source, start: m.start, end: end})
		l.whole = len(s.Citations)
	}
	if outer, ok := s.leads[at]; ok && (outer.Known || !m.Known || outer.Kind != Statute) && outer.start < m.start {
		return // 民法（債権法）709条, or a bracket after a provision
	}
	s.leads[at] = l
	if m.Kind == Unnamed {
		return
	}
	if size := formerMarks.starts(s.text[at:]); size > 0 && m.Kind <= Perhaps {
		l.Kind = Former
		s.leads[at+size] = l
	} else if size += nameJoiners.starts(s.text[at:]); size > 0 && s.gaps[at] < line {
		l.joined = true
		s.leads[at+size] = l
	} else if strings.HasPrefix(s.text[at:], "新") {
		s.leads[at+wide] = l
	}
}

// remember makes a source the one that 同法 and its kin mean.
func (s *scanner) remember(source Source) {
	s.latest = source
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

// maxAlias is the longest short name, in bytes.
const maxAlias = 24 * wide

// shortName returns the name that a bracket gives to the law before it: 以下「法」という, or 労基法 alone.
func shortName(inside string) string {
	if _, rest, ok := strings.Cut(inside, "「"); ok {
		name, after, _ := strings.Cut(rest, "」")
		if after == "" || after == "。" || strings.HasPrefix(after, "と") {
			return name
		}
		return ""
	}
	if _, rest, ok := strings.Cut(inside, "以下"); ok {
		name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(rest, "、"), "単に"), "と")
		return name
	}
	return ""
}

// termMeaning returns the 法 of 「法」とは、民法をいう, given where 民法 stands.
func (s *scanner) termMeaning(start, end int) string {
	before, ok := strings.CutSuffix(strings.TrimSuffix(s.text[:start], "、"), "とは")
	if open, quoted := s.openers[len(before)]; ok && quoted && strings.HasPrefix(s.text[end:], "をい") {
		return before[open+wide : len(before)-wide]
	}
	return ""
}

func (s *scanner) define(alias string, source Source) {
	// 民法その他の法令（以下「法令等」という） defines no name of a law.
	if alias == "" || len(alias) > maxAlias || source.Kind == Unnamed || strings.HasSuffix(alias, "等") {
		return
	}
	if strings.HasPrefix(alias, "旧") && source.Kind <= Perhaps {
		source.Kind = Former
	}
	s.defined[alias], s.longestDefined = source, max(s.longestDefined, len(alias))
}

func numberKind(number string) Kind {
	switch {
	case strings.Contains(number, "条例"):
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
	m := mention{Source{Kind: numberKind(s.text[at:end]), Name: s.text[at:end]}, at}
	if m.Kind == Perhaps && strings.HasPrefix(s.text[end:], "による") {
		m.Kind = Amending
	}
	m = s.qualified(m)
	s.add(Citation{Source: m.Source, start: m.start, end: end})
	if m.Kind != Amending {
		s.introduce(lead{mention: m, whole: len(s.Citations)}, end)
	}
	return end
}
