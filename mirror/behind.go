package mirror

import (
	"cmp"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// A revision is behind when it lacks an amendment that an earlier revision of the law has. e-Gov
// prepares a pending revision when its amending law is promulgated, and does not always prepare it
// again when another amendment comes to take effect before it. This file is the rule for telling.

// lack is an amendment that a revision does not have.
type lack struct {
	num string // the amending law's number, as its 附則 or the list writes it
	// step is the revision that brought the amendment, where the 附則 do not show what is missing.
	step *Revision
}

// history returns the revisions that are steps in the law's history and can be read, oldest first.
func (s *Settler) history() []*Revision {
	if s.steps != nil {
		return s.steps
	}
	for i := range s.law.Revisions {
		if r := &s.law.Revisions[i]; r.Stored() && s.record.Announced(s.law, r) && !s.law.InDoubt(r) {
			s.steps = append(s.steps, r)
		}
	}
	return s.steps
}

// earlier returns the revisions before r whose amendments it should have, oldest first. One whose date
// is uncertain may take effect after r, which is then right to lack it.
func (s *Settler) earlier(r *Revision) (found []*Revision) {
	steps := s.history()
	for i := 0; i < len(s.law.Revisions) && &s.law.Revisions[i] != r && len(steps) > 0; i++ {
		e := &s.law.Revisions[i]
		if e != steps[0] {
			continue
		}
		steps = steps[1:]
		if !e.Provisional() || r.Provisional() || r.Flagged && isDeadline(e.Note) {
			found = append(found, e)
		}
	}
	return found
}

// lacks returns the amendments that a revision should have and does not.
func (s *Settler) lacks(r *Revision) ([]lack, error) {
	if known, ok := s.lacking[r.ID]; ok {
		return known, nil
	}
	earlier := s.earlier(r)
	if len(earlier) == 0 || !r.Stored() {
		return nil, nil
	}
	missing, err := s.lackedSuppls(r, earlier)
	if err != nil {
		return nil, err
	}
	undone, err := s.undoneSteps(r, earlier)
	if err != nil {
		return nil, err
	}
	for _, step := range undone {
		if !slices.ContainsFunc(missing, func(l lack) bool { return sameLaw(l.num, step.Amendment.Num) }) {
			missing = append(missing, lack{step.Amendment.Num, step})
		}
	}
	s.lacking[r.ID] = missing
	return missing, nil
}

// lackedSuppls finds the amendments whose 附則 the previous revision has or should have, and r has not.
func (s *Settler) lackedSuppls(r *Revision, earlier []*Revision) ([]lack, error) {
	previous := earlier[len(earlier)-1]
	inherited, err := s.passedOn(previous)
	if err != nil {
		return nil, err
	}
	before, err := s.sketch(previous)
	if err != nil {
		return nil, err
	}
	own, err := s.sketch(r)
	if err != nil {
		return nil, err
	}
	var missing []lack
	for _, l := range inherited {
		if l.step == nil && !own.hasSuppl(l.num) {
			missing = append(missing, l)
		}
	}
	for num := range without(before.amendments, own.amendments) {
		l := lack{num: num}
		if !own.hasSuppl(l.num) && !slices.Contains(missing, l) && cameTooLate(l.num, r, earlier) {
			missing = append(missing, l)
		}
	}
	return missing, nil
}

// passedOn returns what a revision lacks, which the next one may lack as well. A law's downloaded past
// is not searched further back than pastSearched, or the first search would read all of it.
func (s *Settler) passedOn(r *Revision) ([]lack, error) {
	const pastSearched = 2 * 365 // days
	if r.APIOnly && r.Date() < s.record.DataDate().Add(-pastSearched) {
		return nil, nil
	}
	return s.lacks(r)
}

func sameLaw(a, b string) bool { return law.LawNumKey(a) == law.LawNumKey(b) }

// cameTooLate reports whether an amending law can have come after r was prepared. e-Gov also weeds
// out 附則 that are decades old, which is no loss of an amendment.
func cameTooLate(num string, r *Revision, earlier []*Revision) bool {
	prepared := r.announcedOn()
	if ref.Year(num) >= prepared.Time().Year() {
		return true
	}
	seenPending := r.Flagged || r.FirstListed != "" && r.FirstListed < r.Date()
	return slices.ContainsFunc(earlier, func(e *Revision) bool {
		return (seenPending || e.Date() >= prepared) && sameLaw(e.Amendment.Num, num)
	})
}

// announcedOn returns the day on which the law that made the revision was promulgated.
func (r *Revision) announcedOn() law.Day {
	return cmp.Or(r.Amendment.Promulgated, r.Promulgated, r.Date())
}

// undoneSteps finds the earlier revisions most of whose changes r takes back, although its amending law
// is the older, or of the same day, and so cannot mean to. That is how a revision lacks an amendment that has no 附則 in
// this law, or a later stage of one whose 附則 it has.
func (s *Settler) undoneSteps(r *Revision, earlier []*Revision) (steps []*Revision, err error) {
	for i := 1; i < len(earlier); i++ {
		step := earlier[i]
		if step.announcedOn() <= r.announcedOn() && step.Date() != r.Date() || step.ID.AmendingID() == r.ID.AmendingID() {
			continue
		}
		undone, err := s.undoes(r, earlier[i-1], step)
		if err != nil {
			return nil, err
		}
		if undone {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

// undoes reports whether most of the provisions that step changed read in r as they did before it.
// A few may: a later law often adjusts a number for the time until an older one takes effect.
func (s *Settler) undoes(r, before, step *Revision) (bool, error) {
	if len(s.lacking[before.ID])+len(s.lacking[step.ID]) > 0 { // what differs is then not the step's work
		return false, nil
	}
	if returns, err := s.bytesReturn(r, before, step); !returns {
		return false, err
	}
	made, err := s.compare(before, step)
	if err != nil {
		return false, err
	}
	kept, err := s.compare(before, r)
	if err != nil {
		return false, err
	}
	since, err := s.compare(step, r)
	if err != nil {
		return false, err
	}
	undone := 0
	for _, change := range made.Changes {
		removed := diff.Change{Kind: diff.Deleted, Old: change.New, New: diff.None}
		stillChanged := slices.ContainsFunc(kept.Changes, func(c diff.Change) bool { return c.Old == change.Old })
		if change.Kind == diff.Added && slices.Contains(since.Changes, removed) || change.Kind != diff.Added && !stillChanged {
			undone++
		}
	}
	return 2*undone > len(made.Changes), nil
}

// bytesReturn is the quick sign for undoes: r has the very bytes of a provision that step replaced.
// It proves nothing, as e-Gov's markup varies from one revision to the next.
func (s *Settler) bytesReturn(r, before, step *Revision) (bool, error) {
	var texts [3]sketch
	for i, revision := range []*Revision{before, step, r} {
		var err error
		if texts[i], err = s.sketch(revision); err != nil {
			return false, err
		}
	}
	for sum := range without(texts[0].sums, texts[1].sums) {
		if slices.Contains(texts[2].sums, sum) {
			return true, nil
		}
	}
	return false, nil
}

func (s *Settler) compare(from, to *Revision) (*diff.Result, error) {
	before, err := s.read(from)
	if err != nil {
		return nil, err
	}
	after, err := s.read(to)
	if err != nil {
		return nil, err
	}
	return diff.Compare(before, after)
}

// lacksAll reports whether an earlier revision is without every one of those amendments too.
func (s *Settler) lacksAll(e *Revision, missing []lack) (bool, error) {
	text, err := s.sketch(e)
	if err != nil {
		return false, err
	}
	return !slices.ContainsFunc(missing, func(l lack) bool {
		if l.step == nil {
			return text.hasSuppl(l.num)
		}
		return !slices.Contains(s.earlier(l.step), e) && !slices.Contains(s.lacking[e.ID], l)
	}), nil
}
