// Package compose settles the text of a revision that is behind: one that e-Gov prepared before some
// amendment, and that lacks it. Each provision is taken whole, from that revision or from the text
// before it, so no wording is ever made up. The package does no I/O.
package compose

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// Input is a revision that is behind, with the texts that can tell its own changes from what it lacks.
type Input struct {
	Behind *law.Document
	// Previous is the settled text before it, which has the amendments that it lacks.
	Previous *law.Document
	// PreviousDoubts are the Doubts of Previous, if that was composed too.
	PreviousDoubts []Doubt
	// Bases are earlier texts that lack those amendments as well.
	Bases []Base
	// Next, if not nil, is a later text that has both those amendments and the revision's own.
	Next *law.Document
}

// Base is a text from before the amendments that a revision lacks.
type Base struct {
	*law.Document
	// Distant says that unknown revisions may follow it. A provision that it lacks may then have been
	// added by one of those, so its absence proves nothing.
	Distant bool
}

// Result is the settled text.
type Result struct {
	law.Outline
	Picks []Pick // for each provision
	// Settled counts the provisions that differ between the two texts and were decided.
	Settled int
	Doubts  []Doubt
}

// Pick says where a provision's wording is.
type Pick struct {
	Behind bool // in Input.Behind, and otherwise in Input.Previous
	Index  int
}

// Doubt is a provision that could not be decided. It keeps the wording of the previous text.
type Doubt struct {
	// Index is its position in the result, and Other in the revision that is behind. Either is
	// diff.None where that text has no such provision.
	Index, Other int

	key key
}

// verdict says whose wording a provision gets. Evidence is combined with |.
type verdict uint8

const (
	keepPrevious verdict = 1 << iota
	takeBehind
	undecided = keepPrevious | takeBehind
)

// composer holds the texts of an Input, ready for comparison.
type composer struct {
	behind, previous, next *side
	bases                  []*side
	verdicts               map[key]verdict // of the provisions whose words differ
}

// Merge composes the text. A provision on which the two texts differ goes to the side that changed it
// since a base. Where both did, or nothing shows which did, it is a Doubt.
func Merge(in Input) (*Result, error) {
	c, err := newComposer(in)
	if err != nil {
		return nil, err
	}
	keys := mergeOrder(c.previous, c.behind)
	for _, k := range keys {
		if err := c.decide(k); err != nil {
			return nil, err
		}
	}
	for _, doubt := range in.PreviousDoubts {
		if c.verdicts[doubt.key] == keepPrevious {
			c.verdicts[doubt.key] = undecided
		}
	}
	if err := c.keepMovesTogether(); err != nil {
		return nil, err
	}
	return c.build(keys), nil
}

func newComposer(in Input) (*composer, error) {
	c := &composer{verdicts: map[key]verdict{}}
	var err error
	if c.behind, err = newSide(in.Behind); err != nil {
		return nil, err
	}
	if c.previous, err = newSide(in.Previous); err != nil {
		return nil, err
	}
	for _, base := range in.Bases {
		s, err := newSide(base.Document)
		if err != nil {
			return nil, err
		}
		s.distant = base.Distant
		c.bases = append(c.bases, s)
	}
	if in.Next != nil {
		c.next, err = newSide(in.Next)
	}
	return c, err
}

// decide records the verdict on a provision, unless both texts have the same words.
func (c *composer) decide(k key) error {
	if same, err := sameWords(c.previous, c.behind, k); same || err != nil {
		return err
	}
	// A 附則 comes whole with its amending law, so one that only one side has is that side's.
	switch {
	case k.suppl.origin != "" && !c.behind.suppls[k.suppl]:
		c.verdicts[k] = keepPrevious
		return nil
	case k.suppl.origin != "" && !c.previous.suppls[k.suppl]:
		c.verdicts[k] = takeBehind
		return nil
	}
	var failure error
	c.verdicts[k] = c.weigh(k, func(a, b *side) bool {
		same, err := sameWords(a, b, k)
		if err != nil {
			failure = err
		}
		return same
	})
	return failure
}

// weigh asks every witness which side changed what same compares. They must agree.
func (c *composer) weigh(k key, same func(a, b *side) bool) verdict {
	var v verdict
	for _, base := range c.bases {
		switch {
		case same(base, c.previous):
			v |= takeBehind
		case same(base, c.behind) && (base.has(k) || !base.distant):
			v |= keepPrevious
		}
	}
	switch {
	case c.next == nil:
	case same(c.next, c.behind):
		v |= takeBehind
	case same(c.next, c.previous):
		v |= keepPrevious
	}
	if v == 0 {
		return undecided
	}
	return v
}

// keepMovesTogether makes the numbers between which a provision moves share one verdict. Otherwise, if
// the missing amendment rewords 第5条 and the revision moves it to 第6条, the old wording would come
// back as 第6条.
func (c *composer) keepMovesTogether() error {
	changes, err := diff.Compare(c.previous.Document, c.behind.Document)
	if err != nil {
		return err
	}
	var links [][2]key
	for _, change := range changes.Changes {
		if change.Kind == diff.Renumbered {
			links = append(links, [2]key{c.previous.keys[change.Old], c.behind.keys[change.New]})
		}
	}
	for run := range c.verdicts { // 第五条から第七条まで　削除 stands for each of its numbers
		first, last := law.Num(run.name).Bounds()
		if run.kind != law.Article || first == last {
			continue
		}
		for k := range c.verdicts {
			if k.suppl == run.suppl && k.kind == law.Article && law.Num(run.name).Covers(law.Num(k.name)) {
				links = append(links, [2]key{run, k})
			}
		}
	}
	differs := func(link [2]key) bool {
		a, b := c.verdicts[link[0]], c.verdicts[link[1]]
		return a != 0 && b != 0 && a != b
	}
	for i := slices.IndexFunc(links, differs); i >= 0; i = slices.IndexFunc(links, differs) {
		c.verdicts[links[i][0]], c.verdicts[links[i][1]] = undecided, undecided
	}
	return nil
}
