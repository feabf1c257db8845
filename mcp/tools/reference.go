package tools

import (
	"cmp"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

type referenceEntry struct {
	Kind    string `json:"kind"`
	Raw     string `json:"raw"`
	LawName string `json:"law_name,omitempty"`
	LawNum  string `json:"law_num,omitempty"`
	LawID   string `json:"law_id,omitempty"`
	addressFields
	SupplIndex  int           `json:"suppl_index,omitempty"`
	Appendix    string        `json:"appendix,omitempty"`
	Division    string        `json:"division,omitempty"`
	Through     addressFields `json:"through,omitzero"`
	ArticleFrom string        `json:"article_from,omitempty"`
	// Resolved is left out of an internal reference that is, as the TypeScript server leaves it out.
	Resolved *bool  `json:"resolved,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Exists is false when the cited law, on that day, lacks the provision. It is absent when unknown.
	Exists *bool `json:"exists,omitempty"`
}

// numbersOf returns an address without its 附則, which a reference gives in a field of its own.
func numbersOf(a law.Address) addressFields {
	return addressFields{a.Num.String(), a.Paragraph, a.Item.String()}
}

func referenceEntryOf(r *cites.Reference) referenceEntry {
	switch {
	case !r.Certain():
		return unresolved(r.Reference, r.Doubt.String())
	case r.Existence == cites.Missing && r.Form == ref.Internal:
		return unresolved(r.Reference, "no_such_provision")
	}
	e := referenceEntry{
		Kind: r.Form.String(), Raw: r.Raw(), addressFields: numbersOf(r.Address), SupplIndex: r.Place.Suppl, Appendix: r.Title,
		Division: r.Division, Through: numbersOf(r.Through), ArticleFrom: r.ArticleFrom,
	}
	if r.Last != "" {
		e.Article, e.Through.Article = r.Place.Num.String(), r.Last.String()
	}
	if r.Form != ref.Internal {
		e.LawName, e.LawNum, e.LawID, e.Resolved = r.Cited.Title, r.Cited.Num, r.Cited.ID, new(true)
		if r.Existence != cites.Unknown {
			e.Exists = new(r.Existence == cites.Exists)
		}
	}
	return e
}

// unresolved keeps the numbers only beside a name or 附則: alone they would pass for this law's.
func unresolved(r *ref.Reference, reason string) referenceEntry {
	e := referenceEntry{Kind: r.Form.String(), Raw: r.Raw(), Resolved: new(false), Reason: reason}
	if r.Form == ref.External || r.Form == ref.Suppl {
		e.LawName, e.addressFields, e.ArticleFrom = r.Name, numbersOf(r.Address), r.ArticleFrom
		if r.Doubt == ref.UnknownLaw && r.Law.Num != "" {
			e.LawName, e.LawNum = cmp.Or(r.Law.Title, r.Name), r.Law.Num
		}
	}
	return e
}

type delegationEntry struct {
	Kind      string        `json:"kind"`
	Raw       string        `json:"raw"`
	Count     int           `json:"count"`
	Target    cites.Kinship `json:"target"`
	TargetLaw *delegateLaw  `json:"target_law"`
	// Articles is absent when there is no mirror to tell.
	Articles []implementingArticle `json:"articles,omitzero"`
}

type delegateLaw struct {
	Relation cites.Kinship `json:"relation"`
	LawID    string        `json:"law_id"`
	Title    string        `json:"title"`
	URL      string        `json:"url"`
	Self     bool          `json:"self,omitempty"`
}

type implementingArticle struct {
	LawID      string `json:"law_id"`
	LawTitle   string `json:"law_title"`
	ArticleNum string `json:"article_num"`
}

func articleOf(c *cites.Citing) implementingArticle {
	return implementingArticle{c.Revision.ID.LawID(), c.Revision.Title, c.From.String()}
}

func delegationEntryOf(d *cites.Delegation, self string) delegationEntry {
	e := delegationEntry{Kind: "delegation", Raw: d.Uses[0].Raw, Count: len(d.Uses), Target: d.To}
	if d.Law != nil {
		e.TargetLaw = &delegateLaw{d.To, d.Law.ID, d.Law.Title, site.LawURL(d.Law.ID), d.Law.ID == self}
	}
	if d.Articles != nil {
		e.Articles = make([]implementingArticle, len(d.Articles))
	}
	for i := range d.Articles {
		e.Articles[i] = articleOf(&d.Articles[i])
	}
	return e
}
