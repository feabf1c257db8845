package index

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Scope limits a search to some laws. The zero Scope has them all.
type Scope struct {
	Laws    []string // ids
	LawType law.Type
}

func (s Scope) has(r *mirror.Revision) bool {
	return r.Type.Is(s.LawType) && (len(s.Laws) == 0 || slices.Contains(s.Laws, r.ID.LawID()))
}

// Gaps are the laws in force that a view could not take in.
type Gaps struct {
	// Unreadable are revisions in force whose XML the mirror lacks. The view may have an earlier text.
	Unreadable []*mirror.Revision
	// Unproven has some revision of each law for which the mirror cannot tell the text of the day.
	Unproven []*mirror.Revision
}

// noteGap notes a law that belongs in the view and is not all there. covered says that the mirror has
// the history of the day, so that a law without a text is an exception.
func (v *View) noteGap(l *mirror.Law, s mirror.Selection, day law.Day, covered bool) {
	switch {
	case !s.Searchable && (s.Revision != nil || l.Status.Ended(day)):
	case s.Unreadable != nil:
		v.gaps.Unreadable = append(v.gaps.Unreadable, s.Unreadable)
	case s.Standing == mirror.Unproven && covered && len(l.Revisions) > 0:
		v.gaps.Unproven = append(v.gaps.Unproven, &l.Revisions[len(l.Revisions)-1])
	}
}

// Gaps returns those within a scope.
func (v *View) Gaps(scope Scope) Gaps {
	within := func(all []*mirror.Revision) []*mirror.Revision {
		return slices.DeleteFunc(slices.Clone(all), func(r *mirror.Revision) bool { return !scope.has(r) })
	}
	return Gaps{within(v.gaps.Unreadable), within(v.gaps.Unproven)}
}

// allowed returns, by position, the laws of a scope. It returns nil when every law is allowed.
func (v *View) allowed(scope Scope) []bool {
	if len(scope.Laws) == 0 && scope.LawType == "" {
		return nil
	}
	allowed := make([]bool, len(v.laws))
	for _, id := range scope.Laws {
		if i := v.lawIndex(id); i >= 0 {
			allowed[i] = scope.has(v.laws[i].selection.Revision)
		}
	}
	for i := 0; len(scope.Laws) == 0 && i < len(v.laws); i++ {
		allowed[i] = scope.has(v.laws[i].selection.Revision)
	}
	return allowed
}
