package mirror

import (
	"slices"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// settledTexts is what a store that serves readers knows of the revisions that are behind. It is
// worked out when a law is first read, so it needs nothing on disk.
type settledTexts struct {
	record *Record
	laws   sync.Map // law id → *settledLaw, which is nil for a law with one revision
}

type settledLaw struct {
	mu        sync.Mutex
	settler   *Settler
	skeletons map[law.RevisionID]*Skeleton // of the compositions
}

// Settle makes the store serve the settled text of every revision that is behind: as its skeleton,
// its document, its title and its citations. Only XML and Published still give e-Gov's own. Call it
// before the store is used. A writer never does, as it must see what is stored.
func (s *Store) Settle(rec *Record) { s.settled = &settledTexts{record: rec} }

// Composition returns how a revision was settled, or nil if it is not behind.
func (s *Store) Composition(id law.RevisionID) (*Composition, error) {
	c, _, err := s.composed(id)
	return c, err
}

// Units returns the number of provisions in the skeleton of one of a law's revisions.
func (s *Store) Units(l *Law, r *Revision) (int, error) {
	if s.settled == nil {
		return r.Units, nil
	}
	s.settledLaw(l) // spares composed the reading of l
	c, _, err := s.composed(r.ID)
	if c == nil {
		return r.Units, err
	}
	return len(c.Sources), nil
}

func (s *Store) newSettler(l *Law) *Settler {
	settler := s.settled.record.NewSettler(l, func(r *Revision) (*law.Document, error) { return s.Published(r.ID) })
	settler.readSketch = s.readSketch
	return settler
}

func (s *Store) settledLaw(l *Law) *settledLaw {
	var fresh *settledLaw
	if len(l.Revisions) > 1 {
		fresh = &settledLaw{settler: s.newSettler(l), skeletons: map[law.RevisionID]*Skeleton{}}
	}
	kept, _ := s.settled.laws.LoadOrStore(l.ID, fresh)
	return kept.(*settledLaw) //nolint:errcheck // the map holds nothing else
}

// composed returns nil for both unless the store settles texts and the revision is behind.
func (s *Store) composed(id law.RevisionID) (*Composition, *Skeleton, error) {
	if s.settled == nil {
		return nil, nil, nil
	}
	kept, known := s.settled.laws.Load(id.LawID())
	state, _ := kept.(*settledLaw)
	if !known {
		l, err := s.Law(id.LawID())
		if err != nil {
			return nil, nil, err
		}
		state = s.settledLaw(l)
	}
	if state == nil {
		return nil, nil, nil
	}
	state.mu.Lock()
	defer state.mu.Unlock()
	r := state.settler.law.Revision(id)
	if r == nil {
		return nil, nil, nil
	}
	c, err := state.settler.Settle(r)
	if c != nil && state.skeletons[id] == nil {
		state.skeletons[id], err = s.skeletonOf(c)
	}
	if err != nil {
		return nil, nil, err
	}
	return c, state.skeletons[id], nil
}

// skeletonOf points at the stored provisions of a composition. They are all in the index already.
func (s *Store) skeletonOf(c *Composition) (*Skeleton, error) {
	skeleton := &Skeleton{Outline: c.Outline, IDs: make([]ProvisionID, len(c.Sources))}
	for i, source := range c.Sources {
		from, err := s.publishedSkeleton(source.Revision)
		if err != nil {
			return nil, err
		}
		skeleton.IDs[i] = from.IDs[source.Index]
	}
	return skeleton, nil
}

// settleHeaders completes the type of a law that has just been decoded, and gives each revision that
// is behind the title that it should have.
func (s *Store) settleHeaders(l *Law) {
	if s.settled == nil {
		return
	}
	for i := range l.Revisions {
		r := &l.Revisions[i]
		r.Type = r.Type.Completed(l.ID)
		if i == 0 || r.Title == l.Revisions[i-1].Title {
			continue
		}
		// A text that cannot be read is an error for those who ask for it, not for every list of laws.
		_ = s.newSettler(l).SettleTitle(r)
	}
}

// composedCitations picks the citations of a composition from those of the revisions that its
// provisions come from.
func composedCitations(c *Composition, analysed []Analysed, stored []storedCitation) (citations []Citation) {
	type origin struct {
		revision int // a position in analysed
		place    law.Place
	}
	places := make(map[origin]law.Place, len(c.Sources))
	for i, source := range c.Sources {
		n := slices.IndexFunc(analysed, func(a Analysed) bool { return a.ID == source.Revision })
		places[origin{n, source.Place}] = c.Outline.Provisions[i].Place
	}
	for _, s := range stored {
		for n := range analysed {
			if place, ok := places[origin{n, s.From}]; ok && hasRevision(s.revisions, n) {
				s.From = place
				citations = append(citations, s.Citation)
				break
			}
		}
	}
	return citations
}
