package terms

import (
	"cmp"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Delegate is a paragraph of an order that fills in a part of a definition.
type Delegate struct {
	LawID, LawTitle string
	law.Address
	Text string
}

// findDelegations notes what the definition leaves to orders.
func (d *Definition) findDelegations() {
	if !phrase.Has(d.Text, "で定め", "で指定", "の定める") {
		return
	}
	here := d.source.Point().Up(2).Extent()
	meaning := d.source.Explanation()
	for _, delegation := range d.in.Analysis(d.source.Sentence).Delegations {
		from := clause.Point{Provision: here.From.Provision, Paragraph: delegation.From.Paragraph, Item: delegation.From.Item}
		if !here.Covers(from) || !strings.Contains(meaning, strings.TrimSuffix(delegation.Raw, "る")) {
			continue
		}
		d.delegations = append(d.delegations, delegation)
		if !slices.Contains(d.Issuers, delegation.Issuer) {
			d.Issuers = append(d.Issuers, delegation.Issuer)
		}
	}
}

// fillDelegates finds the orders that fill in some definitions. It reads each law's citers once.
func (r *reader) fillDelegates(definitions []*Definition) error {
	byBook := map[*book][]*Definition{}
	for _, outer := range definitions {
		for _, d := range [...]*Definition{outer, outer.Adjusts} {
			if d != nil && len(d.delegations) > 0 && d.IsMainArticle() && d.Delegates == nil && r.Mirror != nil {
				byBook[d.in] = append(byBook[d.in], d)
			}
		}
	}
	for b, delegating := range byBook {
		citers, err := r.Mirror.Store.Citers(r.Mirror.Record, r.When(r.day), b.Self.ID, func(c *mirror.Citation) bool {
			return c.Relation == ref.Implements && c.From.Kind != law.Enactment && slices.ContainsFunc(delegating, func(d *Definition) bool { return d.citedBy(c) })
		})
		if err != nil {
			return err
		}
		for _, citer := range citers {
			if err := r.fillFrom(citer, delegating); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Definition) citedBy(c *mirror.Citation) bool {
	return c.Covers(d.Num, d.source.Point().Paragraph)
}

// fillFrom adds the paragraphs of one order to the definitions that they fill in.
func (r *reader) fillFrom(citer mirror.Citer, delegating []*Definition) error {
	self := &ref.Law{ID: citer.Law.ID, Num: citer.Revision.Num, Title: citer.Revision.Title}
	doc, err := r.Mirror.Store.Document(citer.Revision.ID)
	if err != nil {
		return err
	}
	order := clause.NewLaw(doc, self)
	slices.SortFunc(citer.Citations, func(a, b mirror.Citation) int {
		return cmp.Or(cmp.Compare(doc.Find(a.From), doc.Find(b.From)), cmp.Compare(a.FromParagraph, b.FromParagraph))
	})
	for _, d := range delegating {
		if len(ref.Admitting(d.delegations, self)) == 0 {
			continue
		}
		for i := range citer.Citations {
			c := &citer.Citations[i]
			if !d.citedBy(c) || doc.Find(c.From) < 0 {
				continue
			}
			if err := d.addDelegate(order, clause.Point{Provision: doc.Find(c.From), Paragraph: c.FromParagraph}); err != nil {
				return err
			}
		}
	}
	return nil
}

// addDelegate adds a paragraph of an order if it cites the definition's own item, and speaks of something
// that is to be laid down.
func (d *Definition) addDelegate(order *clause.Law, paragraph clause.Point) error {
	clauses, err := order.Within(paragraph)
	if err != nil || len(clauses) == 0 {
		return err
	}
	delegate := Delegate{LawID: order.Self.ID, LawTitle: order.Self.Title, Address: order.Address(paragraph)}
	delegate.Text = clauses[0].Text() + clauses[0].Below()
	sentences := sentencesOf(clauses)
	if len(sentences) == 0 || slices.Contains(d.Delegates, delegate) || !phrase.Has(delegate.Text, "で定める", "で指定する", "の定める") {
		return nil
	}
	cites := slices.ContainsFunc(order.Analysis(sentences[0]).References, func(c ref.Reference) bool {
		return c.From.Paragraph == paragraph.Paragraph && c.Law != order.Self && c.Num == d.Num && c.Item == d.Item &&
			phrase.Has(c.Sentence[c.End:], "で定める", "で指定する", "の定める")
	})
	if cites {
		d.Delegates = append(d.Delegates, delegate)
	}
	return nil
}
