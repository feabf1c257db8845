package diff

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Identical returns the provision of one revision that has the very bytes of another's ith, in the
// same part of the law, or None.
func Identical(from, to *law.Document, i int) int {
	own := from.Provisions[i]
	return slices.IndexFunc(to.Provisions, func(p law.Provision) bool {
		if p.Sum != own.Sum || p.Suppl == 0 || own.Suppl == 0 {
			return p.Sum == own.Sum && p.Suppl == own.Suppl
		}
		return to.Suppls[p.Suppl-1].AmendLawNum == from.Suppls[own.Suppl-1].AmendLawNum
	})
}

// InPlace settles what became of one article of the 本則 by reading only it and its namesake, as
// Compare would. If its words are the same, the change has no Kind. Unless ok, it takes Compare to tell.
func InPlace(before, after *law.Document, place law.Place) (change Change, ok bool, err error) {
	change = Change{Old: only(before, place), New: only(after, place)}
	if place.Kind != law.Article || place.Suppl != 0 || change.Old == None || change.New == None {
		return change, false, nil
	}
	a, err := read(before, change.Old)
	if err != nil {
		return change, false, err
	}
	b, err := read(after, change.New)
	if err != nil || a.whole == b.whole {
		return change, true, err
	}
	change.Kind, change.Reworded = Modified, true
	return change, !a.deleted && !b.deleted && a.staysAs(b), nil
}

// only returns the provision at a place, or None unless there is exactly one.
func only(d *law.Document, place law.Place) int {
	at := func(p law.Provision) bool { return p.Place == place }
	i := slices.IndexFunc(d.Provisions, at)
	if slices.ContainsFunc(d.Provisions[i+1:], at) {
		return None
	}
	return i
}
