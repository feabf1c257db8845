package readas

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// run is one application being carried out, with those that supplement it.
type run struct {
	*engine
	main        *Application
	supplements []*Application
	context     []Scope // what the main application applies, and then those that it supplements
	bounds      []Scope // what the supplemented applications apply, or else the main one
	only        []Scope // if not empty, what is reported of the main application

	sheets       []*sheet
	replacements []*Replacement
	misses       []miss
	placed       map[*Replacement]bool // in any member of its subject
	reworded     map[*Scope]bool       // the members in which any replacement is placed
	unapplied    []Unapplied
	unlisted     []Unlisted
	// unclear is set when a replacement that was not placed may belong in any applied provision.
	unclear bool
}

// gather adds the applications that supplement the main one: from the same provision, and from outside.
func (r *run) gather(siblings []Application) error {
	if len(r.main.Applies) == 0 {
		return nil
	}
	r.gatherSiblings(siblings)
	sources := []Source{r.main.By}
	for _, a := range r.supplements {
		sources = append(sources, a.By)
	}
	for _, source := range slices.Compact(sources) {
		if err := r.gatherFromOutside(source, false); err != nil {
			return err
		}
	}
	return nil
}

// gatherForOwner adds what the main application's own law has for it, when a supplement was asked about.
func (r *run) gatherForOwner() error {
	siblings, err := r.applicationsAt(new(r.main.By.scope()))
	if err != nil {
		return err
	}
	r.gatherSiblings(siblings)
	return r.gatherFromOutside(r.main.By, true)
}

// gatherSiblings adds the applications of the main one's provision that supplement it.
func (r *run) gatherSiblings(siblings []Application) {
	for i := range siblings {
		a := &siblings[i]
		if a != r.main && !a.General && len(r.main.Supplements) == 0 && a.supplements(r.main) && !slices.Contains(r.supplements, a) {
			r.supplements = append(r.supplements, a)
		}
	}
}

// gatherFromOutside adds the General rules of the law, and unless onlyGeneral the replacements that orders
// make for a paragraph.
func (r *run) gatherFromOutside(source Source, onlyGeneral bool) error {
	all, err := r.library.Supplements(source)
	if err != nil {
		return err
	}
	doc, err := r.library.Document(source.Law)
	for i := 0; i < len(all) && err == nil; i++ {
		a := &all[i]
		holds := !onlyGeneral && a.supplements(&Application{By: source})
		if a.General {
			holds = a.governs(r.main, doc)
		}
		taken := func(other *Application) bool {
			return other.By.Law.ID == a.By.Law.ID && other.By.Address == a.By.Address
		}
		if holds && len(a.Replacements) > 0 && !slices.ContainsFunc(r.supplements, taken) {
			r.supplements = append(r.supplements, a)
		}
	}
	return err
}

// carryOut finds the applied provisions, and then the places of all the replacements.
func (r *run) carryOut() error {
	r.placed, r.reworded = map[*Replacement]bool{}, map[*Scope]bool{}
	for i := range r.context {
		if err := r.open(&r.context[i], i < len(r.main.Applies)); err != nil {
			return err
		}
	}
	for _, a := range slices.Concat([]*Application{r.main}, r.supplements) {
		owners, err := r.owners(a)
		shared := a != r.main && (a.General || len(owners) > 1)
		for i := 0; i < len(a.Replacements) && err == nil; i++ {
			err = r.place(&a.Replacements[i], a, shared)
		}
		if err != nil {
			return err
		}
	}
	r.reportMisses()
	r.settle()
	return nil
}

// open marks the provisions of a scope as applied. They are reported only if the main application lists them.
func (r *run) open(s *Scope, lists bool) error {
	reason, err := r.eachSheet(s, func(sh *sheet, covered spans, _ fit) {
		sh.applied = sh.applied.with(covered...)
		sh.listed = sh.listed || lists && s.Kind != WholeLaw
		if len(covered) > 0 && s.Limit != "" {
			sh.limits = append(sh.limits, limit{covered, s.Limit})
		}
	})
	if lists && s.Kind != PartOfLaw && (reason != Placed || s.Kind == WholeLaw) {
		r.unlisted = append(r.unlisted, Unlisted{s, reason})
	}
	return err
}

// eachAsWritten is eachSheet with a law's name taken for the whole law.
func (r *run) eachAsWritten(s *Scope, visit func(*sheet, spans, fit)) (Reason, error) {
	doc, first, last, reason, err := r.find(s)
	if reason != Placed || err != nil {
		return reason, err
	}
	for i := first; i <= last; i++ {
		sh, err := r.sheet(doc, s, i)
		if err != nil {
			return reason, err
		}
		covered, f := s.cover(doc, i, sh.base)
		if f == absent && (i == first || i == last) {
			reason = NoProvision
		}
		// The この節 of a paragraph that applies its own division does not take in that paragraph.
		if by := r.main.By; !s.InOneProvision() && s.Law.ID == by.Law.ID && doc.Provisions[i].Place == by.Place {
			own, _ := sh.base.locate(Point{Address: law.Address{Place: by.Place, Paragraph: by.Paragraph}})
			covered = covered.without(own)
		}
		visit(sh, covered, f)
	}
	return reason, nil
}

// sheet returns the sheet of a scope's ith provision. A scope that does not say through which provision
// it is applied means the one that is applied here.
func (r *run) sheet(doc *law.Document, s *Scope, i int) (*sheet, error) {
	fresh := &sheet{key: provisionKey{s.Law.ID, i}, law: s.Law, doc: doc}
	via := s.Via
	if via != nil && via.Via == nil && via.names(r.main.By) {
		via = nil
	}
	var err error
	if via != nil {
		var certain bool
		if fresh.under, certain, err = r.through(r.withoutSelf(via), fresh.key); err != nil {
			return nil, err
		}
		fresh.unclear = !certain
	}
	for _, sh := range r.sheets {
		if sh.key == fresh.key && (sh.under == fresh.under || via == nil && len(sh.applied) > 0 && r.replacements != nil) {
			sh.unclear = sh.unclear || fresh.unclear
			return sh, nil
		}
	}
	if fresh.under != nil {
		fresh.startFrom(fresh.under)
	}
	if fresh.base == nil {
		fresh.base, err = r.text(doc, fresh.key)
	}
	r.sheets = append(r.sheets, fresh)
	return fresh, err
}

// withoutSelf drops the main application from the head of a chain such as 第三条において準用する第五条.
func (r *run) withoutSelf(via *Scope) *Scope {
	if via.Via == nil || !via.Via.names(r.main.By) {
		return via
	}
	inner := *via
	inner.Via = nil
	return &inner
}
