package cites

import (
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Implementer is a provision of an order or ordinance that fills in a delegation.
type Implementer struct {
	Citing
	// Delegation is the first that it fills in.
	Delegation ref.Delegation
	// Under is the provision that has the delegation if that is itself an Implementer, and otherwise nil.
	Under *Implementer
}

// Filling is what fills in the delegations of a provision.
type Filling struct {
	// Delegations is every place where the provision, paragraph or item delegates.
	Delegations []ref.Delegation
	// Implementers has those of a 政令 each followed by the 省令 below it. Read gives their text.
	Implementers []*Implementer
	// Known is false when there is no graph to tell.
	Known bool
}

// Implementers returns what fills in the delegations of a main article, paragraph or item. With below,
// it goes on to what fills in theirs.
func Implementers(ctx context.Context, s *source.Session, text *source.Text, found law.Found, below bool) (f Filling, err error) {
	f.Delegations, err = delegationsAt(text.Document, found.Index, found.Address)
	f.Known = InGraph(s, text, found)
	if err != nil || !f.Known {
		return f, err
	}
	w := walk{s, text, map[provisionKey]bool{}}
	direct, err := w.implementers(text.Identity.ID, f.Delegations, nil)
	for i := 0; i < len(direct) && err == nil; i++ {
		f.Implementers = append(f.Implementers, direct[i])
		if below && (&ref.Law{Num: direct[i].Revision.Num}).Rank() == ref.Order {
			var lower []*Implementer
			lower, err = w.below(direct[i])
			f.Implementers = append(f.Implementers, lower...)
		}
		if err == nil {
			err = ctx.Err()
		}
	}
	return f, err
}

// delegationsAt returns the delegations of the ith provision that are within an address.
func delegationsAt(doc *law.Document, i int, a law.Address) ([]ref.Delegation, error) {
	all, err := ref.Delegations(doc, i)
	return slices.DeleteFunc(all, func(d ref.Delegation) bool {
		return a.Paragraph != 0 && d.From.Paragraph != a.Paragraph || a.Item != "" && d.From.Item != a.Item
	}), err
}

type provisionKey struct {
	law string
	law.Place
}

// walk follows delegations down from one text, and gives each provision once.
type walk struct {
	*source.Session
	text *source.Text
	seen map[provisionKey]bool
}

// implementers returns the provisions that fill in some delegations of one article of a law.
func (w walk) implementers(id string, delegations []ref.Delegation, under *Implementer) (all []*Implementer, err error) {
	if len(delegations) == 0 {
		return nil, nil
	}
	citers, err := w.Mirror.Citers(w.Mirror.Record, w.When(w.text.At), id, delegations[0].From.Num, func(c *mirror.Citation) bool {
		return c.Relation == ref.Implements && c.From.Kind != law.Enactment && c.Covers(delegations[0].From.Num, 0)
	})
	for _, citer := range citers {
		for _, c := range byProvision(citer, delegations, distance(citer.Revision, w.text)) {
			key := provisionKey{citer.Law.ID, c.From}
			if i := slices.IndexFunc(delegations, c.implements); i >= 0 && !w.seen[key] {
				w.seen[key], all = true, append(all, &Implementer{c, delegations[i], under})
			}
		}
	}
	slices.SortFunc(all, func(a, b *Implementer) int { return a.compare(&b.Citing) })
	return all, err
}

// below returns what fills in the delegations of a provision of a 政令.
func (w walk) below(upper *Implementer) ([]*Implementer, error) {
	doc, err := w.Mirror.Document(upper.Revision.ID)
	if err != nil || !upper.From.IsMainArticle() {
		return nil, err
	}
	delegations, err := delegationsAt(doc, doc.Find(upper.From), law.Address{})
	if err != nil {
		return nil, err
	}
	return w.implementers(upper.Revision.ID.LawID(), delegations, upper)
}
