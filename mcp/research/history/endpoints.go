package history

import (
	"context"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Endpoint is one side of a comparison: a day, a revision or, when zero, not given.
type Endpoint struct {
	Day      law.Day
	Revision law.RevisionID
	// AsPublished asks for the revision as e-Gov published it, even if it is behind.
	AsPublished bool
}

// ParseEndpoint reads a revision id, with or without the suffix of source.AsPublished, a day as people
// write it, or "".
func ParseEndpoint(value string) (Endpoint, error) {
	typed := source.CleanName(value)
	bare, asPublished := strings.CutSuffix(strings.ToLower(law.Narrow(typed)), source.AsPublished(""))
	if id, ok := law.ParseRevisionID(bare); ok || typed == "" {
		return Endpoint{Revision: id, AsPublished: asPublished}, nil
	}
	day, err := law.ParseWrittenDay(typed)
	return Endpoint{Day: day}, err
}

func (e Endpoint) given() bool { return e != Endpoint{} }

// OtherLawError is an endpoint that is a revision of another law.
type OtherLawError struct{ Revision law.RevisionID }

func (e *OtherLawError) Error() string { return "revision of another law: " + string(e.Revision) }

// BackwardsError is a comparison from a later text to an earlier one.
type BackwardsError struct{ From, To law.RevisionID }

func (e *BackwardsError) Error() string { return string(e.From) + " is later than " + string(e.To) }

// NoNeighbourError is a text that has none to be compared with, after it or else before it.
type NoNeighbourError struct {
	LawID string
	After bool
}

func (e *NoNeighbourError) Error() string { return "no other revision of " + e.LawID }

func load(ctx context.Context, s *source.Session, id source.Identity, e Endpoint) (*source.Text, error) {
	id.Revision, id.AsPublished = e.Revision, e.AsPublished
	return s.Load(ctx, id, e.Day)
}

// revisionIDs returns the ids of a history, oldest first.
func revisionIDs(history *source.History) []law.RevisionID {
	var ids []law.RevisionID
	for _, info := range slices.Backward(history.Revisions) {
		if id, ok := law.ParseRevisionID(info.ID); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// chooser chooses the texts of one law for a comparison.
type chooser struct {
	*source.Session
	id source.Identity
}

// choose returns the two texts to compare. A side that is not given is today's text or, where that
// would not be on its side, the neighbour of the other.
func (c chooser) choose(ctx context.Context, start, end Endpoint) (from, to *source.Text, err error) {
	if from, err = load(ctx, c.Session, c.id, start); err != nil {
		return nil, nil, err
	}
	to = from
	if start != end {
		if to, err = load(ctx, c.Session, c.id, end); err != nil {
			return nil, nil, err
		}
	}
	switch order := c.order(from.Revision, to.Revision); {
	case start.given() && end.given() && order > 0:
		return nil, nil, &BackwardsError{from.Revision.ID, to.Revision.ID}
	case start.given() && end.given(), order < 0:
		return from, to, nil
	case !end.given():
		next, err := c.next(ctx, from)
		if next != nil || err != nil {
			return from, next, err
		}
		if start.given() {
			return nil, nil, &NoNeighbourError{LawID: c.id.ID, After: true}
		}
	}
	from, err = c.previous(ctx, to, end.Revision != "")
	if from == nil && err == nil {
		err = &NoNeighbourError{LawID: c.id.ID}
	}
	return from, to, err
}

// order compares two revisions by when they apply. Within a day it is 0 unless the mirror has both.
func (c chooser) order(a, b *mirror.Revision) int {
	if l := c.id.Law; l != nil && a.Date() == b.Date() && l.Revision(a.ID) != nil && l.Revision(b.ID) != nil {
		at := func(r *mirror.Revision) int {
			return slices.IndexFunc(l.Revisions, func(other mirror.Revision) bool { return other.ID == r.ID })
		}
		return at(a) - at(b)
	}
	return a.Date().Sub(b.Date())
}

// next returns the text on the next day on which the law changes, with all that day's amendments, or nil.
func (c chooser) next(ctx context.Context, text *source.Text) (*source.Text, error) {
	later, err := c.later(ctx, text)
	if len(later) == 0 {
		return nil, err
	}
	for len(later) > 1 && later[1].Date() == later[0].Date() {
		later = later[1:]
	}
	return load(ctx, c.Session, c.id, Endpoint{Revision: later[0]})
}

// later returns the revisions after a text, oldest first.
func (c chooser) later(ctx context.Context, text *source.Text) (later []law.RevisionID, err error) {
	if text.Origin == source.FromMirror {
		today := c.Mirror.Record.Select(c.id.Law, c.When(""))
		for _, r := range today.Pending {
			if today.Revision != nil && today.Revision.ID == text.Revision.ID || c.order(text.Revision, r) < 0 {
				later = append(later, r.ID)
			}
		}
		return later, nil
	}
	history, err := c.History(ctx, c.id)
	if err != nil {
		return nil, err
	}
	ids := revisionIDs(history)
	if own := slices.Index(ids, text.Revision.ID); own >= 0 {
		later = ids[own+1:]
	}
	return later, nil
}

// previous returns the text of the day before another's, or with sameDay the revision directly before
// it. It is nil for a law's first text. An older revision that happens to be held is never taken for it.
func (c chooser) previous(ctx context.Context, text *source.Text, sameDay bool) (*source.Text, error) {
	if before := c.provenBefore(text.Revision.ID, sameDay); before != nil {
		return load(ctx, c.Session, c.id, Endpoint{Revision: before.ID})
	}
	history, err := c.History(ctx, c.id)
	if err != nil {
		return nil, err
	}
	date, ids := text.Revision.Date(), revisionIDs(history)
	own := slices.Index(ids, text.Revision.ID)
	switch {
	case history.Partial && text.Revision.ID.AmendingID() == "" && own == 0:
		return nil, nil
	case history.Partial || own < 0:
		return load(ctx, c.Session, c.id, Endpoint{Day: date.Add(-1)})
	}
	for _, id := range slices.Backward(ids[:own]) {
		if sameDay || id.Date() < date {
			return load(ctx, c.Session, c.id, Endpoint{Revision: id})
		}
	}
	return nil, nil
}

// provenBefore is previous as far as the mirror can prove it, or nil.
func (c chooser) provenBefore(id law.RevisionID, sameDay bool) *mirror.Revision {
	l := c.id.Law
	if l == nil || l.Revision(id) == nil {
		return nil
	}
	before := c.Mirror.Record.Before(l, l.Revision(id))
	for steps := len(l.Revisions); before != nil && !sameDay && before.Date() == id.Date() && steps > 0; steps-- {
		before = c.Mirror.Record.Before(l, before)
	}
	return before
}
