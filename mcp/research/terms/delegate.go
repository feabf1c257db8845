package terms

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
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

// fillDelegates finds the orders that fill in some definitions.
func (r *reader) fillDelegates(definitions []*Definition) error {
	for _, outer := range definitions {
		for _, d := range [...]*Definition{outer, outer.Adjusts} {
			if d == nil || len(d.delegations) == 0 || d.Delegates != nil || r.Mirror == nil {
				continue
			}
			if err := r.fill(d); err != nil {
				return err
			}
		}
	}
	return nil
}

// paragraphKey names a paragraph of one of the laws in a call.
type paragraphKey struct {
	law string
	clause.Point
}

// implementers returns what fills in the paragraph of a definition. A list of terms asks many times.
func (r *reader) implementers(d *Definition) ([]*cites.Implementer, error) {
	key := paragraphKey{d.LawID, d.source.Point().Up(1)}
	if known, ok := r.filling[key]; ok {
		return known, nil
	}
	b, err := r.open(d.LawID, "")
	if b == nil || b.Doc.Digest() != d.in.Doc.Digest() {
		return nil, err
	}
	paragraph := law.Found{Index: key.Provision, Address: law.Address{Place: d.Place, Paragraph: key.Paragraph}}
	filling, err := cites.Implementers(r.ctx, r.Session, b.text, paragraph, false)
	r.filling[key] = filling.Implementers
	return filling.Implementers, err
}

// fill adds those paragraphs of the implementing provisions that are about the definition.
func (r *reader) fill(d *Definition) error {
	implementers, err := r.implementers(d)
	if err != nil {
		return err
	}
	for _, implementer := range implementers {
		order, err := r.read(implementer.Revision)
		if err != nil {
			return err
		}
		i := order.Doc.Find(implementer.From)
		if i < 0 || len(ref.Admitting(d.delegations, order.Self)) == 0 {
			continue
		}
		clauses, err := order.Clauses(i)
		if err != nil {
			return err
		}
		for _, c := range clauses {
			if c.Node.Tag == "Paragraph" && !c.InTable && len(c.Sentences) > 0 {
				d.addDelegate(order, c)
			}
		}
	}
	return nil
}

// read returns a revision from the mirror.
func (r *reader) read(revision *mirror.Revision) (*clause.Law, error) {
	if known := r.stored[revision.ID]; known != nil {
		return known, nil
	}
	doc, err := r.Mirror.Document(revision.ID)
	if err != nil {
		return nil, err
	}
	r.stored[revision.ID] = clause.NewLaw(doc, &ref.Law{ID: revision.ID.LawID(), Num: revision.Num, Title: revision.Title})
	return r.stored[revision.ID], nil
}

// addDelegate adds a paragraph of an order if it cites the definition's own item, and speaks of something
// that is to be laid down.
func (d *Definition) addDelegate(order *clause.Law, paragraph *clause.Clause) {
	own := d.source.Point()
	fills := slices.ContainsFunc(order.Analysis(paragraph.Sentences[0]).References, func(c ref.Reference) bool {
		return c.From.Paragraph == paragraph.Paragraph && c.Law != order.Self && c.Num == d.Num && max(c.Paragraph, 1) == own.Paragraph && c.Item == own.Item &&
			phrase.Has(c.Sentence[c.End:], "で定める", "で指定する", "の定める")
	})
	if fills {
		d.Delegates = append(d.Delegates, Delegate{order.Self.ID, order.Self.Title, order.Address(paragraph.Point), paragraph.Text() + paragraph.Below()})
	}
}
