package readas

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Library holds the laws of one day.
type Library interface {
	// Document returns a law's text, or nil if that is not at hand.
	Document(l *ref.Law) (*law.Document, error)
	// Applications returns what Read finds in the ith provision of a law that is at hand.
	Applications(l *ref.Law, i int) ([]Application, error)
	// Supplements returns the applications that may supplement a paragraph from outside its provision:
	// those of orders, and the General ones of its own law.
	Supplements(paragraph Source) ([]Application, error)
}

// Reading is what a provision applies, as it then reads.
type Reading struct {
	Texts     []Text
	Unchanged []Applied // with their own words
	Unapplied []Unapplied
	// Unlisted is applied too, but is not spelled out: a whole law, a law that is not at hand, or
	// provisions that are only described.
	Unlisted []Unlisted
	// Replacements is every one that was tried, placed or not.
	Replacements []*Replacement
	// MutatisMutandis is true if any of it is 準用, which may imply changes that are not spelled out.
	MutatisMutandis bool
	// AwaitsOrder is true when replacements are left to an order and none was found that gives them.
	AwaitsOrder bool
}

// Unapplied is a replacement that could not be placed in one of the scopes that it is ordered for.
type Unapplied struct {
	*Replacement
	Reason Reason
	Scope  *Scope
}

// Unlisted is a scope that is applied and not spelled out. The Reason is Placed for a whole law.
type Unlisted struct {
	*Scope
	Reason Reason
}

// Apply returns the provisions that a law's ith provision applies, or one paragraph of it unless that is 0.
func Apply(library Library, l *ref.Law, i, paragraph int) (*Reading, error) {
	e := engine{library: library, texts: map[provisionKey]*text{}, earlier: map[sourceKey][]*run{}}
	runs, err := e.runs(l, i, paragraph)
	reading := &Reading{}
	for _, r := range runs {
		r.report(reading)
	}
	reading.tidy()
	return reading, err
}

// engine holds what the runs of one call share.
type engine struct {
	library Library
	texts   map[provisionKey]*text
	// earlier holds the runs of the provisions through which others are applied. It is nil for one that
	// is under way, which ends a circle.
	earlier map[sourceKey][]*run
}

type provisionKey struct {
	law   string
	index int
}

type sourceKey struct {
	provisionKey
	paragraph int
}

// runs carries out the applications of a provision or paragraph, each with those that supplement it.
// One that only supplements another is carried out together with that one.
func (e *engine) runs(l *ref.Law, i, paragraph int) (runs []*run, err error) {
	all, err := e.library.Applications(l, i)
	if err != nil {
		return nil, err
	}
	for j := range all {
		a := &all[j]
		if paragraph != 0 && a.By.Paragraph != paragraph {
			continue
		}
		owners, err := e.owners(a)
		if err != nil {
			return nil, err
		}
		switch {
		case len(owners) != 1 || len(a.Supplements) != 1:
			r := &run{engine: e, main: a, context: a.Applies}
			for _, owner := range owners {
				r.bounds = append(r.bounds, owner.Applies...)
			}
			r.context = slices.Concat(r.context, r.bounds)
			if len(owners) == 0 {
				r.bounds = a.Applies
			}
			runs, err = append(runs, r), r.gather(all)
		case paragraph != 0 || owners[0].By.Law.ID != l.ID || owners[0].By.Place != a.By.Place:
			r := &run{engine: e, main: owners[0], context: owners[0].Applies, bounds: owners[0].Applies, supplements: []*Application{a}, only: a.Applies}
			runs, err = append(runs, r), r.gatherForOwner()
		}
		if err != nil {
			return nil, err
		}
	}
	for _, r := range runs {
		if err := r.carryOut(); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// owners returns the applications that one supplements.
func (e *engine) owners(a *Application) (owners []*Application, err error) {
	for j := 0; j < len(a.Supplements) && !a.General; j++ {
		all, err := e.applicationsAt(&a.Supplements[j])
		if err != nil {
			return nil, err
		}
		for i := range all {
			other := &all[i]
			// An order may cite the paragraph that delegates to it, and not the one that applies.
			named := a.Supplements[j].names(other.By) || slices.ContainsFunc(all, func(between Application) bool {
				return between.Delegates && a.Supplements[j].names(between.By) && between.supplements(other)
			})
			if named && len(other.Applies) > 0 && other != a && len(other.Supplements) == 0 && !slices.Contains(owners, other) {
				owners = append(owners, other)
			}
		}
	}
	return owners, nil
}

// applicationsAt returns those of the provision that a scope starts in.
func (e *engine) applicationsAt(s *Scope) ([]Application, error) {
	doc, i, _, reason, err := e.find(s)
	if doc == nil || reason != Placed {
		return nil, err
	}
	return e.library.Applications(s.Law, i)
}

// supplements reports whether the application names the paragraph of another as what it completes.
func (a *Application) supplements(other *Application) bool {
	return slices.ContainsFunc(a.Supplements, func(s Scope) bool { return s.names(other.By) })
}

// governs reports whether a General application holds for another of the same law.
func (a *Application) governs(other *Application, doc *law.Document) bool {
	i := doc.Find(other.By.Place)
	holds := func(s Scope) bool {
		first, last, ok := s.provisions(doc)
		return ok && first <= i && i <= last && (s.Kind != Provisions || s.names(other.By))
	}
	sameLaw := func(s Scope) bool { return len(a.Applies) > 0 && s.overlaps(&a.Applies[0]) }
	return other.MutatisMutandis && !other.General && slices.ContainsFunc(other.Applies, sameLaw) &&
		slices.ContainsFunc(a.Supplements, func(s Scope) bool { return holds(s) && !slices.ContainsFunc(s.Except, holds) })
}

// names reports whether a scope takes in the paragraph of a source.
func (s *Scope) names(by Source) bool {
	return s.Kind == Provisions && s.overlaps(new(by.scope()))
}

func (by Source) scope() Scope {
	s := Scope{Law: by.Law}
	s.moveTo(Point{Address: by.Address})
	return s
}

// find returns the law of a scope and the indexes of its first and last provisions, or why it cannot.
func (e *engine) find(s *Scope) (doc *law.Document, first, last int, reason Reason, err error) {
	switch {
	case lawDoubt(s.Doubt) != ref.None:
		return nil, 0, 0, LawNotHeld, nil
	case s.Doubt != ref.None || s.Law == nil:
		return nil, 0, 0, UnclearProvision, nil
	}
	doc, err = e.library.Document(s.Law)
	if doc == nil {
		return nil, 0, 0, LawNotHeld, err
	}
	first, last, ok := s.provisions(doc)
	switch {
	case s.Kind == Described, s.Kind == PartOfLaw:
		reason = UnclearProvision
	case !ok && s.First.InSuppl():
		reason = LawNotHeld // e-Gov has only excerpts of most 附則
	case !ok:
		reason = NoProvision
	}
	return doc, first, last, reason, nil
}

// text returns a provision as the law has it.
func (e *engine) text(doc *law.Document, key provisionKey) (*text, error) {
	if t := e.texts[key]; t != nil {
		return t, nil
	}
	node, err := doc.Node(key.index)
	if err != nil {
		return nil, err
	}
	e.texts[key] = newText(node)
	return e.texts[key], nil
}

// through returns a provision as the one that a scope names has applied it, or nil if that leaves it as
// it is. certain is false when that provision could not be read.
func (e *engine) through(via *Scope, key provisionKey) (found *sheet, certain bool, err error) {
	if via.Via != nil {
		if found, certain, err = e.through(via.Via, key); found != nil || err != nil {
			return found, certain, err
		}
	}
	_, i, _, reason, err := e.find(via)
	if reason != Placed || err != nil {
		return nil, false, err
	}
	source := sourceKey{provisionKey{via.Law.ID, i}, via.First.Paragraph}
	if via.First.Paragraph != via.Last.Paragraph {
		source.paragraph = 0
	}
	runs, started := e.earlier[source]
	if !started {
		e.earlier[source] = nil
		if runs, err = e.runs(via.Law, i, source.paragraph); err != nil {
			return nil, false, err
		}
		e.earlier[source] = runs
	}
	for _, r := range runs {
		for _, s := range r.sheets {
			if s.key != key || !s.changed() || via.First.Item != "" && r.main.By.Item != "" && via.First.Item != r.main.By.Item {
				continue
			}
			if found != nil {
				return nil, false, nil
			}
			found = s
		}
	}
	return found, true, nil
}
