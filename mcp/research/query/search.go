package query

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// Searched is a page of the provisions that have a keyword.
type Searched struct {
	index.Result
	Coverage
	// Words are those that were searched for in the end.
	Words []string
	// Expanded are the words that were searched for beside or instead of the keyword's, or nil.
	Expanded []string
}

// Search finds the provisions in force that have a keyword. The session must have a mirror.
func Search(ctx context.Context, s *source.Session, k Keyword, o Options) (found Searched, err error) {
	view, err := s.Mirror.View(s.When(o.At))
	if err != nil {
		return found, err
	}
	q := index.Query{Words: k.Words, Articles: k.articles, Offset: o.Offset, Limit: o.Limit}
	q.Scope = index.Scope{Laws: IDs(k.Scope), LawType: o.LawType}
	found.Coverage, q.Cited, err = cover(view, q.Scope, k.Scope, k.Citations)
	if err != nil {
		return found, err
	}
	q.TitleOf, q.AbbrevFor = lawCalled(s, strings.Join(k.Words, " "), o.At)
	beside, instead := k.otherWords()
	q.Or, found.Expanded = beside, beside
	found.Result, err = view.Search(ctx, q)
	if err == nil && instead != nil && found.Provisions == 0 {
		q.Words, found.Expanded = instead, instead
		found.Result, err = view.Search(ctx, q)
	}
	if err != nil {
		return found, err
	}
	found.Words = q.Words
	var later *Hit
	if found.Provisions == 0 {
		if later, err = view.SearchAhead(ctx, q.Words, q.Scope); err != nil {
			return found, err
		}
	}
	err = found.noteHits(s, found.Hits, later, o.At)
	return found, err
}

// lawCalled returns the id of the law whose title is a text, or else of the one whose abbreviation is.
func lawCalled(s *source.Session, text string, at law.Day) (titled, abbreviated string) {
	id, err := s.ResolveLocally(text, at)
	switch {
	case err != nil || id.Law == nil:
		return "", ""
	case law.NameKey(id.Title) == law.NameKey(id.Name):
		return id.ID, ""
	case id.Via == source.ViaID || id.Via == source.ViaVariant:
		return "", ""
	}
	return "", id.ID
}

// quantity matches 45時間.
var quantity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9０-９]\p{Han}`) })

// otherWords returns what may match beside the keyword, which is the title for an abbreviation. Or it
// returns what to search for instead if no provision has the keyword: the dictionary's title for an
// alias, or the words with their numbers in kanji, as statutes write them.
func (k Keyword) otherWords() (beside, instead []string) {
	entry, match, inDictionary := abbrev.Lookup(k.text)
	switch {
	case inDictionary && match == abbrev.MatchAbbreviation && law.Narrow(k.text) != entry.Title:
		beside = []string{entry.Title}
	case inDictionary && (match == abbrev.MatchAlias || match == abbrev.MatchTopic):
		instead = []string{entry.Title}
	case slices.ContainsFunc(k.Words, quantity().MatchString):
		for _, word := range k.Words {
			instead = append(instead, law.KanjiNumbers(law.Narrow(word)))
		}
	}
	return beside, instead
}
