package readas

import "slices"

// eachSheet visits the provisions of a scope, each with what the scope takes in of it. A law's name
// reaches only what is applied of that law.
func (r *run) eachSheet(s *Scope, visit func(*sheet, spans, fit)) (Reason, error) {
	if s.Kind != WholeLaw || s.LawID() == "" {
		return r.eachAsWritten(s, visit)
	}
	parts, reason, err := r.reach(s)
	for i := 0; i < len(parts) && err == nil; i++ {
		var missing Reason
		parts[i].WithCaption = parts[i].WithCaption || s.WithCaption
		missing, err = r.eachAsWritten(&parts[i], func(sh *sheet, covered spans, f fit) {
			named, namedFit := s.cover(sh.doc, sh.key.index, sh.base)
			visit(sh, covered.within(named), max(f, namedFit))
		})
		reason = max(reason, missing)
	}
	return reason, err
}

// reach returns the scopes that a law's name stands for, or why some of them are not known.
func (r *run) reach(s *Scope) (parts []Scope, reason Reason, err error) {
	applied := s.inSameLaw(r.bounds)
	whole := func(a Scope) bool { return a.Kind == WholeLaw && !a.borrowed }
	if s.borrowed || len(applied) == 0 || slices.ContainsFunc(applied, whole) {
		applied = []Scope{*s}
	}
	for _, a := range applied {
		if !a.borrowed {
			parts = append(parts, a)
			continue
		}
		through, err := r.appliedThrough([]Scope{a})
		if err != nil {
			return nil, reason, err
		}
		through = a.inSameLaw(through)
		if len(through) == 0 || slices.ContainsFunc(through, func(t Scope) bool { return t.borrowed }) {
			reason = UnclearProvision
			continue
		}
		parts = append(parts, through...)
	}
	return parts, reason, nil
}

// outOfBounds reports whether a supplement names a law of which nothing is known to be applied.
func (r *run) outOfBounds(s *Scope, a *Application) bool {
	return len(a.Supplements) > 0 && !a.General && s.Kind == WholeLaw && !s.borrowed && s.LawID() != "" && len(s.inSameLaw(r.bounds)) == 0
}

// inSameLaw returns the scopes that say which provisions of a scope's law are applied.
func (s *Scope) inSameLaw(all []Scope) []Scope {
	return slices.DeleteFunc(slices.Clone(all), func(a Scope) bool { return a.Kind == PartOfLaw || !a.overlaps(s) })
}
