package prose

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// antecedents is what 同法, 同令, 同規則, 同, 同条, 同項 and 同号 would mean.
type antecedents struct {
	act, order, rule, latest Source
	// latestAt is where the latest source was named.
	latestAt int
	// The last citation, and the last ones that name an article, a paragraph and an item. None is nil.
	provision, withArticle, withParagraph, withItem *Citation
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
	aliases
	subject
	Result

	names    Names
	hasWords HasWords
	own      ownArticles
	leads    map[int]lead
	// resume restores the antecedents after a bracket that interrupts a citation or a sentence.
	resume map[int]antecedents
	// beforeAside is what the antecedents were where the last aside began.
	beforeAside *antecedents
	// numbers are the offsets of law numbers that belong to the name before them.
	numbers map[int]bool
	// floor is where the last citation ended. The others bound its Bracket and the last Quote.
	floor, bracketUntil, quotedFrom, quotedUntil int
	// replacedUntil is where the last 「」 of a 読替え ends.
	replacedUntil int
	// narrowed is the last article whose bracket lists its paragraphs: 第30条（第2項を除き、第1項は…）.
	narrowed      *Citation
	narrowedUntil int
}

// Scan finds the citations in a text, in time proportional to its length.
func Scan(text string, names Names) Result {
	return ScanWithExcerpts(text, names, func(Claim, string) bool { return false })
}

// ScanWithExcerpts is Scan for a text that may copy out an article under a heading that cites it.
func ScanWithExcerpts(text string, names Names, hasWords HasWords) Result {
	p := newPage(text)
	s := scan(p, names, hasWords, nil)
	if len(s.lateLegend) > 0 {
		s = scan(p, names, hasWords, s.lateLegend)
	}
	s.Citations = slices.DeleteFunc(s.Citations, func(c Citation) bool { return c.end == 0 })
	for i := range s.Citations {
		c := &s.Citations[i]
		c.Offset = int(s.origin[c.start])
		c.Raw = string(s.original[c.Offset : s.origin[c.end-1]+1])
	}
	slices.SortStableFunc(s.Citations, func(a, b Citation) int { return a.Offset - b.Offset })
	return s.Result
}

// scan reads a page once, knowing some of its short names from the start.
func scan(p *page, names Names, hasWords HasWords, legend map[string]Source) *scanner {
	s := &scanner{
		page: p, names: names, hasWords: hasWords, aliases: newAliases(),
		leads: map[int]lead{}, resume: map[int]antecedents{}, numbers: map[int]bool{},
	}
	none := &Citation{}
	s.provision, s.withArticle, s.withParagraph, s.withItem = none, none, none, none
	for _, alias := range slices.Sorted(maps.Keys(legend)) {
		s.define(alias, legend[alias])
	}
	s.own = s.findOwnArticles()
	for at := 0; at < len(s.text); {
		at = s.step(at)
	}
	s.mention(len(s.text), false)
	return s
}

// step reads whatever begins at an offset, and returns the offset to go on from.
func (s *scanner) step(at int) int {
	r, size := utf8.DecodeRuneInString(s.text[at:])
	before := last(s.text[:at])
	if s.inQuote(at) {
		return max(s.quotedAt(at, before, r), at+size)
	}
	s.keepAntecedents(at, before, r)
	if beginsProvision(before, r) {
		if end := s.provisionAt(at); end > at {
			return end
		}
	}
	if r == '（' || r == '」' || endsName(before) && (!inWord(r) || s.parted(at) || afterName.starts(s.text[at:]) > 0) {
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

func (s *scanner) inQuote(at int) bool { return at > s.quotedFrom && at < s.quotedUntil }

// quotedAt reads a chain inside wording that is attributed to a provision, and returns its end. Unless
// it names its law, only that provision can say what it means, and it is checked as words.
func (s *scanner) quotedAt(at int, before, r rune) int {
	if !beginsProvision(before, r) {
		return at
	}
	c := scanChain(s.text[at:])
	size := c.Size
	if size > 0 && c.Step == law.Absolute && (s.names.endingAt(s.text[:at]) > wide && endsName(before) || s.leads[at].list != nil) {
		return s.provisionAt(at)
	}
	if size > 0 {
		s.Internal++
	}
	return at + size
}

// afterName are words that follow a law's name and are no part of a longer one.
var afterName = wordsOf("上 等 及 又 若 並 違 改 所 中 総則 総論 各論 物権 債権 親族 相続 入門 講義 演習 条文 判例 ノート メモ レジュメ")

func beginsProvision(before, r rune) bool {
	if isNumeral(r) {
		return !isNumeral(before) || isDigit(r) != isDigit(before)
	}
	return strings.ContainsRune("第附付別同前次本丸", r) || law.Circled(r) > 0
}

// replacing stand before the words that a statute replaces, and before the new ones.
var replacing = wordsOf("中 とあるのは とあるのは、")

// keepAntecedents hides from later text what is cited in an aside, in replaced words, and in a bracket
// that interrupts a sentence with one of its own: 第5条の施設（乙法第2条の施設を除く。）のうち同条.
func (s *scanner) keepAntecedents(at int, before, r rune) {
	switch before {
	case '）', '」':
		if saved, ok := s.resume[at]; ok {
			s.antecedents = saved
		}
	case first(AsideClose):
		if s.beforeAside != nil {
			s.antecedents = *s.beforeAside
		}
	}
	switch r {
	case first(AsideOpen):
		saved := s.antecedents
		s.beforeAside = &saved
	case '「':
		if replacing.ends(s.text[:at]) > 0 {
			s.resume[s.closers[at]] = s.antecedents
			s.replacedUntil = max(s.replacedUntil, s.closers[at])
		}
	case '（':
		end := s.closers[at]
		if _, kept := s.resume[end]; !kept && strings.HasSuffix(s.text[:end], "。）") && s.provision.end > s.sentenceStart(at) {
			s.resume[end] = s.antecedents
		}
	}
}

func endsName(r rune) bool { return r == '法' || r == '律' || r == '令' || r == '則' }

func (s *scanner) add(c Citation) {
	c.Nested = c.end < s.bracketUntil
	s.Citations = append(s.Citations, c)
	s.floor = c.end
}

// addSource adds the citation of a law or other source as a whole.
func (s *scanner) addSource(m mention, end int) {
	s.add(Citation{Claim: Claim{Source: m.Source}, start: m.start, end: end})
}
