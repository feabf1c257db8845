package mirror

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// FromHistory returns a law as e-Gov's history described it on a day, with the record of a mirror
// that has missed nothing up to that day. The rules for the text in force and for revisions that are
// behind then apply to it as to a stored law. Every revision counts as stored, since e-Gov has its text.
func FromHistory(history *egov.History, on law.Day) (*Law, *Record) {
	l := &Law{ID: history.Info.ID, History: History{On: on}}
	for _, info := range history.Revisions {
		r, ok := RevisionOf(egov.Law{Info: history.Info, Revision: info}, on)
		if !ok || info.Enforced == "" {
			continue
		}
		r.FirstListed, r.LastListed, r.Hash = on, on, xxh3.HashString128(info.ID)
		l.Revisions = append(l.Revisions, *r)
		l.History.Order = append(l.History.Order, r.ID)
	}
	l.sort()
	record := &Record{}
	record.AddFull(HistoryBegins)
	record.AddDays(HistoryBegins, on)
	return l, record
}

// maxWitnesses bounds the texts that are downloaded to settle one revision.
const maxWitnesses = 4

// Witnesses returns the revisions that a Settler needs for r, where each costs a download: the one
// from before the first amendment that r seems to lack, that amendment's, and the last ones before r.
// It returns none if r's outline has the 附則 of every recent amendment.
func (s *Settler) Witnesses(r *Revision, outline *law.Outline) []*Revision {
	earlier := s.earlier(r)
	first, own := len(earlier), sketchOf(outline)
	for i, e := range earlier {
		recent := e.Date() >= r.announcedOn() || i == len(earlier)-1
		if recent && e.Amendment.Num != "" && !own.hasSuppl(e.Amendment.Num) {
			first = min(first, slices.IndexFunc(earlier, func(other *Revision) bool { return other.Amendment.Num == e.Amendment.Num }))
		}
	}
	if first == len(earlier) {
		return nil
	}
	witnesses := earlier[max(first-1, 0):]
	if len(witnesses) > maxWitnesses {
		witnesses = slices.Delete(witnesses, 2, 2+len(witnesses)-maxWitnesses)
	}
	return witnesses
}

// MayBeBehind reports whether another amendment can have come between the preparing of a revision
// and its date.
func (r *Revision) MayBeBehind() bool { return r.announcedOn() < r.Date() }
