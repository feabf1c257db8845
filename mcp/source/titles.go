package source

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// Listed is a law in a list of search results or candidates.
type Listed struct {
	ID string
	law.Header
	Standing mirror.Standing
}

// TitleQuery asks for the laws whose title, former title or abbreviation contains a keyword. Words
// with spaces between them are one word or, where no name has that, are each looked for.
type TitleQuery struct {
	Keyword string
	Type    law.Type // "" for any
	Limit   int
	// Private keeps the keyword on this machine, as it is part of a draft, a question or a query.
	Private bool
}

// TitleSearch is the answer to a TitleQuery.
type TitleSearch struct {
	// Searched is what was looked for. Resolved is the same if that is the dictionary's title for the
	// keyword, and otherwise "".
	Searched, Resolved string
	// Laws have an exact title first, then the Acts, then the order of ids. e-Gov has its own order.
	Laws  []Listed
	Total int
	Provenance
	// TitlesOn is the day of the list of all titles that was searched. It is "" if there was none at
	// hand, and the mirror may then lack repealed laws and those that are yet to start.
	TitlesOn law.Day
}

// SearchTitles finds laws by a part of a name. Its own error is *OutOfScopeError.
func (s *Session) SearchTitles(ctx context.Context, q TitleQuery) (TitleSearch, error) {
	keyword := CleanName(q.Keyword)
	entry, _, inDictionary := abbrev.Lookup(keyword)
	if inDictionary && !entry.InScope() {
		return TitleSearch{}, &OutOfScopeError{entry}
	}
	q.Keyword = cmp.Or(entry.Title, keyword)
	found, err := s.searchAnyTitles(ctx, q, keyword)
	found.Searched, found.Resolved = q.Keyword, entry.Title
	return found, err
}

// searchAnyTitles goes to e-Gov only for what the mirror does not have. typed is the keyword as it was given.
func (s *Session) searchAnyTitles(ctx context.Context, q TitleQuery, typed string) (TitleSearch, error) {
	if s.Mirror == nil && !q.Private {
		return s.searchLiveTitles(ctx, q)
	}
	registers, err := s.heldRegisters()
	if s.Mirror == nil {
		registers, err = s.allRegisters(ctx, "")
	}
	if err != nil {
		return TitleSearch{}, err
	}
	names := resolver{s, "", registers}
	found, err := names.search(q.Type, q.Limit, q.Keyword)
	if words := strings.Fields(q.Keyword); err == nil && found.Total == 0 && len(words) > 1 {
		found, err = names.search(q.Type, q.Limit, words...)
	}
	if err != nil || found.Total > 0 {
		return found, err
	}
	// A law number, an id, or a dictionary title that is newer than the mirror.
	if id, err := names.resolve(typed); err == nil && (id.Law != nil || id.Via == ViaVariant) && id.Type.Is(q.Type) {
		found.Laws, found.Total = []Listed{id.Listed}, 1
		return found, nil
	}
	if q.Private || s.knowsEveryTitle() {
		return found, nil
	}
	var live TitleSearch
	err = s.briefly(ctx, func(ctx context.Context, s *Session) (_ Provenance, err error) {
		live, err = s.searchLiveTitles(ctx, q)
		return live.Provenance, err
	})
	if err != nil || live.StaleFor > 0 && live.Total == 0 {
		return found, ctx.Err()
	}
	return live, nil
}

func (s *Session) searchLiveTitles(ctx context.Context, q TitleQuery) (TitleSearch, error) {
	list, from, err := s.liveLaws(ctx, egov.Query{Title: q.Keyword, Type: string(q.Type), Limit: q.Limit})
	if err != nil {
		return TitleSearch{}, err
	}
	found := TitleSearch{Total: list.Total, Provenance: from, TitlesOn: s.askedOn(from)}
	for _, l := range list.Laws {
		found.Laws = append(found.Laws, listedLive(l, s.Today))
	}
	return found, nil
}

// titleEntry is a law of the mirror, or else of a register, with its names.
type titleEntry struct {
	id         string
	names      string // the NameKey of each, a line each
	law        *mirror.Law
	registered *mirror.Registered
}

func newTitleEntry(id string, names []string) titleEntry {
	slices.Sort(names)
	entry := titleEntry{id: id}
	for _, name := range slices.Compact(names) {
		entry.names += law.NameKey(name) + "\n"
	}
	return entry
}

func (e *titleEntry) keys() []string { return strings.Fields(e.names) }

func (g *Generation) listTitles() ([]titleEntry, error) {
	laws, err := g.Laws()
	entries := make([]titleEntry, 0, len(laws))
	for _, l := range laws {
		if names := append(titlesOf(l), abbreviationsOf(l)...); len(names) > 0 {
			entry := newTitleEntry(l.ID, names)
			entry.law = l
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// matching returns the laws of the mirror and the registers that keep accepts, in order of id.
func (r resolver) matching(keep func(*titleEntry) bool) ([]Listed, error) {
	var lists [][]titleEntry
	if r.Mirror != nil {
		held, err := r.Mirror.titles()
		if err != nil {
			return nil, err
		}
		lists = append(lists, held)
	}
	for _, register := range r.registers {
		lists = append(lists, register.titles)
	}
	var found []Listed
	for _, entries := range lists {
		for i := range entries {
			switch e := &entries[i]; {
			case !keep(e):
			case e.law != nil:
				found = append(found, r.listed(e.law, ""))
			default:
				found = append(found, r.registered(e.registered, ""))
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Listed) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(found, func(a, b Listed) bool { return a.ID == b.ID }), nil
}

// search finds the laws whose names have all the words.
func (r resolver) search(lawType law.Type, limit int, words ...string) (TitleSearch, error) {
	found := TitleSearch{Provenance: Provenance{Origin: FromMirror}, TitlesOn: r.titlesOn()}
	if r.Mirror == nil && len(r.registers) > 0 {
		found.Provenance = r.registers[0].Provenance
	}
	keys := make([]string, len(words))
	for i, word := range words {
		keys[i] = law.NameKey(word)
	}
	whole := strings.Join(keys, "")
	maybeExact := map[string]bool{} // NameKey is slow, so only these have their titles compared
	all, err := r.matching(func(e *titleEntry) bool {
		if whole == "" || slices.ContainsFunc(keys, func(key string) bool { return !strings.Contains(e.names, key) }) {
			return false
		}
		maybeExact[e.id] = maybeExact[e.id] || strings.Contains(e.names, whole+"\n") || strings.Contains(e.names, whole+")")
		return true
	})
	var exact, acts, others []Listed
	for _, l := range all {
		switch {
		case !l.Type.Is(lawType):
		case maybeExact[l.ID] && titled(l.Title, whole):
			exact = append(exact, l)
		case l.Type.Is(law.Act):
			acts = append(acts, l)
		default:
			others = append(others, l)
		}
	}
	slices.SortStableFunc(exact, func(a, b Listed) int { return cmp.Compare(a.Standing, b.Standing) })
	all = slices.Concat(exact, acts, others)
	found.Laws, found.Total = all[:min(limit, len(all))], len(all)
	return found, err
}

// titlesOn returns the day of the newest register, or "" if there is none or the mirror has since
// taken in zips, which may have left new laws out.
func (r resolver) titlesOn() (day law.Day) {
	for _, register := range r.registers {
		day = max(day, register.on)
	}
	if r.Mirror != nil && day < r.Mirror.Record.DataDate() {
		return ""
	}
	return day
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
	listed := Listed{ID: l.Info.ID, Header: mirror.HeaderOf(l)}
	if l.Revision.Ended() && l.Revision.RepealDate <= day {
		listed.Standing = mirror.Repealed
	} else if l.Revision.Enforced > day {
		listed.Standing = mirror.NotYetInForce
	}
	return listed
}
