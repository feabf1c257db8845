package query

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Composed is a law with hits whose text was composed, because e-Gov's revision lacks an amendment.
type Composed struct {
	*mirror.Composition
	Title string
	// Open are those of its hits whose wording could not be settled.
	Open []mirror.Unsettled
}

// composedIn returns the laws of the hits whose text was composed, each once.
func composedIn(store source.Holdings, hits []Hit) (all []Composed, err error) {
	for _, h := range hits {
		c, err := store.Composition(h.Selection.Revision.ID)
		if err != nil {
			return nil, err
		}
		if c == nil || h.Place == nil {
			continue
		}
		i := slices.IndexFunc(all, func(known Composed) bool { return known.Revision == c.Revision })
		if i < 0 {
			i, all = len(all), append(all, Composed{Composition: c, Title: h.Selection.Revision.Title})
		}
		if open := c.UnsettledAt(h.Index); open != nil {
			all[i].Open = append(all[i].Open, *open)
		}
	}
	return all, nil
}

// Upcoming is a hit in law that is promulgated, and not in force on the day of the search.
type Upcoming struct {
	Hit
	// From is the revision with which its wording takes effect.
	From *mirror.Revision
}

// upcoming dates a hit in a law's last revision. It returns nil for nil.
func upcoming(s *source.Session, h *Hit, at law.Day) (*Upcoming, error) {
	if h == nil {
		return nil, nil
	}
	store := s.Mirror
	l, err := store.Law(h.LawID)
	if err != nil {
		return nil, err
	}
	last, err := store.Document(h.Selection.Revision.ID)
	if err != nil {
		return nil, err
	}
	now := s.Mirror.Record.Select(l, s.When(at))
	for _, r := range append([]*mirror.Revision{now.Revision}, now.Pending...) {
		if r == nil || !r.Stored() {
			continue
		}
		holds, err := store.Holds(r.ID, last.Provisions[h.Index].Sum)
		if holds || err != nil {
			return &Upcoming{*h, r}, err
		}
	}
	return &Upcoming{*h, h.Selection.Revision}, nil
}
