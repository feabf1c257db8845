package history

import (
	"cmp"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// EntryKind says what happens to a law on an entry's day.
type EntryKind string

// The kinds of entry.
const (
	Amended   EntryKind = "amendment"
	NewLaw    EntryKind = "new_law"    // it takes effect, or a further part of it does
	FirstText EntryKind = "first_text" // e-Gov's record of an older law begins
	Repealed  EntryKind = "repeal"     // or it expires or lapses
	NotListed EntryKind = "not_listed" // a full archive lacks it, so it may have been repealed by then
)

// Entry is one thing that happens to one law.
type Entry struct {
	Kind EntryKind
	Day  law.Day
	// Provisional says that the day is a deadline or a guess.
	Provisional bool
	Law         source.Listed
	// Revision is nil for the end of a law that e-Gov has given no revision for.
	Revision *mirror.Revision
	// Previous is the revision directly before, if that is known.
	Previous law.RevisionID

	record *mirror.Law // nil if the mirror lacks the law
}

// AmendingLaw is a law that amends or repeals others.
type AmendingLaw struct {
	ID string
	mirror.Amendment
}

// By returns the law that brings an entry about: a new law itself, or the amending one. It is zero if
// that is not known.
func (e Entry) By() AmendingLaw {
	switch {
	case e.Revision == nil:
		return AmendingLaw{}
	case e.Revision.ID.AmendingID() == "":
		return AmendingLaw{e.Law.ID, mirror.Amendment{Title: e.Law.Title, Num: e.Law.Num, Promulgated: e.Law.Promulgated}}
	}
	return AmendingLaw{e.Revision.ID.AmendingID(), e.Revision.Amendment}
}

// Promulgated returns the day on which the law that brings an entry about was promulgated, or "".
func (e Entry) Promulgated() law.Day { return e.By().Promulgated }

// AmendingTitle returns the title of the law that made a revision, or "" for a law's first text.
func AmendingTitle(revision *mirror.Revision) string {
	if revision.ID.AmendingID() == "" {
		return ""
	}
	return revision.Amendment.Title
}

func entryOf(r *mirror.Revision, record *mirror.Law) Entry {
	e := Entry{Kind: Amended, Day: r.Date(), Provisional: r.Provisional(), Revision: r, record: record}
	e.Law = source.Listed{ID: r.ID.LawID(), Header: r.Header}
	if r.ID.AmendingID() == "" {
		e.Kind = NewLaw
	}
	if e.Kind == NewLaw && e.Day <= mirror.HistoryBegins && e.Day.Sub(r.Promulgated) > 365 {
		e.Kind = FirstText
	}
	return e
}

// held returns the entries of a law that the mirror has.
func (c *Calendar) held(l *mirror.Law) []Entry {
	if len(l.Revisions) == 0 {
		return nil
	}
	var entries []Entry
	record := c.session.Mirror.Record
	for i := range l.Revisions {
		r := &l.Revisions[i]
		if !c.covers(r.Date()) || !record.Announced(l, r) {
			continue
		}
		entry := entryOf(r, l)
		entry.Provisional = entry.Provisional || l.InDoubt(r)
		if before := record.Before(l, r); before != nil {
			entry.Previous = before.ID
		}
		entries = append(entries, entry)
	}
	subject := source.Listed{ID: l.ID, Header: l.Revisions[len(l.Revisions)-1].Header}
	if l.Status.Repeal == "" {
		return c.withDelisting(entries, subject, l)
	}
	return c.withRepeal(entries, subject, l.Status)
}

// listed returns the entries of a law that e-Gov's history has.
func (c *Calendar) listed(history *source.History) []Entry {
	var entries []Entry
	var previous law.RevisionID
	var status mirror.Status
	id := history.Identity
	for i, info := range slices.Backward(history.Revisions) {
		r, ok := history.Revision(i, c.session.Today)
		if !ok {
			previous = ""
			continue
		}
		r.Type, r.Num, r.Promulgated = cmp.Or(r.Type, id.Type), id.Num, cmp.Or(id.Promulgated, r.Amendment.Promulgated)
		if c.covers(r.Date()) {
			entry := entryOf(r, id.Law)
			entry.Previous = previous
			entries = append(entries, entry)
		}
		if info.Ended() {
			status = mirror.StatusOf(info)
		}
		previous = r.ID
	}
	return c.withRepeal(entries, id.Listed, status)
}

// withRepeal adds a law's end to its entries, if that is in the period. e-Gov may have a revision for it.
func (c *Calendar) withRepeal(entries []Entry, subject source.Listed, status mirror.Status) []Entry {
	day := status.RepealedOn
	if day == "" || !status.Ended(day) || !c.covers(day) {
		return entries
	}
	if last := len(entries) - 1; last >= 0 && entries[last].Day == day && entries[last].Kind == Amended {
		entries[last].Kind = Repealed
		return entries
	}
	// For a law that expired or lapsed, e-Gov gives only the day on which it recorded that.
	return append(entries, Entry{Kind: Repealed, Day: day, Provisional: status.Repeal != "Repeal", Law: subject})
}

// withDelisting adds the day of the first full archive that lacked a law, if that is in the period. It
// is all that a mirror made from zips learns of a repeal.
func (c *Calendar) withDelisting(entries []Entry, subject source.Listed, l *mirror.Law) []Entry {
	record := c.session.Mirror.Record
	if record.Lists(l) {
		return entries
	}
	first := slices.IndexFunc(record.Fulls, func(day law.Day) bool {
		return record.Select(l, mirror.When{Day: day}).Standing == mirror.NotListed
	})
	if first < 0 || !c.covers(record.Fulls[first]) {
		return entries
	}
	return append(entries, Entry{Kind: NotListed, Day: record.Fulls[first], Provisional: true, Law: subject})
}

// registeredRepeals returns the repeals in the period of the laws that are only in e-Gov's list, and not
// among those, in order of id, whose texts the mirror holds.
func (c *Calendar) registeredRepeals(held []*mirror.Law) ([]Entry, error) {
	register, err := c.session.Mirror.Register()
	var entries []Entry
	for i := range register {
		l := &register[i]
		_, isHeld := slices.BinarySearchFunc(held, l.ID, func(h *mirror.Law, id string) int { return cmp.Compare(h.ID, id) })
		if !isHeld {
			entries = append(entries, c.withRepeal(nil, source.Listed{ID: l.ID, Header: l.Header}, l.Status)...)
		}
	}
	return entries, err
}
