package history

import (
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// Presence says whether a provision was in the law on a day.
type Presence int

// The presences.
const (
	Unknown Presence = iota // the revisions at hand do not tell
	Present
	Absent // it was added later
)

// Past is a provision, paragraph or item followed back as far as a line goes.
type Past struct {
	line    *Line
	address law.Address
	steps   []Step  // newest first
	since   law.Day // the first day that the line covers, or "" if it begins with the law
}

// Past follows what was found in the line's text back to the line's first revision.
func (l *Line) Past(ctx context.Context, found law.Found) (Past, error) {
	c, err := l.walk(ctx, l.start(found), 0)
	past := Past{line: l, address: l.start(found).Address, steps: c.steps}
	if c.gone || err != nil {
		return past, err
	}
	before, err := l.unseenBefore()
	if before != nil {
		past.since = l.revisions[0].Date()
	}
	return past, err
}

// On returns the address that it had on a day. A number that is the same on both sides of days that
// the line does not cover is taken to have held throughout.
func (p Past) On(day law.Day) (law.Address, Presence) {
	address := p.address
	for _, step := range p.steps {
		switch {
		case day >= step.After.Date():
			return address, Present
		case step.Kind != diff.Modified && !step.Direct && day >= p.line.unseenIn(step.Span).From:
			return law.Address{}, Unknown
		case step.Kind == diff.Added:
			return law.Address{}, Absent
		}
		address = step.Old
	}
	if day < p.since {
		return law.Address{}, Unknown
	}
	return address, Present
}

// Earliest returns the address that it had in the line's first revision, unless it was added later.
func (p Past) Earliest() (law.Address, Presence) {
	if len(p.steps) == 0 {
		return p.address, Present
	}
	if first := p.steps[len(p.steps)-1]; first.Kind != diff.Added {
		return first.Old, Present
	}
	return law.Address{}, Absent
}

// Moved reports whether it has had another address.
func (p Past) Moved() bool {
	return slices.ContainsFunc(p.steps, func(step Step) bool { return step.Kind == diff.Renumbered })
}

// unseenBefore returns the days of the law before the line's first revision, or nil if that revision is
// the law as it was enacted.
func (l *Line) unseenBefore() (*mirror.Period, error) {
	doc, err := l.document(0)
	if err != nil {
		return nil, err
	}
	first := l.revisions[0]
	if first.ID.AmendingID() == "" && !slices.ContainsFunc(doc.Suppls, func(s law.Suppl) bool { return s.AmendLawNum != "" }) {
		return nil, nil
	}
	return &mirror.Period{From: min(first.Promulgated, first.Date().Add(-1)), To: first.Date().Add(-1)}, nil
}

// unseenIn returns the days on which a revision may have taken effect within a span that is not direct.
func (l *Line) unseenIn(span Span) mirror.Period {
	seen := span.Before.Date()
	if record := l.text.Identity.Law; record != nil {
		for _, known := range l.session.Mirror.Record.Covered() {
			applied := l.session.Mirror.Record.Select(record, mirror.When{Day: known.To}).Revision
			if applied != nil && applied.ID == span.Before.ID {
				seen = max(seen, known.To)
			}
		}
	}
	from := min(seen.Add(1), span.After.Date())
	return mirror.Period{From: from, To: max(from, span.After.Date().Add(-1))}
}
