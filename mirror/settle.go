package mirror

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/compose"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// Composition is the settled text of a revision that is behind. It never changes.
type Composition struct {
	Revision law.RevisionID
	Outline  law.Outline
	Sources  []Source // for each provision
	// Lacks are the numbers of the amending laws that e-Gov's text does not have.
	Lacks []string
	// Sound is the last earlier revision that is not behind.
	Sound law.RevisionID
	// Settled counts the provisions on which e-Gov's text and the one before it differ, and for which
	// a comparison showed the right wording. Unsettled are the others, which keep the earlier wording.
	Settled   int
	Unsettled []Unsettled

	doubts []compose.Doubt
}

// Source is a provision as e-Gov published it.
type Source struct {
	Revision law.RevisionID
	Index    int
	Place    law.Place
}

// Unsettled is a provision that the revision's own amendment may or may not change.
type Unsettled struct {
	// Index is its position in the composed text, or diff.None if only e-Gov's text has it.
	Index int
	// Published is its place in e-Gov's text, or nil if that has none.
	Published *law.Place
}

// UnsettledAt returns what is open about the ith provision, or nil. It may be called on nil.
func (c *Composition) UnsettledAt(i int) *Unsettled {
	for n := 0; c != nil && n < len(c.Unsettled); n++ {
		if c.Unsettled[n].Index == i {
			return &c.Unsettled[n]
		}
	}
	return nil
}

// Settler settles the revisions of one law, from a mirror or from e-Gov. It is not safe for
// concurrent use.
type Settler struct {
	record *Record
	law    *Law
	read   func(*Revision) (*law.Document, error)
	// readSketch is the part of read that shows whether a revision is behind.
	readSketch func(*Revision) (sketch, error)

	steps    []*Revision // the revisions that count, once they are known
	sketches map[*Revision]sketch
	lacking  map[law.RevisionID][]lack
	composed map[law.RevisionID]*Composition
}

// NewSettler returns a settler that gets e-Gov's text of a stored revision from read.
func (rec *Record) NewSettler(l *Law, read func(*Revision) (*law.Document, error)) *Settler {
	s := &Settler{record: rec, law: l, read: read, lacking: map[law.RevisionID][]lack{}, composed: map[law.RevisionID]*Composition{}}
	s.sketches = map[*Revision]sketch{}
	s.readSketch = func(r *Revision) (sketch, error) {
		doc, err := read(r)
		if err != nil {
			return sketch{}, err
		}
		return sketchOf(doc.Outline), nil
	}
	return s
}

// Settle returns the text to serve in place of e-Gov's, or nil if the revision is not behind.
func (s *Settler) Settle(r *Revision) (*Composition, error) {
	if c, ok := s.composed[r.ID]; ok {
		return c, nil
	}
	defer clear(s.sketches)
	missing, err := s.lacks(r)
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	earlier := s.earlier(r)
	previous := earlier[len(earlier)-1]
	before, err := s.Settle(previous)
	if err != nil {
		return nil, err
	}
	in, err := s.input(r, earlier, before, missing)
	if err != nil {
		return nil, err
	}
	result, err := compose.Merge(in)
	if err != nil {
		return nil, err
	}
	c := &Composition{Revision: r.ID, Outline: result.Outline, Sound: previous.ID, Settled: result.Settled, doubts: result.Doubts}
	if before != nil {
		c.Sound = before.Sound
	}
	for _, l := range missing {
		c.Lacks = append(c.Lacks, l.num)
	}
	for _, pick := range result.Picks {
		switch i := pick.Index; {
		case pick.Behind:
			c.Sources = append(c.Sources, Source{r.ID, i, in.Behind.Provisions[i].Place})
		case before == nil:
			c.Sources = append(c.Sources, Source{previous.ID, i, in.Previous.Provisions[i].Place})
		default:
			c.Sources = append(c.Sources, before.Sources[i])
		}
	}
	for _, doubt := range result.Doubts {
		open := Unsettled{Index: doubt.Index}
		if doubt.Other != diff.None {
			open.Published = new(in.Behind.Provisions[doubt.Other].Place)
		}
		c.Unsettled = append(c.Unsettled, open)
	}
	s.composed[r.ID] = c
	return c, nil
}

// maxBases bounds the earlier texts that one comparison reads. The latest ones say the most.
const maxBases = 4

// input gathers the texts that can settle r. before is the composition of the last of earlier, if any.
func (s *Settler) input(r *Revision, earlier []*Revision, before *Composition, missing []lack) (in compose.Input, err error) {
	if in.Behind, err = s.read(r); err != nil {
		return in, err
	}
	if before != nil {
		in.Previous, in.PreviousDoubts = s.Document(before), before.doubts
	} else if in.Previous, err = s.read(earlier[len(earlier)-1]); err != nil {
		return in, err
	}
	if in.Bases, err = s.bases(earlier, missing); err != nil {
		return in, err
	}
	in.Next, err = s.next(r, missing)
	return in, err
}

// bases returns the earlier texts that lack the same amendments: other revisions that are behind,
// and the last one from before those amendments.
func (s *Settler) bases(earlier []*Revision, missing []lack) (bases []compose.Base, err error) {
	for i, e := range slices.Backward(earlier) {
		isBase, err := s.lacksAll(e, missing)
		if err != nil {
			return nil, err
		}
		sound := len(s.lacking[e.ID]) == 0
		if !isBase || !sound && len(bases) == maxBases-1 {
			continue
		}
		doc, err := s.read(e)
		if err != nil {
			return nil, err
		}
		distant := sound && i+1 < len(earlier) && s.record.Before(s.law, earlier[i+1]) != e
		bases = append(bases, compose.Base{Document: doc, Distant: distant})
		if sound {
			break
		}
	}
	return bases, nil
}

// next returns the first later text that is not behind, or nil. One that is made by a missing
// amendment's own later stage is no witness: that stage may end what the first one began.
func (s *Settler) next(r *Revision, missing []lack) (*law.Document, error) {
	for _, later := range s.history() {
		if !slices.Contains(s.earlier(later), r) {
			continue
		}
		if lacks, err := s.lacks(later); err != nil {
			return nil, err
		} else if len(lacks) > 0 {
			continue
		}
		if slices.ContainsFunc(missing, func(l lack) bool { return sameLaw(l.num, later.Amendment.Num) }) {
			break
		}
		return s.read(later)
	}
	return nil, nil
}

// Document returns the text of a composition that this settler made.
func (s *Settler) Document(c *Composition) *law.Document {
	docs := map[law.RevisionID]*law.Document{}
	doc := law.NewDocument(&c.Outline, func(i int) (xml string, err error) {
		source := c.Sources[i]
		if docs[source.Revision] == nil {
			if docs[source.Revision], err = s.read(s.law.Revision(source.Revision)); err != nil {
				return "", err
			}
		}
		return docs[source.Revision].XML(source.Index)
	})
	doc.ReadFrame = func() (string, error) {
		sound, err := s.read(s.law.Revision(c.Sound))
		if err != nil {
			return "", err
		}
		return sound.ReadFrame()
	}
	return doc
}

// SettleTitle gives r the title of the revision before it, if r is behind and has a title that the
// law has since given up.
func (s *Settler) SettleTitle(r *Revision) error {
	earlier := s.earlier(r)
	givenUp := slices.ContainsFunc(earlier, func(e *Revision) bool {
		return e.Title == r.Title || slices.Contains(e.FormerTitles, r.Title)
	})
	if !givenUp {
		return nil
	}
	missing, err := s.lacks(r)
	if len(missing) > 0 {
		previous := earlier[len(earlier)-1]
		r.Title, r.Kana, r.Abbrev, r.FormerTitles = previous.Title, previous.Kana, previous.Abbrev, previous.FormerTitles
	}
	return err
}
