package prose

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// aliases is what a text has said about the names that it uses.
type aliases struct {
	defined        map[string]Source
	longestDefined int
	// undefined are the names such as 法 that it has cited without saying what they are. lateLegend
	// has those that a legend (凡例) explains afterwards.
	undefined  map[string]bool
	lateLegend map[string]Source
	// former has the laws, or single articles of them, that it means as they were before an amendment
	// from here on (以下同じ), with that amending law's number if it is written.
	former map[string]string
	// has remembers which of the cues below the text has.
	has map[*regexp.Regexp]bool
}

func newAliases() aliases {
	return aliases{
		defined: map[string]Source{}, undefined: map[string]bool{}, lateLegend: map[string]Source{},
		former: map[string]string{}, has: map[*regexp.Regexp]bool{},
	}
}

// lawKey is equal for 労基法 and 労働基準法.
func lawKey(source Source) string {
	if entry, _, ok := abbrev.Lookup(source.Name); ok {
		return entry.Title
	}
	return source.Name
}

// maxAlias is the longest short name, in bytes.
const maxAlias = 24 * wide

func (s *scanner) define(alias string, source Source) {
	// 民法その他の法令（以下「法令等」という） defines no name of a law.
	if alias == "" || len(alias) > maxAlias || source.Name == "" || strings.HasSuffix(alias, "等") {
		return
	}
	if strings.HasPrefix(alias, "旧") && source.Kind <= Perhaps {
		source.Kind = Former
	}
	s.defined[alias], s.longestDefined = source, max(s.longestDefined, len(alias))
}

// definedAt finds the longest of the text's own short names that ends at an offset.
func (s *scanner) definedAt(end int) (source Source, size int) {
	for n := 1; n <= min(s.longestDefined, end); n++ {
		if utf8.RuneStart(s.text[end-n]) {
			if d, ok := s.defined[s.text[end-n:end]]; ok {
				source, size = d, n
			}
		}
	}
	return source, size
}

// shortName returns the name that a bracket gives to the law before it: 以下「法」という.
func shortName(inside string) string {
	if _, rest, ok := strings.Cut(inside, "「"); ok {
		name, after, _ := strings.Cut(rest, "」")
		if after == "" || after == "。" || strings.HasPrefix(after, "と") {
			return name
		}
		return ""
	}
	if _, rest, ok := strings.Cut(inside, "以下"); ok && !strings.Contains(rest, "同じ") {
		name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(rest, "、"), "単に"), "と")
		return name
	}
	return ""
}

// initials returns a bracket that holds nothing but a new abbreviation of the title before it, as in
// 労働時間等の設定の改善に関する特別措置法（設定改善法）.
func (s *scanner) initials(title, inside string) string {
	if endsName(last(inside)) && abbreviates(inside, title) && !s.names.Has(inside) {
		return inside
	}
	return ""
}

// abbreviates reports whether a short name is made of a title's characters, in their order.
func abbreviates(short, title string) bool {
	for _, r := range short {
		_, rest, ok := strings.Cut(title, string(r))
		if !ok {
			return false
		}
		title = rest
	}
	return true
}

// shortened takes an unknown name for a law that the text has named in full: 執行法 after 民事執行法.
func (s *scanner) shortened(m mention) (mention, bool) {
	for _, source := range s.recent {
		switch title := lawKey(source); {
		case !source.Known:
		case strings.HasSuffix(title, m.Name):
			return mention{source, m.start, Likely}, true
		case abbreviates(m.Name, title):
			return mention{source, m.start, Doubtful}, true
		}
	}
	return m, false
}

var (
	legendWord = phrase.Pattern(`凡例|略語|略称|略記`)
	taxWord    = phrase.Pattern(`税|法法|基通`)
	// rivals are short names that may mean another law than the dictionary's, in a text that has the
	// words of that rival and not of their own.
	rivals = map[string]struct{ own, rival func() *regexp.Regexp }{
		"徴収法": {phrase.Pattern(`労働保険|保険関係|労災`), phrase.Pattern(`国税|滞納処分`)},
		"通則法": {phrase.Pattern(`国税`), phrase.Pattern(`準拠法|国際私法|法の適用に関する通則法|独立行政法人`)},
	}
)

func (s *scanner) mentions(pattern func() *regexp.Regexp) bool {
	cue := pattern()
	found, seen := s.has[cue]
	if !seen {
		found = cue.MatchString(s.text)
		s.has[cue] = found
	}
	return found
}

// contested reports whether a short name that ends at an offset may not mean what the dictionary says.
// 法令 and 法規 are orders under 法人税法 only to those who write about tax.
func (s *scanner) contested(name string, end int) bool {
	if name == "法令" || name == "法規" {
		return scanChain(s.text[end:]).Size > 0 && !s.mentions(taxWord)
	}
	cues, ok := rivals[name]
	return ok && s.mentions(cues.rival) && !s.mentions(cues.own)
}

var (
	legendBullet = phrase.Pattern(`^(?:[|・※○●◯-]|（?[0-9]{1,2}[）. ] ?)*`)
	legendLink   = phrase.Pattern(`^(?:[:=…‥・.|→⇒-]*|とは、?)$`)
)

// readLegend reads the term that a line of a legend gives to the law that ends at an offset:
// 「規則」　労働基準法施行規則, 法：民法, and 「法」とは、民法をいう.
func (s *scanner) readLegend(m mention, end int) {
	means := strings.HasPrefix(s.text[end:], "をい")
	term, declared := s.termBefore(m.start, means)
	if term == "" && (means || s.gaps[end] >= wrap || strings.ContainsRune("|。", first(s.text[end:]))) {
		term, declared = s.lineTerm(m, means)
	}
	if term == "" || !declared && (!endsName(last(term)) && term != "規" || s.names.Has(term) && !s.mentions(legendWord)) {
		return
	}
	if _, isTitle := abbrev.ByTitle(term); isTitle && !declared {
		return
	}
	if _, again := s.defined[term]; s.undefined[term] && !again {
		s.lateLegend[term] = m.Source
	}
	s.define(term, m.Source)
}

// termBefore returns the term that a link joins to the name at an offset. declared says that its
// wording shows it to be a definition.
func (s *scanner) termBefore(start int, means bool) (term string, declared bool) {
	if r := last(s.text[:start]); r == ':' || r == '=' {
		return s.wordBefore(start - 1), false
	}
	before, linked := strings.CutSuffix(strings.TrimSuffix(s.text[:start], "、"), "とは")
	if open, quoted := s.openers[len(before)]; linked && quoted && means {
		return before[open+wide : len(before)-wide], true
	}
	return "", false
}

// lineTerm returns the term that begins the line that a name ends, or that stands alone above it.
func (s *scanner) lineTerm(m mention, means bool) (term string, declared bool) {
	start := m.start
	for s.gaps[start] < wrap && m.start-start < 2*maxName {
		start--
	}
	if open, ok := s.openers[start]; ok && last(s.text[:start]) == '」' && s.gaps[open] >= line && s.mentions(legendWord) {
		return s.text[open+wide : start-wide], true
	}
	if s.gaps[start] < wrap {
		return "", false
	}
	start += len(legendBullet().FindString(s.after(start)))
	term, end := s.enclosed(start, "「", maxAlias/wide)
	quoted := end > 0
	if !quoted {
		end = s.wordEnd(start, m.start)
		term = s.text[start:end]
	}
	if end > m.start {
		return "", false
	}
	link := s.text[end:m.start]
	plain := legendLink().MatchString(link)
	setApart := quoted || s.gaps[end] != noGap || plain && link != ""
	// Words may come between only in a definition, or where an unknown title may have begun earlier.
	if !setApart || !plain && !means && m.Known {
		return "", false
	}
	return term, (means || quoted) && endsName(last(term))
}

// wordEnd returns where the word that begins at an offset ends, with its digits, and at most a limit.
func (s *scanner) wordEnd(start, limit int) int {
	for i, r := range s.text[start:max(start, limit)] {
		if i > 0 && s.gaps[start+i] != noGap || !inWord(r) && !isDigit(r) {
			return start + i
		}
	}
	return max(start, limit)
}
