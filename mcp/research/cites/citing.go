package cites

import (
	"cmp"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Citing is a provision that cites an article, shown by its most telling citation.
type Citing struct {
	mirror.Citation
	Revision *mirror.Revision

	all      []mirror.Citation
	admitted []ref.Delegation // those of the cited article that its law can be filling in
	distance int              // of its law from the cited one
}

// InGraph reports whether the graph can tell what cites a provision. It holds citations of main articles,
// by the numbers of the days that the mirror can prove, which a revision that was named may not have.
func InGraph(s *source.Session, text *source.Text, found law.Found) bool {
	if s.Mirror == nil || text.Day() != text.At || !found.IsMainArticle() {
		return false
	}
	return text.At == "" || text.At >= s.Mirror.Record.DataDate() || s.Mirror.Record.Covers(text.At)
}

// Incoming returns the provisions in force that cite a main article or a paragraph of it: by relation,
// and then the nearest laws first.
func Incoming(s *source.Session, text *source.Text, found law.Found) ([]Citing, error) {
	delegations, err := ref.Delegations(text.Document, found.Index)
	if err != nil {
		return nil, err
	}
	t := newTarget(text, found)
	citers, err := s.Mirror.Citers(s.Mirror.Record, s.When(text.At), text.Identity.ID, t.found.Num, t.takenIn)
	if err == nil && s.Mirror.Record.GraphIsCurrent() {
		citers, err = t.withAppliers(s, citers)
	}
	var all []Citing
	for _, citer := range citers {
		// A range may take in its own article.
		citer.Citations = slices.DeleteFunc(citer.Citations, func(c mirror.Citation) bool { return t.isOwn(citer.Revision, c.From) })
		all = append(all, byProvision(citer, delegations, distance(citer.Revision, text))...)
	}
	slices.SortFunc(all, func(a, b Citing) int {
		return cmp.Or(cmp.Compare(a.Relation, b.Relation), a.vagueness()-b.vagueness(), a.compare(&b))
	})
	return all, err
}

// withAppliers lets the list of applications say which citations are 準用, since it respects exceptions.
// A range or division that excepts the target no longer counts, and a citation of it only cites.
func (t *target) withAppliers(s *source.Session, citers []mirror.Citer) ([]mirror.Citer, error) {
	appliers, err := s.Mirror.Appliers(s.Mirror.Record, s.When(t.text.At), t.text.Identity.ID, t.found.Num, t.takenIn)
	for _, applier := range appliers {
		i := slices.IndexFunc(citers, func(c mirror.Citer) bool { return c.Law.ID == applier.Law.ID })
		if i < 0 {
			i, citers = len(citers), append(citers, mirror.Citer{Law: applier.Law, Revision: applier.Revision})
		}
		citers[i].Citations = slices.DeleteFunc(citers[i].Citations, func(c mirror.Citation) bool {
			return c.Relation == ref.Applies && slices.ContainsFunc(applier.Citations, func(other mirror.Citation) bool { return other.From == c.From && other.Role == mirror.Applied })
		})
		for _, a := range t.appliers(applier) {
			if a.Role == mirror.Applied {
				citers[i].Citations = append(citers[i].Citations, a.Citation)
			}
		}
	}
	return citers, err
}

// vagueness puts a 制定文, and a citation of a whole division, after those of the article by its number.
func (c *Citing) vagueness() int {
	switch {
	case c.From.Kind == law.Enactment:
		return 2
	case c.Divisions.First != "" && c.Relation != ref.Applies:
		return 1
	}
	return 0
}

// compare puts the nearest laws first, and the provisions of each in order.
func (c *Citing) compare(other *Citing) int {
	return cmp.Or(c.distance-other.distance, cmp.Compare(c.Revision.ID, other.Revision.ID), c.From.Suppl-other.From.Suppl,
		cmp.Compare(c.From.Kind, other.From.Kind), c.From.Num.Compare(other.From.Num), c.FromParagraph-other.FromParagraph)
}

// byProvision groups a law's citations. One implements the article only if that delegates to such a law.
func byProvision(citer mirror.Citer, delegations []ref.Delegation, distance int) (all []Citing) {
	admitted := ref.Admitting(delegations, &ref.Law{Num: citer.Revision.Num})
	for i := range citer.Citations {
		c := &citer.Citations[i]
		if c.Relation == ref.Implements && c.From.Kind != law.Enactment && !slices.ContainsFunc(admitted, func(d ref.Delegation) bool { return fillsIn(c, d) }) {
			c.Relation = ref.Cites
		}
	}
	slices.SortFunc(citer.Citations, func(a, b mirror.Citation) int {
		return cmp.Or(cmp.Compare(a.Relation, b.Relation), cmp.Compare(a.Divisions.First, b.Divisions.First), a.FromParagraph-b.FromParagraph, a.Offset-b.Offset, a.Sentence-b.Sentence)
	})
	places := map[law.Place]int{}
	for _, c := range citer.Citations {
		i, seen := places[c.From]
		if !seen {
			i, all = len(all), append(all, Citing{Citation: c, Revision: citer.Revision, admitted: admitted, distance: distance})
			places[c.From] = i
		}
		all[i].all = append(all[i].all, c)
	}
	return all
}

// fillsIn reports whether a citation is worded as implementing the paragraph or item that has a delegation.
func fillsIn(c *mirror.Citation, d ref.Delegation) bool {
	otherItem := c.Item != "" && d.From.Item != "" && c.Item != d.From.Item
	return c.Relation == ref.Implements && !otherItem && c.Covers(d.From.Num, d.From.Paragraph)
}

func (c *Citing) implements(d ref.Delegation) bool {
	return slices.Contains(c.admitted, d) && slices.ContainsFunc(c.all, func(own mirror.Citation) bool { return fillsIn(&own, d) })
}

// distance orders laws from a cited one: itself, its 施行令 and 施行規則, then the rest by rank.
func distance(citing *mirror.Revision, cited *source.Text) int {
	rank := int((&ref.Law{Num: citing.Num}).Rank())
	base, _ := ref.Family(citing.Title)
	own, _ := ref.Family(cited.Revision.Title)
	if base == own {
		return rank
	}
	return rank + int(ref.Ordinance) + 1
}

// Read returns the citing provision, and the sentence that has the citation.
func (c *Citing) Read(s *source.Session) (provision *law.Node, sentence string, err error) {
	doc, err := s.Mirror.Document(c.Revision.ID)
	for i := 0; err == nil && i < len(doc.Provisions) && sentence == ""; i++ { // a few laws repeat a number
		if doc.Provisions[i].Place != c.From {
			continue
		}
		if provision, err = doc.Node(i); err == nil {
			sentence = ref.MarkedSentence(provision, c.Sentence, c.Offset)
		}
	}
	return provision, sentence, err
}
