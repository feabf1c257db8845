package source

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Listed is a law in a list of search results or candidates.
type Listed struct {
	ID string
	law.Header
	Standing mirror.Standing
}

// TitleSearch is the laws whose names contain a word.
type TitleSearch struct {
	Laws  []Listed
	Total int
	Provenance
}

// SearchTitles finds laws by a part of a title, former title or abbreviation. From the mirror, an
// exact title comes first, then Acts, then the order of ids. e-Gov has its own order.
// Words with spaces between them are one word or, where the mirror has no such name, are each looked for.
func (s *Session) SearchTitles(ctx context.Context, word string, lawType law.Type, limit int) (TitleSearch, error) {
	if s.Mirror != nil {
		found, err := s.searchMirrorTitles(lawType, limit, word)
		if words := strings.Fields(word); found.Total == 0 && len(words) > 1 {
			return s.searchMirrorTitles(lawType, limit, words...)
		}
		return found, err
	}
	list, fetched, err := s.liveLaws(ctx, egov.Query{Title: word, Type: string(lawType), Limit: limit})
	if err != nil {
		return TitleSearch{}, err
	}
	found := TitleSearch{Total: list.Total, Provenance: fetched}
	for _, l := range list.Laws {
		found.Laws = append(found.Laws, listedLive(l, s.Today))
	}
	return found, nil
}

type titleEntry struct {
	law   *mirror.Law
	names string // the NameKey of each of its names, a line each
}

func (g *Generation) listTitles() ([]titleEntry, error) {
	laws, err := g.Laws()
	entries := make([]titleEntry, len(laws))
	for i, l := range laws {
		var names []string
		for n := range l.Revisions {
			r := &l.Revisions[n]
			names = append(append(append(names, r.Title), r.Abbreviations()...), r.FormerTitles...)
		}
		slices.Sort(names)
		entries[i].law = l
		for _, name := range slices.Compact(names) {
			entries[i].names += law.NameKey(name) + "\n"
		}
	}
	return entries, err
}

func (s *Session) searchMirrorTitles(lawType law.Type, limit int, words ...string) (TitleSearch, error) {
	found := TitleSearch{Provenance: Provenance{Origin: FromMirror}}
	entries, err := s.Mirror.titles()
	if err != nil {
		return found, err
	}
	keys := make([]string, len(words))
	for i, word := range words {
		keys[i] = law.NameKey(word)
	}
	key := strings.Join(keys, "")
	var exact, acts, others []Listed
	for _, entry := range entries {
		if key == "" || slices.ContainsFunc(keys, func(key string) bool { return !strings.Contains(entry.names, key) }) {
			continue
		}
		l := s.listed(entry.law, "")
		switch {
		case !l.Type.Is(lawType):
		case (strings.Contains(entry.names, key+"\n") || strings.Contains(entry.names, key+")")) && titled(l.Title, key):
			exact = append(exact, l)
		case l.Type.Is(law.Act):
			acts = append(acts, l)
		default:
			others = append(others, l)
		}
	}
	slices.SortStableFunc(exact, func(a, b Listed) int { return cmp.Compare(a.Standing, b.Standing) })
	all := slices.Concat(exact, acts, others)
	found.Laws, found.Total = all[:min(limit, len(all))], len(all)
	return found, nil
}

// titled reports whether a title, or its bracketed part, has that NameKey.
func titled(title, key string) bool {
	return law.NameKey(title) == key || law.NameKey(law.InnerTitle(title)) == key
}

// listed describes a law of the mirror as it stood on a day or, if that is unknown, as it last did.
func (s *Session) listed(l *mirror.Law, at law.Day) Listed {
	selection := s.Mirror.Record.Select(l, s.When(at))
	r := selection.Revision
	if r == nil {
		r = cmp.Or(s.Mirror.Record.Select(l, s.When("")).Revision, &l.Revisions[len(l.Revisions)-1])
	}
	return Listed{ID: l.ID, Header: r.Header, Standing: selection.Standing}
}

func listedLive(l egov.Law, day law.Day) Listed {
	listed := Listed{ID: l.Info.ID, Header: law.Header{
		Title: l.Revision.Title, Kana: l.Revision.Kana, Abbrev: l.Revision.Abbrev,
		Num: l.Info.Num, Type: l.Info.Type, Promulgated: l.Info.Promulgated,
	}}
	if l.Revision.Ended() && l.Revision.RepealDate <= day {
		listed.Standing = mirror.Repealed
	} else if l.Revision.Enforced > day {
		listed.Standing = mirror.NotYetInForce
	}
	return listed
}
