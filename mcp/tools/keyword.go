package tools

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// keywordReading is how a search_fulltext keyword was understood.
type keywordReading struct {
	index.Query
	scope []scopedLaw
	// formal is the dictionary's title for the whole keyword. It is searched along with an
	// abbreviation, and instead of an alias that finds no provision.
	formal  string
	isAlias bool
}

type scopedLaw struct {
	Token    string `json:"token"`
	LawTitle string `json:"law_title"`
	LawID    string `json:"law_id"`
}

// joinedCitation matches 民法709条, as people type it without a space.
var joinedCitation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.+?)(第?[0-9０-９]+条(?:の[0-9０-９]+)*)$`)
})

func (r request) readKeyword(keyword string, at law.Day) (keywordReading, error) {
	var k keywordReading
	entry, match, inDictionary := abbrev.Lookup(keyword)
	if inDictionary && !entry.InScope() {
		return k, &source.OutOfScopeError{Entry: entry}
	}
	if r.Mirror == nil {
		return k, nil
	}
	var plain, names, numbers []string
	for _, token := range r.tokens(keyword, at) {
		if num, err := law.ParseNum(token, "条"); err == nil && strings.Contains(token, "条") {
			k.Articles, numbers = append(k.Articles, num), append(numbers, token)
		} else if id, ok := r.lawNamed(token, at); ok {
			k.scope, names = append(k.scope, scopedLaw{token, id.Title, id.ID}), append(names, token)
		} else {
			plain = append(plain, token)
		}
	}
	switch {
	case len(plain) == 0 && len(names) == 0: // with nothing to find the article in, it is a phrase
		k.Words, k.Articles = numbers, nil
	case len(plain) == 0 && len(numbers) == 0:
		k.Words, k.scope = names, nil
	default:
		k.Words = plain
	}
	for _, l := range k.scope {
		k.Laws = append(k.Laws, l.LawID)
	}
	if id, err := r.ResolveLocally(strings.Join(k.Words, " "), at); err == nil && id.Law != nil {
		if law.NameKey(id.Title) == law.NameKey(id.Name) {
			k.TitleOf = []string{id.ID}
		} else if id.Via != source.ViaID && id.Via != source.ViaVariant {
			k.AbbrevFor = []string{id.ID}
		}
	}
	if inDictionary && match != abbrev.MatchTitle && law.Narrow(keyword) != entry.Title {
		k.formal, k.isAlias = entry.Title, match != abbrev.MatchAbbreviation
		if !k.isAlias {
			k.Or = []string{entry.Title}
		}
	}
	return k, nil
}

// tokens splits a keyword at spaces and at the characters that other engines use as operators.
func (r request) tokens(keyword string, at law.Day) []string {
	var tokens []string
	for token := range strings.FieldsFuncSeq(keyword, func(c rune) bool { return unicode.IsSpace(c) || c < ' ' || strings.ContainsRune(`"*:()`, c) }) {
		if strings.Contains(token, "条") {
			if parts := joinedCitation().FindStringSubmatch(token); parts != nil {
				if _, ok := r.lawNamed(parts[1], at); ok {
					tokens = append(tokens, parts[1], parts[2])
					continue
				}
			}
		}
		tokens = append(tokens, token)
	}
	return tokens
}

// lawNamed reports whether a word of a query names a law. The dictionary has short names that are
// everyday words too (会社, 法令, 家事), and those must not narrow a search without being asked to.
func (r request) lawNamed(word string, at law.Day) (source.Identity, bool) {
	id, err := r.ResolveLocally(word, at)
	if err != nil || id.Law == nil || id.Via == source.ViaTopic || id.Via == source.ViaVariant && law.LooksLikeLawNum(word) && word != id.Title {
		return id, false
	}
	return id, id.Via != source.ViaDictionary || utf8.RuneCountInString(word) > 1 && !strings.Contains(everydayWords, " "+word+" ")
}

const everydayWords = " 会社 法令 法規 家事 地税 "
