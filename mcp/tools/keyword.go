package tools

import (
	"regexp"
	"slices"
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
	// instead is what to search for if no provision has the words: the dictionary's title for an alias,
	// or the words with their numbers in kanji, as statutes write them.
	instead []string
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

// quantity matches 45時間.
var quantity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9０-９]\p{Han}`) })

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
	if len(names) > 0 && len(plain) == 1 && unicode.IsDigit([]rune(plain[0])[0]) { // 民法 709
		if num, err := law.ParseNum(plain[0], ""); err == nil {
			k.Articles, numbers, plain = append(k.Articles, num), plain, nil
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
	switch {
	case inDictionary && match == abbrev.MatchAbbreviation && law.Narrow(keyword) != entry.Title:
		k.Or = []string{entry.Title}
	case inDictionary && (match == abbrev.MatchAlias || match == abbrev.MatchTopic):
		k.instead = []string{entry.Title}
	case slices.ContainsFunc(k.Words, quantity().MatchString):
		for _, word := range k.Words {
			k.instead = append(k.instead, law.KanjiNumbers(law.Narrow(word)))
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
	if utf8.RuneCountInString(word) == 1 || slices.Contains([]string{"会社", "法令", "法規", "家事"}, word) {
		return source.Identity{}, false
	}
	id, err := r.ResolveLocally(word, at)
	// A law number is left as a word, since provisions cite other laws by it.
	return id, err == nil && id.Law != nil && id.Via != source.ViaTopic && (word == id.Title || !law.LooksLikeLawNum(word))
}
