package mirror

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// TrailingDays is how long a day that was taken as quiet is asked for again, so how late a zip can come.
const TrailingDays = 7

// HeardThrough returns the last day whose listings a mirror of that data date is sure to have. A zip
// of the trailing week may have come late, and changed nothing but a flag.
func (rec *Record) HeardThrough(dataDate law.Day) law.Day {
	heard := dataDate.Add(-TrailingDays - 1)
	for _, full := range rec.Fulls {
		if full <= dataDate {
			heard = max(heard, full)
		}
	}
	return heard
}

// OmittedBefore reports whether a full archive of an earlier day has left out a revision that was listed.
func (rec *Record) OmittedBefore(l *Law, r *Revision, day law.Day) bool {
	omitted := rec.omittedOn(l, r)
	return r.LastListed != "" && omitted != "" && omitted < day
}

// Drift is how the text in force of one law may have changed since the mirror had an earlier data
// date. The mirror keeps only the newest word on each revision, so it errs on the side of change.
type Drift struct {
	// Changed is false only if the law has had today's Selection, with the same words, all along.
	Changed bool
	// Served are the revisions that may have been selected at any time since, newest first.
	Served []*Revision
	// Overwritten says that a text which may have been served cannot be read any more: it was
	// corrected under the same id, or composed from revisions that have changed.
	Overwritten bool
}

// DriftSince compares a law's text of today with what this mirror served from that data date on.
func (s *Store) DriftSince(rec *Record, l *Law, since, today law.Day) (Drift, error) {
	w := watch{rec: rec, law: l, since: since, today: today, heard: rec.HeardThrough(since), arrived: map[*Revision]law.Day{}}
	for i := range l.Revisions {
		arrived, err := s.Arrival(&l.Revisions[i])
		if err != nil {
			return Drift{}, err
		}
		w.arrived[&l.Revisions[i]] = arrived
	}
	now := rec.Select(l, When{Day: today})
	drift := Drift{Served: w.served(now)}
	if len(drift.Served) == 0 {
		return drift, nil
	}
	heardOf := l.History.On > since || slices.ContainsFunc(l.Revisions, w.listedSince)
	for _, r := range drift.Served {
		composition, err := s.Composition(r.ID)
		if err != nil {
			return Drift{}, err
		}
		recomposed := w.stirredBefore(r) || composition != nil && heardOf
		corrected := w.arrived[r] > max(since, r.FirstListed)
		drift.Overwritten = drift.Overwritten || corrected || recomposed && r.FirstListed != ""
	}
	drift.Changed = drift.Overwritten || !now.Searchable || drift.Served[0] != now.Revision || len(drift.Served) > 1 || w.moved(now)
	return drift, nil
}

// watch is one law over the days from an earlier data date to today.
type watch struct {
	rec                 *Record
	law                 *Law
	since, heard, today law.Day
	arrived             map[*Revision]law.Day
}

// served returns the revisions down to the newest one that was certainly in force at the start.
func (w *watch) served(now Selection) (served []*Revision) {
	status := w.law.Status
	if status.Ended(w.since) && status.On <= w.since && !status.RemainInForce {
		return nil
	}
	for i := len(w.law.Revisions) - 1; i >= 0; i-- {
		r := &w.law.Revisions[i]
		omitted := w.rec.omittedOn(w.law, r)
		// A law that has left the archive is in force or not by its status.
		byStatus := r == now.Revision && (now.Searchable || status.On > w.since)
		if r.Date() > w.today || omitted != "" && omitted <= w.since && !byStatus || w.stayedOverdue(r) {
			continue
		}
		served = append(served, r)
		if r.Stored() && w.wasConfirmed(r) && !w.rec.Withdrawn(w.law, r) {
			break
		}
	}
	return served
}

// stayedOverdue reports whether a revision's uncertain date had passed at the start, with no word since.
func (w *watch) stayedOverdue(r *Revision) bool {
	return r.Provisional() && r.Date() <= w.since && r.LastListed <= w.heard && !w.rec.Withdrawn(w.law, r)
}

// wasConfirmed reports whether a revision was held, due and without its flag at the start.
func (w *watch) wasConfirmed(r *Revision) bool {
	listedOnce := r.FirstListed == r.LastListed
	return !r.Flagged && r.Date() <= w.since && w.arrived[r] <= w.since && (r.LastListed <= w.heard || listedOnce)
}

// moved reports whether the only revision that was served has come into force, or into doubt, since.
func (w *watch) moved(now Selection) bool {
	r := now.Revision
	seenPending := r.FirstListed < r.Date() && r.LastListed > w.heard
	statusChanged := w.law.Status.On > w.since || now.Standing == NotListed && w.rec.StatusesOn > w.since
	return r.Date() > w.since || w.arrived[r] > w.since || r.UnreadableOn > w.since || seenPending || statusChanged
}

func (w *watch) listedSince(r Revision) bool { return r.LastListed > w.heard }

// stirredBefore reports whether a revision before r has come, gone or changed its place while r was held, which decides
// whether r is behind.
func (w *watch) stirredBefore(r *Revision) bool {
	for i := 0; &w.law.Revisions[i] != r; i++ {
		earlier := &w.law.Revisions[i]
		omitted := w.rec.omittedOn(w.law, earlier)
		gone := (w.rec.Withdrawn(w.law, earlier) || w.law.InDoubt(earlier)) && (omitted == "" || omitted > w.since)
		// Whether r should have an amendment of uncertain date depends on r's own flag.
		reordered := earlier.Provisional() && w.listedSince(*r) && (omitted == "" || omitted > w.since)
		if gone || reordered || w.arrived[earlier] > max(w.since, w.arrived[r]) {
			return true
		}
	}
	return false
}

// NamedOtherwise returns the ids of the laws whose references may have led elsewhere at an earlier data
// date, because a law that they name has arrived or been renamed since. laws are all those of the store.
func (s *Store) NamedOtherwise(laws []*Law, since law.Day) ([]string, error) {
	before := make([]*Law, len(laws))
	for i, l := range laws {
		before[i] = &Law{ID: l.ID}
		for j := range l.Revisions {
			r := &l.Revisions[j]
			arrived, err := s.Arrival(r)
			if err != nil {
				return nil, err
			}
			if arrived <= since && r.FirstListed <= since {
				before[i].Revisions = append(before[i].Revisions, *r)
			}
		}
	}
	return s.Probed(ref.Changes(NewCatalog(laws), NewCatalog(before))) // the probes were put to today's catalog
}
