package readas

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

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

// place finds where a replacement goes in each member of its subject. One that is shared with other
// applications is placed only in what this one applies, and is not missed elsewhere.
func (r *run) place(replacement *Replacement, a *Application, shared bool) error {
	r.replacements = append(r.replacements, replacement)
	for i := range replacement.In {
		member := &replacement.In[i]
		at, err := r.subject(replacement, member.among(r.context), a, shared)
		if err != nil {
			return err
		}
		switch {
		case shared && len(at.targets) == 0:
			continue
		case a.General && !shared:
			at.reason, at.targets = InEachApplication, nil
		case replacement.Unclear != Placed:
			at.reason = replacement.Unclear
		default:
			found := r.claim(replacement, at, a.General)
			if found == Placed {
				r.placed[replacement], r.reworded[member] = true, true
			}
			if at.reason == Placed && (found != WordsNotFound || !shared || at.scope.InOneProvision()) {
				at.reason = found
			}
		}
		if at.reason != Placed {
			r.misses = append(r.misses, miss{Unapplied{replacement, at.reason, at.scope}, member, at.targets})
		}
	}
	return nil
}

// subject is what one member of a replacement's subject takes in.
type subject struct {
	scope   *Scope
	targets []target
	fit     fit
	reason  Reason // why some or all of it could not be found
}

// subject finds a member of a replacement's subject. Of two laws that it may be in, it is in the one that
// has the old words.
func (r *run) subject(replacement *Replacement, s *Scope, a *Application, shared bool) (subject, error) {
	at, err := r.locate(s, a, shared)
	hasWords := func(t target) bool { return len(t.base.occurrences(replacement.From, t.in)) > 0 }
	elsewhere := *s
	switch {
	case s.orOwn:
		elsewhere.Law = a.By.Law
	case s.bare && at.reason != Placed && len(a.Supplements) > 0:
		elsewhere.Law, elsewhere.Doubt = a.Supplements[0].Law, ref.None
	}
	if elsewhere.Law == s.Law || err != nil {
		return at, err
	}
	other, err := r.locate(&elsewhere, a, shared)
	switch {
	case !slices.ContainsFunc(other.targets, hasWords):
		return at, err
	case slices.ContainsFunc(at.targets, hasWords):
		return subject{scope: s, reason: UnclearProvision}, err
	}
	return other, err
}

// reportMisses reports the misses, and doubts what they may touch. In 第一条及び第二条中「A」とあるのは…と、
// 「B」とあるのは…, it is no miss if A stands only in one and B only in the other.
func (r *run) reportMisses() {
	for _, m := range r.misses {
		if m.Reason == WordsNotFound && r.placed[m.Replacement] && r.reworded[m.member] {
			continue
		}
		r.unapplied = append(r.unapplied, m.Unapplied)
		r.unclear = r.unclear || len(m.targets) == 0 && m.Reason != LawNotHeld && m.Reason != NoProvision && m.Reason != InEachApplication
		for _, t := range m.targets {
			t.doubt(m.Replacement, t.in, m.Scope.InOneProvision(), m.Reason == WordsNotFound || m.Reason == Unreadable)
		}
	}
}

// locate returns what a scope takes in. Of a range or a law, that is only what is applied.
func (r *run) locate(s *Scope, a *Application, onlyApplied bool) (at subject, err error) {
	at.scope = s
	if strings.Contains(s.Limit, "を除く") {
		at.fit = around
	}
	if s.Kind == AllApplied || s.Kind == WholeLaw && (r.main.MutatisMutandis || a.General) {
		at.targets, at.reason, err = r.appliedTargets(s, a)
		return at, err
	}
	var applied []target
	at.reason, err = r.eachSheet(s, func(sh *sheet, covered spans, found fit) {
		if len(covered) > 0 {
			at.targets, at.fit = append(at.targets, target{sh, covered}), max(at.fit, found)
		}
		if in := covered.within(sh.applied); len(in) > 0 {
			applied = append(applied, target{sh, in})
		}
	})
	if onlyApplied || len(applied) > 0 && !s.InOneProvision() {
		at.targets = applied
	}
	return at, err
}

// appliedTargets returns what これらの規定, or the 同法の規定 of a 準用, takes in: what the application itself
// lists, or else what the one that it supplements does.
func (r *run) appliedTargets(s *Scope, a *Application) (targets []target, reason Reason, err error) {
	inLaw := func(all []Scope) []Scope {
		return slices.DeleteFunc(slices.Clone(all), func(applied Scope) bool {
			return applied.Kind == PartOfLaw || s.Kind == WholeLaw && !applied.overlaps(s)
		})
	}
	applies := inLaw(a.Applies)
	if len(applies) == 0 {
		applies = inLaw(r.context)
	}
	if len(applies) == 0 {
		applies, err = r.appliedThrough(append([]Scope{*s}, a.Applies...))
		applies = inLaw(applies)
	}
	switch {
	case err != nil:
		return nil, Placed, err
	case lawDoubt(s.Doubt) != ref.None:
		return nil, LawNotHeld, nil
	case len(applies) == 0:
		return nil, UnclearProvision, nil
	}
	for i := range applies {
		if r.outOfBounds(&applies[i], a) {
			reason = max(reason, UnclearProvision)
			continue
		}
		applies[i].WithCaption = s.WithCaption
		bounded := !applies[i].InOneProvision() && len(applies[i].inSameLaw(r.bounds)) > 0
		missing, err := r.eachSheet(&applies[i], func(sh *sheet, covered spans, _ fit) {
			if a != r.main && (len(sh.applied) > 0 || bounded) && !s.WithCaption {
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
	if a.General {
		reason = Placed // what is missing is the main application's to report
	}
	return targets, reason, nil
}

// appliedThrough returns what is meant by 第五条において準用する銀行法の規定: those that 第五条 applies.
func (r *run) appliedThrough(scopes []Scope) (applied []Scope, err error) {
	i := slices.IndexFunc(scopes, func(s Scope) bool { return s.Via != nil })
	if i < 0 {
		return nil, nil
	}
	all, err := r.applicationsAt(scopes[i].Via)
	for _, a := range all {
		for _, s := range a.Applies {
			s.Via = scopes[i].Via
			if s.Via.names(a.By) {
				applied = append(applied, s)
			}
		}
	}
	return applied, err
}

// claim notes an edit wherever the targets have a replacement's old words, or says why it cannot. Nobody
// has fitted a general replacement to these provisions, so inside a longer word it is not certain. Nor is
// a piece of another term, unless the subject names its provision.
func (r *run) claim(replacement *Replacement, at subject, general bool) Reason {
	found, count, alone := make([][]occurrence, len(at.targets)), 0, 0
	for i, t := range at.targets {
		found[i] = t.occurrences(replacement, at.scope.WithCaption)
		count += len(found[i])
		for _, o := range found[i] {
			if !o.embedded {
				alone++
			}
		}
	}
	switch {
	case count == 0:
		return WordsNotFound
	case at.fit == around && count > 1 && alone != 1:
		return UnclearPlace
	case alone == 0 && !general && !at.scope.InOneProvision():
		return InLongerWord
	}
	for i, t := range at.targets {
		for _, o := range found[i] {
			if !o.embedded || alone == 0 && !general {
				e := edit{span: o.span, Replacement: replacement, words: newWordsOf(replacement), named: at.scope.InOneProvision(), general: general}
				e.unsure = general && o.inCompound
				t.claims = append(t.claims, e)
			}
		}
	}
	return Placed
}

// occurrences returns where the target has a replacement's old words. Those in a part that is not applied are left
// alone, unless the words stand only there.
func (t target) occurrences(r *Replacement, withCaption bool) []occurrence {
	found := t.base.occurrences(r.From, t.in)
	for i, o := range found {
		found[i].embedded = o.embedded || breaksWord(r, t.base.words[o.end:])
	}
	inApplied := slices.DeleteFunc(slices.Clone(found), func(o occurrence) bool { return !t.applied.meets(o.span) })
	if len(inApplied) > 0 && !withCaption {
		return inApplied
	}
	return found
}

// settle decides between the edits that overlap, and reports each replacement that loses by it.
func (r *run) settle() {
	made, lost := map[*Replacement]bool{}, map[*Replacement]Reason{}
	lose := func(sh *sheet, e edit, reason Reason) {
		lost[e.Replacement] = reason
		sh.doubt(e.Replacement, spans{e.span}, true, true)
	}
	for _, sh := range r.sheets {
		for _, e := range sh.settle(r.main.By.Law.ID, made) {
			if e.unsure {
				lose(sh, e, InLongerWord)
			} else {
				lose(sh, e, Conflict)
			}
		}
	}
	for _, sh := range r.sheets {
		for _, e := range sh.claims {
			if !made[e.Replacement] && !e.general {
				lose(sh, e, Conflict)
			}
		}
	}
	for _, replacement := range r.replacements {
		if reason := lost[replacement]; reason != Placed {
			r.unapplied = append(r.unapplied, Unapplied{replacement, reason, &replacement.In[0]})
		}
	}
}
