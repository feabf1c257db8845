package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// AmendingLawError is a name that is not exactly one amending law's.
type AmendingLawError struct {
	Name string
	// Candidates are, newest first, the amending laws that share the name, if Shared is set, or else those
	// whose titles contain it.
	Candidates []AmendingLaw
	Shared     bool
}

func (e *AmendingLawError) Error() string { return "not one amending law: " + e.Name }

// amendingName is the number, title or id of an amending law, in the forms in which it is compared.
type amendingName struct {
	id, title, number string
}

// readAmendingName reads a number, a title, a title with its number in brackets, or an id.
func readAmendingName(typed string) amendingName {
	typed = source.CleanName(typed)
	title, number, both := law.CutLawNum(typed)
	switch id := strings.ToUpper(law.Narrow(typed)); {
	case law.IsID(id):
		return amendingName{id: id}
	case both:
		return amendingName{title: law.NameKey(source.CleanName(title)), number: law.LawNumKey(number)}
	case law.LooksLikeLawNum(typed):
		return amendingName{number: law.LawNumKey(typed)}
	}
	return amendingName{title: law.NameKey(typed)}
}

func (n amendingName) means(a AmendingLaw) bool {
	return (n.id == "" || n.id == a.ID) &&
		(n.number == "" || n.number == law.LawNumKey(a.Num)) &&
		(n.title == "" || n.title == law.NameKey(a.Title))
}

// amendingLaws returns every law that made one of the mirror's revisions, if the query names one. If the
// name is of one of them, no wanted revision is older than that law.
func (c *Calendar) amendingLaws() (map[string]AmendingLaw, error) {
	known := map[string]AmendingLaw{}
	if c.AmendingLaw == "" || c.session.Mirror == nil {
		return known, nil
	}
	laws, err := c.session.Mirror.Laws()
	for _, l := range laws {
		for i := range l.Revisions {
			by := entryOf(&l.Revisions[i], l).By()
			known[by.ID] = by
		}
	}
	if meant := selectLaws(known, readAmendingName(c.AmendingLaw).means); len(meant) == 1 {
		c.since = max(c.since, meant[0].Promulgated)
	}
	return known, err
}

// keepAmendingLaw keeps the entries of the amending law that the query names. Many share a title, such as
// 所得税法等の一部を改正する法律, so a title will do only if just one of them has entries.
func (c *Calendar) keepAmendingLaw(known map[string]AmendingLaw) error {
	listed := map[string]AmendingLaw{}
	for _, e := range c.Entries {
		listed[e.By().ID] = e.By()
	}
	delete(listed, "")
	name := readAmendingName(c.AmendingLaw)
	meant := selectLaws(listed, name.means)
	switch {
	case len(meant) > 1:
		return &AmendingLawError{Name: c.AmendingLaw, Candidates: meant, Shared: true}
	case len(meant) == 1:
		c.Entries = slices.DeleteFunc(c.Entries, func(e Entry) bool { return e.By().ID != meant[0].ID })
		return nil
	case len(selectLaws(known, name.means)) > 0:
		c.Entries = nil
		return nil
	}
	maps.Copy(known, listed)
	return &AmendingLawError{Name: c.AmendingLaw, Candidates: selectLaws(known, func(a AmendingLaw) bool {
		return name.title != "" && strings.Contains(law.NameKey(a.Title), name.title)
	})}
}

// selectLaws returns the laws that pass a test, newest first.
func selectLaws(laws map[string]AmendingLaw, passes func(AmendingLaw) bool) []AmendingLaw {
	var selected []AmendingLaw
	for _, a := range laws {
		if passes(a) {
			selected = append(selected, a)
		}
	}
	slices.SortFunc(selected, func(a, b AmendingLaw) int {
		return cmp.Or(cmp.Compare(b.Promulgated, a.Promulgated), cmp.Compare(a.ID, b.ID))
	})
	return selected
}
