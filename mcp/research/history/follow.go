package history

import (
	"cmp"
	"context"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// Step is what one revision does to a provision, paragraph or item.
type Step struct {
	Span
	Change
}

// position is a provision, paragraph or item in one revision of a line.
type position struct {
	revision int
	law.Found
}

// start returns the position of what was found in the line's own text.
func (l *Line) start(found law.Found) position {
	if found.Provision != nil {
		found.Address = titled(found.Address, found.Provision)
	}
	return position{l.own(), found}
}

// course is what a walk along a line saw.
type course struct {
	steps []Step // in the order of the walk
	// at is where it was last read. It reads the same in each revision from there to reached, which is
	// the last one of the walk that has it.
	at      position
	reached int
	gone    bool // the revision beyond reached does not have it
}

// walk follows what is at a position to another revision of the line, earlier or later, for as long as
// it exists.
func (l *Line) walk(ctx context.Context, from position, to int) (course, error) {
	c := course{at: from, reached: from.revision}
	for c.reached != to && !c.gone {
		if err := ctx.Err(); err != nil {
			return c, err
		}
		if err := l.advance(&c, c.reached+cmp.Compare(to, c.reached)); err != nil {
			return c, err
		}
	}
	return c, nil
}

// advance takes a walk on to a neighbouring revision.
func (l *Line) advance(c *course, next int) error {
	same, err := l.hasBytes(next, c.at)
	if same || err != nil {
		c.reached = next
		return err
	}
	if err := l.catchUp(c); err != nil {
		return err
	}
	at, change, err := l.cross(c.at, next)
	if err != nil {
		return err
	}
	if change.Kind != "" {
		c.steps = append(c.steps, Step{l.span(max(c.reached, next)), change})
	}
	c.gone = at.Node == nil
	if !c.gone {
		c.at, c.reached = at, next
	}
	return nil
}

// catchUp finds what a walk follows in the revision that it has reached.
func (l *Line) catchUp(c *course) error {
	if c.at.revision == c.reached {
		return nil
	}
	at, _, err := l.cross(c.at, c.reached)
	if at.Node != nil {
		c.at = at
	}
	return err
}

// hasBytes reports whether a revision has the very bytes of a provision, in which case a walk need not
// read it. Outside the 附則, which repeat each other, the store can tell without loading the revision.
func (l *Line) hasBytes(revision int, at position) (bool, error) {
	from, err := l.document(at.revision)
	if err != nil {
		return false, err
	}
	id := l.revisions[revision].ID
	if l.documents[id] == nil && at.Suppl == 0 {
		return l.session.Mirror.Holds(id, from.Provisions[at.Index].Sum)
	}
	to, err := l.document(revision)
	return err == nil && diff.Identical(from, to, at.Index) != diff.None, err
}
