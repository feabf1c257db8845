package history

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// Provision is one provision that an entry changes.
type Provision struct {
	Change
	Caption string
}

// Provisions returns what an entry changes, in the order of the law. A 附則 that comes or goes whole is
// one change. known is false unless the mirror holds the entry's text and the one directly before it.
func (c *Calendar) Provisions(e Entry) (provisions []Provision, known bool, err error) {
	if e.Previous == "" {
		return nil, false, nil
	}
	var texts [2]*law.Document
	for i, id := range []law.RevisionID{e.Previous, e.Revision.ID} {
		if e.record == nil || e.record.Revision(id) == nil || !e.record.Revision(id).Stored() {
			return nil, false, nil
		}
		if texts[i], err = stored(c.session, e.record.Revision(id)); err != nil {
			return nil, false, err
		}
	}
	result, err := difference(texts[0], texts[1])
	if err != nil {
		return nil, false, err
	}
	for _, change := range result.Changes {
		p := Provision{Change: wholeSuppl(texts[0], texts[1], result, change)}
		if p.Kind == "" {
			p.Change, p.Caption, err = describe(texts[0], texts[1], change)
		}
		if err != nil {
			return nil, false, err
		}
		provisions = append(provisions, p)
	}
	return slices.Compact(provisions), true, nil
}

// wholeSuppl returns the coming or going of the 附則 that a change is part of. It has no Kind if both
// texts have that part of the law.
func wholeSuppl(before, after *law.Document, result *diff.Result, change diff.Change) Change {
	whole := func(suppl int) law.Address { return law.Address{Place: law.Place{Kind: law.Paragraphs, Suppl: suppl}} }
	switch {
	case change.Kind == diff.Added && !slices.Contains(result.Suppls, after.Provisions[change.New].Suppl):
		return Change{Kind: diff.Added, New: whole(after.Provisions[change.New].Suppl)}
	case change.Kind == diff.Deleted && result.Suppls[before.Provisions[change.Old].Suppl] == diff.None:
		return Change{Kind: diff.Deleted, Old: whole(before.Provisions[change.Old].Suppl)}
	}
	return Change{}
}
