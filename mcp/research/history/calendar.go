package history

import (
	"cmp"
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Query chooses the entries of a calendar.
type Query struct {
	From, To law.Day
	LawNames []string // none means every law
	LawType  law.Type
}

// NeedsMirror reports whether only a mirror can answer the query.
func (q Query) NeedsMirror() bool { return len(q.LawNames) == 0 }

// Calendar is what takes or took effect in a period. It is good until its session ends.
type Calendar struct {
	Query
	source.Provenance
	Entries []Entry // by day, then by law

	// Unwatched says that the mirror may have missed revisions of any law in the period, and Unproven
	// gives the titles of the named laws of which it may have.
	Unwatched bool
	Unproven  []string
	// Early are the titles of the laws for which the period begins before e-Gov's histories do.
	Early []string

	session *source.Session
}

// Complete reports whether no entry can be missing.
func (c *Calendar) Complete() bool { return !c.Unwatched && len(c.Unproven)+len(c.Early) == 0 }

// ListChanges returns the calendar of a query. It asks e-Gov about the named laws whose period the
// mirror cannot prove.
func ListChanges(ctx context.Context, s *source.Session, q Query) (*Calendar, error) {
	if s.Mirror == nil && q.NeedsMirror() {
		return nil, s.NoMirror
	}
	c := &Calendar{Query: q, Provenance: source.Provenance{Origin: source.FromMirror}, session: s}
	if err := c.collect(ctx); err != nil {
		return nil, err
	}
	c.Entries = slices.DeleteFunc(c.Entries, func(e Entry) bool { return !law.Type(e.Revision.Type).Is(q.LawType) })
	slices.SortStableFunc(c.Entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Revision.Date(), b.Revision.Date()), cmp.Compare(a.Revision.ID.LawID(), b.Revision.ID.LawID()))
	})
	return c, nil
}

func (c *Calendar) collect(ctx context.Context) error {
	if len(c.LawNames) == 0 {
		laws, err := c.session.Mirror.Laws()
		for _, l := range laws {
			c.Entries = append(c.Entries, c.held(l)...)
		}
		c.Unwatched = !c.watched()
		return err
	}
	seen := map[string]bool{}
	for _, name := range c.LawNames {
		id, err := c.session.Resolve(ctx, name, "")
		if err == nil && !seen[id.ID] {
			seen[id.ID] = true
			err = c.addLaw(ctx, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Calendar) covers(day law.Day) bool { return c.From <= day && day <= c.To }

// watched reports whether the mirror saw every change of the period that it could have. A full archive
// has only the last revision of its own day, so the day before must be known too.
func (c *Calendar) watched() bool {
	record := c.session.Mirror.Record
	return c.From > record.DataDate() || slices.ContainsFunc(record.Covered(), func(p mirror.Period) bool {
		return p.From < c.From && min(c.To, record.DataDate()) <= p.To
	})
}

// held returns the entries of a law that the mirror has.
func (c *Calendar) held(l *mirror.Law) []Entry {
	var entries []Entry
	record := c.session.Mirror.Record
	for i := range l.Revisions {
		r := &l.Revisions[i]
		if !c.covers(r.Date()) || !record.Announced(l, r) {
			continue
		}
		entry := Entry{Revision: r, Provisional: r.Provisional() || l.InDoubt(r), record: l}
		if before := record.Before(l, r); before != nil {
			entry.Previous = before.ID
		}
		entries = append(entries, entry)
	}
	return entries
}

// proves reports whether the entries that the mirror has of a law are all that it has in the period.
func (c *Calendar) proves(l *mirror.Law, held []Entry) bool {
	if c.watched() {
		return true
	}
	record := c.session.Mirror.Record
	last := record.Select(l, mirror.When{Day: min(c.To, record.DataDate())})
	return last.Standing != mirror.Unproven && !slices.ContainsFunc(held, func(e Entry) bool { return e.Previous == "" })
}

func (c *Calendar) addLaw(ctx context.Context, id source.Identity) error {
	var held []Entry
	if id.Law != nil {
		held = c.held(id.Law)
		if c.proves(id.Law, held) {
			c.Entries = append(c.Entries, held...)
			return nil
		}
	}
	history, err := c.session.History(ctx, id)
	if err != nil {
		return err
	}
	if history.Partial || history.Origin == source.FromMirror {
		c.Entries = append(c.Entries, held...)
		c.Unproven = append(c.Unproven, id.Title)
		return nil
	}
	if c.Origin != source.FromLive {
		c.Origin = history.Origin
	}
	c.StaleFor = max(c.StaleFor, history.StaleFor)
	c.Entries = append(c.Entries, c.listed(history)...)
	if max(c.From, history.Identity.Promulgated) < source.EarliestAsOf {
		c.Early = append(c.Early, history.Identity.Title)
	}
	return nil
}

// listed returns the entries of a law that e-Gov's history has.
func (c *Calendar) listed(history *source.History) []Entry {
	var entries []Entry
	var previous law.RevisionID
	for _, info := range slices.Backward(history.Revisions) {
		r, ok := c.session.RevisionOf(egov.Law{Revision: info})
		if !ok {
			previous = ""
			continue
		}
		r.Type = cmp.Or(r.Type, info.Type)
		if c.covers(r.Date()) {
			entries = append(entries, Entry{Revision: r, Provisional: r.Provisional(), Previous: previous, record: history.Identity.Law})
		}
		previous = r.ID
	}
	return entries
}
