package history

import (
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// Trail is what became of a provision, paragraph or item between two texts.
type Trail struct {
	Steps []Step // oldest first, whichever way it was followed
	// Gone says that the text at the end lacks it: it was deleted or, going back, is yet to be added.
	Gone bool
	// End is what it is in that text, unless it is gone.
	End law.Found
	// Moved and Reworded compare the two ends, so a change that was undone is none.
	Moved, Reworded bool
}

// FollowTo follows what was found in the line's text to another text of the law, earlier or later,
// through every held revision between them.
func (l *Line) FollowTo(ctx context.Context, found law.Found, other *source.Text) (Trail, error) {
	if other.Revision.ID == l.text.Revision.ID {
		return Trail{End: found}, nil
	}
	l.include(other)
	return l.trail(ctx, l.start(found), l.index(other.Revision.ID))
}

func (l *Line) trail(ctx context.Context, from position, to int) (Trail, error) {
	c, err := l.walk(ctx, from, to)
	if to < from.revision {
		slices.Reverse(c.steps)
	}
	if c.gone || err != nil {
		return Trail{Steps: c.steps, Gone: c.gone}, err
	}
	if err := l.catchUp(&c); err != nil {
		return Trail{}, err
	}
	t := Trail{Steps: c.steps, End: c.at.Found}
	t.Moved = slices.ContainsFunc(t.Steps, Step.renumbers) && !sameNumber(from.Address, t.End.Address)
	t.Reworded = len(t.Steps) > 0 && reworded(from.Node, t.End.Node)
	return t, nil
}

func (s Step) renumbers() bool { return s.Kind == diff.Renumbered }

// sameNumber reports whether two addresses of one provision are cited alike. The positions of 附則 and
// of titled appendices shift when others are inserted, and are no part of a citation.
func sameNumber(a, b law.Address) bool {
	return sameInside(a, b) && Number(a) == Number(b)
}

// Reassignment is a number that one provision, paragraph or item had, and another now has.
type Reassignment struct {
	// Span is when the former one lost the number.
	Span
	// Former is what had the number, as it read just before.
	Former law.Found
	// Trail follows the former one from then to the line's text.
	Trail Trail
}

// Reassignments returns each other provision, paragraph or item that had the number of what was found
// and lost it on a day or later, newest first. It knows only the revisions of the line.
func (l *Line) Reassignments(ctx context.Context, found law.Found, since law.Day) ([]Reassignment, error) {
	first := l.own()
	for first > 0 && l.revisions[first].Date() >= since {
		first--
	}
	var all []Reassignment
	for at := l.start(found); ; {
		c, err := l.walk(ctx, at, first)
		arrival := slices.IndexFunc(c.steps, func(s Step) bool { return s.Kind != diff.Modified })
		if arrival < 0 || err != nil {
			return all, err
		}
		at, err = l.holder(ctx, l.start(found).Address, l.index(c.steps[arrival].Before.ID), first, -1)
		if at.Node == nil || err != nil {
			return all, err
		}
		trail, err := l.trail(ctx, at, l.own())
		if err != nil {
			return all, err
		}
		if trail.Gone || trail.Moved { // otherwise it has come back to its number
			all = append(all, Reassignment{l.span(at.revision + 1), at.Found, trail})
		}
	}
}
