package mirror

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// HistoryBegins is the day from which e-Gov's histories are complete.
const HistoryBegins law.Day = "2017-04-01"

// HoldsHistory reports whether the mirror has the text of every revision that e-Gov's history of
// the law listed on History.On.
func (l *Law) HoldsHistory() bool {
	return l.History.On != "" && !slices.ContainsFunc(l.History.Order, l.lacks)
}

func (l *Law) lacks(id law.RevisionID) bool {
	r := l.Revision(id)
	return r == nil || !r.Stored()
}

// Covers reports whether the mirror has every law as it stood on that day, from the archives or from
// a download of all histories. Select can still be Unproven for a law whose text e-Gov did not give.
func (rec *Record) Covers(day law.Day) bool {
	return rec.Knows(day) || HistoryBegins <= day && day < rec.HistoriesOn
}

// Covered returns the periods for which Covers is true.
func (rec *Record) Covered() []Period {
	if rec.HistoriesOn == "" {
		return rec.Known()
	}
	return joined(append(rec.Known(), Period{HistoryBegins, rec.HistoriesOn.Add(-1)}))
}

// HasWholeHistory reports whether the mirror holds every revision of the law up to the data date: its
// history, and each day since that was read.
func (rec *Record) HasWholeHistory(l *Law) bool {
	return l.HoldsHistory() && l.History.On >= rec.KnownSince()
}

// KnownSince returns the first day of the unbroken run of known days that ends at the data date.
func (rec *Record) KnownSince() law.Day {
	known := joined(rec.Known())
	return known[len(known)-1].From
}

// fromHistory selects by e-Gov's history of the law, which names every revision of the days before
// it was read. It reports false where it leaves the day to the archives.
func (rec *Record) fromHistory(l *Law, day law.Day) (Selection, bool) {
	if day < HistoryBegins || day >= l.History.On {
		return Selection{}, false
	}
	s, held := rec.namedByHistory(l, day)
	everListed := slices.ContainsFunc(l.Revisions, func(r Revision) bool { return r.LastListed != "" })
	if held || everListed || len(l.Revisions) == 0 || day < l.Revisions[0].Promulgated {
		return s, held
	}
	return Selection{Standing: Unproven}, true
}

// namedByHistory reports false unless the mirror holds the text that the history names for the day.
func (rec *Record) namedByHistory(l *Law, day law.Day) (Selection, bool) {
	var later []*Revision // oldest first
	for i := len(l.Revisions) - 1; i >= 0; i-- {
		r := &l.Revisions[i]
		switch {
		case r.LastListed < l.History.On && !slices.Contains(l.History.Order, r.ID): // e-Gov has dropped this id
		case r.Date() > day, r.Provisional() && r.LastListed >= l.History.On:
			if !rec.Withdrawn(l, r) {
				later = slices.Insert(later, 0, r)
			}
		case r.Flagged, !r.Stored(), r.Unreadable != "", l.missesLater(r, day):
			return Selection{}, false
		default:
			s := Selection{Revision: r, Basis: Confirmed, Pending: later}
			if r.EmptyMain && len(later) > 0 {
				s.Standing = NotYetInForce
			}
			return s, true
		}
	}
	// Only a law that was promulgated and had not started has no text of the day.
	if len(later) == 0 || later[0].ID.AmendingID() != "" || later[0].Flagged || day < later[0].Promulgated || !l.HoldsHistory() {
		return Selection{}, false
	}
	return Selection{Revision: later[0], Basis: Scheduled, Standing: NotYetInForce, Pending: later[1:]}, true
}

// missesLater reports whether the history has a revision that the mirror lacks, and that may have
// replaced r by that day.
func (l *Law) missesLater(r *Revision, day law.Day) bool {
	for _, id := range l.History.Order {
		if id == r.ID {
			break
		}
		if r.Date() <= id.Date() && id.Date() <= day && l.lacks(id) {
			return true
		}
	}
	return false
}

// omittedOn returns the date of the first full archive that left r out after it was last listed, or
// "". It passes over the archives that could not have had r.
func (rec *Record) omittedOn(l *Law, r *Revision) law.Day {
	if r.APIOnly && !r.Flagged && r.LastListed != "" {
		return "" // the zips lack some texts in force
	}
	for _, full := range rec.Fulls {
		if full > r.LastListed && l.startedBy(full) {
			return full
		}
	}
	return ""
}

// startedBy reports whether some revision had taken effect by that day. A full archive has no law
// that had not.
func (l *Law) startedBy(day law.Day) bool {
	for i := range l.Revisions {
		r := &l.Revisions[i]
		// An amendment that is listed as in force shows that there was a text before it.
		if r.Date() <= day && !r.Provisional() || !r.opensLaw() && r.Promulgated <= day {
			return true
		}
	}
	return false
}
