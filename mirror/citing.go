package mirror

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Citer is a law in force with those of its citations that were asked for, in no order.
type Citer struct {
	Law       *Law
	Revision  *Revision
	Citations []Citation
}

// Citers returns, in order of id, the laws whose text of that day cites a law in a way that keep
// accepts. Unless article is "", keep must refuse what cites only other articles, which are then passed over.
func (s *Store) Citers(rec *Record, when When, id string, article law.Num, keep func(*Citation) bool) (citers []Citer, err error) {
	ids, kept, err := s.keptCitations(id, article, keep)
	for i := 0; i < len(ids) && err == nil; i++ {
		var citer Citer
		citer, err = s.citer(rec, when, ids[i], kept[ids[i]])
		if len(citer.Citations) > 0 {
			citers = append(citers, citer)
		}
	}
	return citers, err
}

// keptCitations returns the citations in one list that keep accepts, by the laws that make them in any
// revision, and the ids of those laws in order.
func (s *Store) keptCitations(list string, article law.Num, keep func(*Citation) bool) (ids []string, kept map[string][]storedCitation, err error) {
	kept = map[string][]storedCitation{}
	err = s.scanCitations(list, article, func(citing string, c *storedCitation) {
		if !keep(&c.Citation) {
			return
		}
		if kept[citing] == nil {
			ids = append(ids, citing)
		}
		kept[citing] = append(kept[citing], *c)
	})
	return ids, kept, err
}

// citer returns a law with those of some citations that its text of that day makes.
func (s *Store) citer(rec *Record, when When, id string, stored []storedCitation) (Citer, error) {
	l, err := s.Law(id)
	if err != nil {
		return Citer{}, err
	}
	selection := rec.Select(l, when)
	if !selection.Searchable {
		return Citer{}, nil
	}
	citations, err := s.ofRevision(selection.Revision.ID, stored)
	return Citer{l, selection.Revision, citations}, err
}

func (s *Store) ofRevision(id law.RevisionID, stored []storedCitation) (citations []Citation, err error) {
	if len(stored) == 0 {
		return nil, nil
	}
	revisions, err := s.Analysed(id.LawID())
	if err != nil {
		return nil, err
	}
	composition, err := s.Composition(id)
	if composition != nil {
		return composedCitations(composition, revisions, stored), nil
	}
	n := slices.IndexFunc(revisions, func(a Analysed) bool { return a.ID == id })
	for i := range stored {
		if hasRevision(stored[i].revisions, n) {
			citations = append(citations, stored[i].Citation)
		}
	}
	return citations, err
}

// Children returns the laws in force whose 制定文 gives a law as its authority.
func (s *Store) Children(rec *Record, when When, id string) ([]Citer, error) {
	return s.Citers(rec, when, id, "", func(c *Citation) bool { return c.From.Kind == law.Enactment && c.Relation == ref.Implements })
}

// Parents returns the ids of the laws that a revision's 制定文 gives as its authority.
func (s *Store) Parents(id law.RevisionID) ([]string, error) {
	revisions, err := s.Analysed(id.LawID())
	for _, a := range revisions {
		if a.ID == id {
			return a.Parents, nil
		}
	}
	return nil, err
}

// RefLaw returns the law as references know it: by its latest title, and by every other that it has had.
func (l *Law) RefLaw() ref.Law {
	latest := &l.Revisions[len(l.Revisions)-1]
	var names []string
	for i := range l.Revisions {
		names = append(append(names, l.Revisions[i].Title), l.Revisions[i].FormerTitles...)
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == latest.Title })
	return ref.Law{ID: l.ID, Num: latest.Num, Title: latest.Title, OtherNames: names}
}

// NewCatalog returns the catalog in which references to those laws are looked up.
func NewCatalog(laws []*Law) *ref.Laws {
	entries := make([]ref.Law, 0, len(laws))
	for _, l := range laws {
		if len(l.Revisions) > 0 {
			entries = append(entries, l.RefLaw())
		}
	}
	return ref.NewLaws(entries)
}
