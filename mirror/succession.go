package mirror

import "slices"

// Announced reports whether a revision is a step in a law's history: it is neither withdrawn, nor an
// old archive's id with a placeholder date on which an earlier text is known to have applied.
func (rec *Record) Announced(l *Law, r *Revision) bool {
	if r.Flagged {
		return !rec.Withdrawn(l, r)
	}
	if rec.omittedOn(l, r) == "" {
		return true
	}
	s := rec.Select(l, When{Day: r.Date()})
	return s.Revision == nil || s.Unreadable == r || s.Revision.Date() >= r.Date()
}

// Before returns the revision that came directly before r, which may be of the same day. It returns
// nil unless the mirror has that revision's listing and can prove that it missed none between them.
func (rec *Record) Before(l *Law, r *Revision) *Revision {
	if day := r.Date(); day > rec.DataDate() || rec.Knows(day) {
		s := rec.Select(l, When{Day: day.Add(-1), Foresee: true})
		switch i := slices.Index(s.Pending, r); {
		case i > 0:
			return s.Pending[i-1]
		case i == 0 && s.Unreadable != nil:
			return s.Unreadable
		case i == 0:
			return s.Revision
		}
	}
	// e-Gov's history is complete for the days before it was asked.
	if i := slices.Index(l.History.Order, r.ID); i >= 0 && i+1 < len(l.History.Order) && r.Date() <= l.History.On {
		return l.Revision(l.History.Order[i+1])
	}
	return nil
}
