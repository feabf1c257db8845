package cites

import (
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Delegation is all the places where a provision uses one wording, such as 政令で定める.
type Delegation struct {
	Uses []ref.Delegation
	To   Kinship
	// Law is the one that fills it in, or nil.
	Law *source.Listed
	// Articles is the provisions that fill it in. It is nil when there is no graph to tell.
	Articles []Citing
}

// followDelegations groups the delegations by wording, and follows each.
func followDelegations(ctx context.Context, s *source.Session, text *source.Text, found law.Found, uses []ref.Delegation) (all []Delegation, err error) {
	for _, d := range uses {
		i := slices.IndexFunc(all, func(other Delegation) bool { return other.Uses[0].Raw == d.Raw })
		if i < 0 {
			i, all = len(all), append(all, Delegation{To: delegate(d.Rank())})
		}
		if d.Issuer == "条例" {
			all[i].To = LocalOrdinance
		}
		all[i].Uses = append(all[i].Uses, d)
	}
	var citing []*Implementer
	known := len(all) > 0 && InGraph(s, text, found)
	if known {
		citing, err = walk{s, text, map[provisionKey]bool{}}.implementers(text.Identity.ID, uses, nil)
	}
	for i := 0; i < len(all) && err == nil; i++ {
		err = all[i].followByTitle(ctx, s, text)
		if known {
			all[i].addArticles(citing, text.Identity.ID)
		}
	}
	return all, err
}

// followByTitle leads a delegation to the law itself, or to the 施行令 or 施行規則 of its family.
func (d *Delegation) followByTitle(ctx context.Context, s *source.Session, text *source.Text) error {
	self := text.Self()
	if self.Rank() != ref.Act && len(ref.Admitting(d.Uses[:1], self)) > 0 {
		d.Law = &text.Identity.Listed
		return nil
	}
	base, suffix := ref.Family(self.Title)
	if d.To == LocalOrdinance || suffix == "" && self.Rank() != ref.Act || suffix == titleSuffixes[d.To] {
		return nil
	}
	found, ok, err := s.Titled(ctx, base+titleSuffixes[d.To], text.Day())
	if ok && found.Standing != mirror.Repealed && found.Standing != mirror.NotListed && d.Uses[0].IssuedAs(&ref.Law{Num: found.Num}) {
		d.Law = &found
	}
	return err
}

// addArticles lists the provisions that implement a delegation. If they are all in one law, that
// outweighs the title.
func (d *Delegation) addArticles(citing []*Implementer, self string) {
	d.Articles = []Citing{}
	laws := map[string]bool{}
	for _, c := range citing {
		if slices.ContainsFunc(d.Uses, c.implements) {
			d.Articles, laws[c.Revision.ID.LawID()] = append(d.Articles, c.Citing), true
		}
	}
	if len(laws) == 1 && (d.Law == nil || d.Law.ID != self && !laws[d.Law.ID]) {
		first := d.Articles[0].Revision
		d.Law = &source.Listed{ID: first.ID.LawID(), Header: first.Header}
	}
}
