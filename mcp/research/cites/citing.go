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
	article := found.Num.First()
	citers, err := s.Mirror.Store.Citers(s.Mirror.Record, s.When(text.At), text.Identity.ID, func(c *mirror.Citation) bool { return c.Covers(article, found.Paragraph) })
	var all []Citing
	for _, citer := range citers {
		if citer.Law.ID == text.Identity.ID { // a range may take in its own article
			citer.Citations = slices.DeleteFunc(citer.Citations, func(c mirror.Citation) bool { return c.From == found.Place })
		}
		all = append(all, byProvision(citer, delegations, distance(citer.Revision, text))...)
	}
	slices.SortFunc(all, func(a, b Citing) int {
		return cmp.Or(cmp.Compare(a.Relation, b.Relation), cmp.Compare(a.From.Kind/law.Enactment, b.From.Kind/law.Enactment), a.compare(&b))
	})
	return all, err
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
		return cmp.Or(cmp.Compare(a.Relation, b.Relation), a.FromParagraph-b.FromParagraph, a.Offset-b.Offset, a.Sentence-b.Sentence)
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

// fillsIn reports whether a citation is worded as implementing the paragraph that has a delegation.
func fillsIn(c *mirror.Citation, d ref.Delegation) bool {
	return c.Relation == ref.Implements && c.Covers(d.From.Num, d.From.Paragraph)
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
	doc, err := s.Mirror.Store.Document(c.Revision.ID)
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
