package mirror

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Basis says why a revision counts as the text of a day.
type Basis string

// The bases, from the most certain.
const (
	Confirmed   Basis = "confirmed"   // e-Gov has listed it without the 未施行 flag
	Scheduled   Basis = "scheduled"   // still flagged, and its fixed date has come
	Provisional Basis = "provisional" // still flagged, and its date is a deadline or a guess
)

// Standing is a law's condition on a day.
type Standing int

// The standings.
const (
	InForce       Standing = iota
	NotYetInForce          // promulgated, and its 本則 takes effect later
	Repealed               // /laws marks it as ended
	NotListed              // it has left the full archive
	NotEnacted             // the day is before its promulgation
	Unproven               // the mirror cannot tell which text applied
)

// When is the day that a call asks about.
type When struct {
	Day law.Day
	// Foresee is set for an explicit future day, which selects revisions whose dates are guesses.
	Foresee bool
}

// At returns the When for an `at` argument, which may be "".
func At(at, today law.Day) When {
	if at == "" {
		return When{Day: today}
	}
	return When{Day: at, Foresee: at > today}
}

// Selection is the mirror's answer to "which text applies on that day?".
type Selection struct {
	// Revision is nil when the standing is NotEnacted or Unproven. For a law whose revisions all lie
	// ahead it is the first of them, and for one that is no longer listed, the last that was.
	Revision *Revision
	Basis    Basis
	Standing Standing
	// Searchable says that the law belongs in that day's search results.
	Searchable bool

	// Overdue is a later revision whose uncertain date has passed: it may be the one in force.
	Overdue *Revision
	// Includes is an earlier, unconfirmed revision whose changes this one may contain.
	Includes *Revision
	// Unreadable is the revision that applies, when its newest XML could not be stored.
	Unreadable *Revision
	// Pending are the promulgated revisions that come after this one, in order.
	Pending []*Revision
}

// Select applies the rule for which text is in force. It never answers for a past day that the
// record cannot prove.
func (rec *Record) Select(l *Law, when When) Selection {
	day := when.Day
	if s, proven := rec.fromHistory(l, day); proven {
		return s.withStatus(l, rec, day)
	}
	if day < rec.DataDate() {
		// A revision that a later archive had as current has applied since its own date.
		for _, full := range slices.Backward(rec.Fulls) {
			if full <= day {
				break
			}
			s := rec.onDay(l, When{Day: full})
			standsIn := s.Unreadable != nil && s.Unreadable != s.Revision
			if s.Basis == Confirmed && s.Standing != NotListed && !standsIn && s.Revision.Date() <= day {
				s.Overdue = nil // that archive shows that it had not taken effect
				return s.withStatus(l, rec, day)
			}
		}
	}
	if len(l.Revisions) > 0 && day < l.Revisions[len(l.Revisions)-1].Promulgated {
		return Selection{Standing: NotEnacted}
	}
	if day < rec.DataDate() && !rec.Knows(day) {
		return Selection{Standing: Unproven}
	}
	return rec.onDay(l, when).withStatus(l, rec, day)
}

// onDay selects among the revisions that were listed on a day of which no change has been missed.
func (rec *Record) onDay(l *Law, when When) Selection {
	var s Selection
	var dropped *Revision // the last confirmed revision to have left the full archive
	listed, settled := false, false
	for i := len(l.Revisions) - 1; i >= 0; i-- {
		r := &l.Revisions[i]
		if rec.Withdrawn(l, r) {
			continue
		}
		if omitted := rec.omittedOn(l, r); omitted != "" && omitted <= when.Day {
			if r.Stored() && (dropped == nil || omitted > rec.omittedOn(l, dropped)) {
				dropped = r
			}
			continue
		}
		listed = true
		if !settled {
			basis := rec.basis(l, r, when)
			s.consider(r, basis, when.Day)
			settled = s.Revision != nil && basis == Confirmed // what lies before a confirmed text is past
		}
	}
	slices.Reverse(s.Pending)

	switch {
	case s.Revision != nil:
		if s.Revision.EmptyMain && len(s.Pending) > 0 {
			s.Standing = NotYetInForce
		}
	case dropped != nil && (!listed || s.Unreadable != nil):
		s.Revision, s.Basis = dropped, Confirmed
		if !listed {
			s.Standing = NotListed
		}
	case s.Unreadable == nil && len(s.Pending) > 0 && s.Pending[0].Stored() && dropped == nil && s.Pending[0].opensLaw():
		s.Revision, s.Pending, s.Standing = s.Pending[0], s.Pending[1:], NotYetInForce
		s.Basis = Scheduled
		if s.Revision.Provisional() {
			s.Basis = Provisional
		}
	default:
		s.Standing = Unproven
	}
	return s
}

// opensLaw reports whether a law that has no earlier revision is new. An amendment that arrived
// unflagged a day early has only displaced the text in force from the archive.
func (r *Revision) opensLaw() bool { return r.Flagged || r.ID.AmendingID() == "" }

// consider takes the revisions from the newest to the oldest.
func (s *Selection) consider(r *Revision, basis Basis, day law.Day) {
	switch {
	case s.Revision != nil:
		if basis == "" && s.Includes == nil {
			s.Includes = r
		}
	case r.Date() > day:
		s.Pending = append(s.Pending, r)
	case basis == "":
		s.Overdue = r
		s.Pending = append(s.Pending, r)
	default:
		if r.Unreadable != "" && s.Unreadable == nil {
			s.Unreadable = r
		}
		if r.Stored() {
			s.Revision, s.Basis = r, basis
		}
	}
}

// basis returns why the calendar may put a revision in force, or "" if it may not.
func (rec *Record) basis(l *Law, r *Revision, when When) Basis {
	switch {
	case !r.Flagged:
		return Confirmed
	case l.InDoubt(r):
		return ""
	case r.Note == "":
		return Scheduled
	case when.Foresee:
		return Provisional
	case isDeadline(r.Note) && r.Date() > rec.DataDate():
		// Had the deadline passed on a synced day, e-Gov would have cleared the flag.
		return Provisional
	}
	return ""
}

func isDeadline(note string) bool {
	return strings.Contains(note, "超えない範囲内") || strings.Contains(note, "までの間")
}

// InDoubt reports whether a flagged revision may have been replaced: when a date is fixed, the same
// amending law's revision comes again under a new id, and a daily zip does not say which id it ends.
func (l *Law) InDoubt(r *Revision) bool {
	if !r.Flagged {
		return false
	}
	vouched := r.LastListed
	if slices.Contains(l.History.Order, r.ID) {
		vouched = max(vouched, l.History.On)
	}
	for i := range l.Revisions {
		if other := &l.Revisions[i]; other.ID.AmendingID() == r.ID.AmendingID() && other.FirstListed > vouched {
			return true
		}
	}
	return false
}

// Withdrawn reports whether a flagged revision is missing from a newer full archive or history, or
// one that only the API gave is missing from a newer history. It is then never selected and never announced.
func (rec *Record) Withdrawn(l *Law, r *Revision) bool {
	disowned := func() bool { return l.History.On > r.LastListed && !slices.Contains(l.History.Order, r.ID) }
	return r.Flagged && rec.omittedOn(l, r) != "" || (r.Flagged || r.APIOnly) && disowned()
}

// withStatus adds what /laws said.
func (s Selection) withStatus(l *Law, rec *Record, day law.Day) Selection {
	switch {
	case s.Revision == nil:
	case l.Status.Ended(day):
		s.Standing, s.Searchable = Repealed, l.Status.RemainInForce
	case s.Standing == NotListed:
		s.Searchable = l.Status.Repeal != "" && rec.StatusesOn >= rec.omittedOn(l, s.Revision)
	default:
		s.Searchable = s.Revision.Date() <= day && s.Overdue != s.Revision
	}
	return s
}
