package readas

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// run is one application being carried out, with those that supplement it.
type run struct {
	*engine
	main        *Application
	supplements []*Application
	context     []Scope // what the main application applies, or else those that it supplements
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

// gather adds the applications that supplement the main one: from the same provision, and from orders.
func (r *run) gather(siblings []Application) error {
	if len(r.main.Applies) == 0 {
		return nil
	}
	sources := []Source{r.main.By}
	for i := range siblings {
		if a := &siblings[i]; a != r.main && len(a.Supplements) == 1 && a.supplements(r.main) && r.ownsAlone(a) {
			r.supplements, sources = append(r.supplements, a), append(sources, a.By)
		}
	}
	for _, source := range slices.Compact(sources) {
		orders, err := r.library.Orders(source)
		if err != nil {
			return err
		}
		for i := range orders {
			a := &orders[i]
			taken := slices.ContainsFunc(r.supplements, func(other *Application) bool {
				return other.By.Law.ID == a.By.Law.ID && other.By.Address == a.By.Address
			})
			if !taken && len(a.Replacements) > 0 && a.supplements(&Application{By: source}) {
				r.supplements = append(r.supplements, a)
			}
		}
	}
	return nil
}

// ownsAlone reports whether the main application is the only one that another supplements.
func (r *run) ownsAlone(a *Application) bool {
	owners, err := r.owners(a)
	return err == nil && len(owners) == 1
}

// carryOut finds the applied provisions, and then the places of all the replacements.
func (r *run) carryOut() error {
	r.placed, r.reworded = map[*Replacement]bool{}, map[*Scope]bool{}
	for i := range r.main.Applies {
		if err := r.open(&r.main.Applies[i]); err != nil {
			return err
		}
	}
	for _, a := range slices.Concat([]*Application{r.main}, r.supplements) {
		for i := range a.Replacements {
			if err := r.place(&a.Replacements[i], a); err != nil {
				return err
			}
		}
	}
	r.reportMisses()
	r.settle()
	return nil
}

// open marks the provisions of a scope as applied.
func (r *run) open(s *Scope) error {
	reason, err := r.eachSheet(s, func(sh *sheet, covered spans, _ fit) {
		sh.applied = sh.applied.with(covered...)
		sh.listed = sh.listed || s.Kind != WholeLaw
		if len(covered) > 0 && s.Limit != "" {
			sh.limits = append(sh.limits, limit{covered, s.Limit})
		}
	})
	if reason != Placed || s.Kind == WholeLaw {
		r.unlisted = append(r.unlisted, Unlisted{s, reason})
	}
	return err
}

// eachSheet visits the provisions of a scope, each with what the scope takes in of it.
func (r *run) eachSheet(s *Scope, visit func(*sheet, spans, fit)) (Reason, error) {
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
		certain := false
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

// target is a part of a provision in which a replacement is looked for.
type target struct {
	*sheet
	in spans
}

// miss is a member of a subject in which a replacement found no place.
type miss struct {
	Unapplied
	member  *Scope // as the replacement has it
	targets []target
}

// place finds where a replacement goes in each member of its subject.
func (r *run) place(replacement *Replacement, a *Application) error {
	r.replacements = append(r.replacements, replacement)
	for i := range replacement.In {
		member := &replacement.In[i]
		s := member.among(r.context)
		targets, f, reason, err := r.targets(s, a)
		if err != nil {
			return err
		}
		if replacement.Unclear != Placed {
			reason = replacement.Unclear
		} else if found := r.claim(replacement, s, targets, f); found == Placed {
			r.placed[replacement], r.reworded[member] = true, true
		} else if reason == Placed {
			reason = found
		}
		if reason != Placed {
			r.misses = append(r.misses, miss{Unapplied{replacement, reason, s}, member, targets})
		}
	}
	return nil
}

// reportMisses reports the misses, and doubts what they may touch. In 第一条及び第二条中「A」とあるのは…と、
// 「B」とあるのは…, it is no miss if A stands only in one and B only in the other.
func (r *run) reportMisses() {
	for _, m := range r.misses {
		if m.Reason == WordsNotFound && r.placed[m.Replacement] && r.reworded[m.member] {
			continue
		}
		r.unapplied = append(r.unapplied, m.Unapplied)
		r.unclear = r.unclear || len(m.targets) == 0 && m.Reason != LawNotHeld && m.Reason != NoProvision
		for _, t := range m.targets {
			t.doubt(m.Replacement, t.in, m.Scope.InOneProvision(), m.Reason == WordsNotFound || m.Reason == Unreadable)
		}
	}
}

// targets returns what a member of a subject takes in. Of a range or a law, that is only what is applied.
func (r *run) targets(s *Scope, a *Application) (targets []target, f fit, reason Reason, err error) {
	if s.Limit != "" && phrase.Has(s.Limit, "を除く") {
		f = around
	}
	if s.Kind == AllApplied {
		targets, reason, err = r.appliedTargets(s, a)
		return targets, f, reason, err
	}
	var applied []target
	reason, err = r.eachSheet(s, func(sh *sheet, covered spans, found fit) {
		if len(covered) > 0 {
			targets, f = append(targets, target{sh, covered}), max(f, found)
		}
		if in := covered.within(sh.applied); len(in) > 0 {
			applied = append(applied, target{sh, in})
		}
	})
	if len(applied) > 0 && !s.InOneProvision() {
		targets = applied
	}
	return targets, f, reason, err
}

// appliedTargets returns what これらの規定 takes in: what the application itself lists, or else the main one.
func (r *run) appliedTargets(s *Scope, a *Application) (targets []target, reason Reason, err error) {
	applies := a.Applies
	if len(applies) == 0 {
		applies = r.context
	}
	if len(applies) == 0 {
		return nil, UnclearProvision, nil
	}
	for i := range applies {
		missing, err := r.eachSheet(&applies[i], func(sh *sheet, covered spans, _ fit) {
			if a != r.main && len(sh.applied) > 0 {
				covered = covered.within(sh.applied)
			}
			for j := range s.Except {
				if except := &s.Except[j]; except.Kind == AllApplied || except.Law.ID == sh.key.law {
					excepted, _ := except.cover(sh.doc, sh.key.index, sh.base)
					covered = covered.without(excepted)
				}
			}
			targets = append(targets, target{sh, covered})
		})
		if err != nil {
			return nil, reason, err
		}
		reason = max(reason, missing)
	}
	return targets, reason, nil
}

// claim notes an edit wherever the targets have a replacement's old words, or says why it cannot.
func (r *run) claim(replacement *Replacement, s *Scope, targets []target, f fit) Reason {
	found, count, alone := make([][]occurrence, len(targets)), 0, 0
	for i, t := range targets {
		found[i] = t.base.occurrences(replacement.From, t.in)
		// Words in a part that is not applied are left alone, unless they stand only there.
		inApplied := slices.DeleteFunc(slices.Clone(found[i]), func(o occurrence) bool { return !t.applied.meets(o.span) })
		if len(inApplied) > 0 && !s.WithCaption {
			found[i] = inApplied
		}
		for _, o := range found[i] {
			count++
			if !o.embedded {
				alone++
			}
		}
	}
	switch {
	case count == 0:
		return WordsNotFound
	case f == around && count > 1 && alone != 1:
		return UnclearPlace
	}
	for i, t := range targets {
		for _, o := range found[i] {
			if !o.embedded || alone == 0 {
				t.claims = append(t.claims, edit{o.span, replacement, newWordsOf(replacement), s.InOneProvision()})
			}
		}
	}
	return Placed
}

// settle decides between the edits that overlap, and reports each replacement that loses by it.
func (r *run) settle() {
	made, lost := map[*Replacement]bool{}, map[*Replacement]bool{}
	for _, sh := range r.sheets {
		for _, e := range sh.settle(r.main.By.Law.ID, made) {
			lost[e.Replacement] = true
			sh.doubt(e.Replacement, spans{e.span}, true, true)
		}
	}
	for _, sh := range r.sheets {
		for _, e := range sh.claims {
			if !made[e.Replacement] {
				lost[e.Replacement] = true
				sh.doubt(e.Replacement, spans{e.span}, true, true)
			}
		}
	}
	for _, replacement := range r.replacements {
		if lost[replacement] {
			r.unapplied = append(r.unapplied, Unapplied{replacement, Conflict, &replacement.In[0]})
		}
	}
}
