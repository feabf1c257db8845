package history

import (
	"context"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// Unsettled is a provision that a revision which is behind may or may not change. It keeps its earlier
// wording there, so no step shows it.
type Unsettled struct {
	Composition *mirror.Composition
	mirror.Unsettled
}

// openComposition returns how a revision was composed, if the mirror holds it and could not settle all of it.
func openComposition(s *source.Session, record *mirror.Law, revision *mirror.Revision) (*mirror.Composition, error) {
	if record == nil || revision == nil || record.Revision(revision.ID) == nil || !record.Revision(revision.ID).Stored() {
		return nil, nil
	}
	composition, err := s.Mirror.Composition(revision.ID)
	if composition == nil || len(composition.Unsettled) == 0 {
		return nil, err
	}
	return composition, nil
}

// Unsettled returns the composition of an entry's revision if that leaves provisions open, or nil. The
// entry's Provisions do not include those.
func (c *Calendar) Unsettled(e Entry) (*mirror.Composition, error) {
	return openComposition(c.session, e.record, e.Revision)
}

// unsettled returns the first revision of the line that leaves open what is at a position, or nil.
func (l *Line) unsettled(ctx context.Context, at position) (*Unsettled, error) {
	for i, revision := range l.revisions {
		composition, err := openComposition(l.session, l.text.Identity.Law, revision)
		if err != nil {
			return nil, err
		}
		if composition == nil {
			continue
		}
		trail, err := l.trail(ctx, at, i)
		if err != nil {
			return nil, err
		}
		if open := composition.UnsettledAt(trail.End.Index); open != nil && !trail.Gone {
			return &Unsettled{composition, *open}, nil
		}
	}
	return nil, nil
}
