package terms

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/define"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// lender is another law whose terms a provision shares.
type lender struct {
	*book
	basis Basis
}

// lenders returns the laws whose terms a clause shares, the nearest first: those that its law adopts, and
// those that its law is made under. Where there are several Acts, only those that its provision cites count.
func (r *reader) lenders(b *book, at *clause.Sentence) ([]lender, error) {
	named, adoptsParents, err := r.adopted(b)
	if err != nil {
		return nil, err
	}
	parents, err := r.parents(b, at)
	if err != nil {
		return nil, err
	}
	var lenders []lender
	for i, l := range slices.Concat(named, parents) {
		other, err := r.open(l.ID, l.Title)
		if err != nil {
			return nil, err
		}
		if other == nil || other == b || slices.ContainsFunc(lenders, func(known lender) bool { return known.book == other }) {
			continue
		}
		basis := Presumed
		if i < len(named) || adoptsParents && other.Self.Rank() == ref.Act {
			basis = Adopted
		}
		lenders = append(lenders, lender{other, basis})
	}
	return lenders, nil
}

// openingProvisions is how far into a law a clause that adopts terms is looked for. It is drafted with the
// purpose and the definitions.
const openingProvisions = 5

// adopted returns the laws whose terms a law says that it uses. If it names none by number, it means the
// Act that it is made under.
func (r *reader) adopted(b *book) (named []ref.Law, parents bool, err error) {
	for i := range min(openingProvisions, len(b.Doc.Provisions)) {
		xml, err := b.Doc.XML(i)
		if err != nil {
			return nil, false, err
		}
		if b.Amended(i) || !define.Adopts(xml) {
			continue
		}
		clauses, err := b.Clauses(i)
		if err != nil {
			return nil, false, err
		}
		for _, s := range sentencesOf(clauses) {
			if !define.Adopts(s.Text) {
				continue
			}
			cited, err := r.citedLaws(b, s)
			if err != nil {
				return nil, false, err
			}
			named, parents = append(named, cited...), parents || len(cited) == 0
		}
	}
	return named, parents, nil
}

// citedLaws returns the other laws that a sentence cites as a whole.
func (r *reader) citedLaws(b *book, s *clause.Sentence) ([]ref.Law, error) {
	references, err := r.references(b, s)
	var laws []ref.Law
	for i := range references {
		if cited := &references[i]; s.Holds(cited) && cited.Certain() && !cited.Numbered() && cited.Law.ID != b.Self.ID {
			laws = append(laws, *cited.Law)
		}
	}
	return laws, err
}

// parents returns the laws that an order is made under: by its 制定文 or, failing that, by its title.
func (r *reader) parents(b *book, at *clause.Sentence) ([]ref.Law, error) {
	if b.Self.Rank() == ref.Act || b.Amended(at.Clause.Provision) {
		return nil, nil
	}
	listed, err := r.Parents(r.ctx, b.text)
	if base, suffix := ref.Family(b.Self.Title); err == nil && len(listed) == 0 && suffix != "" {
		var parent source.Listed
		var found bool
		parent, found, err = r.Titled(r.ctx, base, r.day)
		if found {
			listed = append(listed, parent)
		} else if err == nil {
			r.unread = append(r.unread, base)
		}
	}
	if err != nil && !r.missed(err, b.Self.Title) {
		return nil, err
	}
	var parents []ref.Law
	acts := 0
	for _, l := range listed {
		parent := ref.Law{ID: l.ID, Num: l.Num, Title: l.Title}
		parents = append(parents, parent)
		if parent.Rank() == ref.Act {
			acts++
		}
	}
	slices.SortStableFunc(parents, func(a, b ref.Law) int { return int(a.Rank()) - int(b.Rank()) })
	if acts <= 1 {
		return parents, nil
	}
	references, err := r.references(b, at)
	return slices.DeleteFunc(parents, func(parent ref.Law) bool {
		cited := slices.ContainsFunc(references, func(c ref.Reference) bool { return c.Certain() && c.Law.ID == parent.ID })
		return !cited && !strings.HasPrefix(b.Self.Title, parent.Title)
	}), err
}

// lent returns a lender's definition of a term for a sentence of an order: the one that governs a provision
// that the order is filling in there, or else the one that holds throughout the lender.
func (r *reader) lent(b *book, l lender, term string, s *clause.Sentence) (*define.Definition, error) {
	if !l.Defines(term) || define.NamesLaw(term) {
		return nil, nil
	}
	references, err := r.references(b, s)
	if err != nil {
		return nil, err
	}
	// Brackets that adjust a word for a few provisions of an Act do not adjust it in the Act's orders.
	shared := func(d *define.Definition) bool { return !d.Form.Adjusts() || l.Scope(d).Whole }
	for _, sameParagraph := range [...]bool{true, false} {
		for i := range references {
			cited := &references[i]
			if (cited.From.Paragraph == s.Clause.Paragraph) != sameParagraph || !cited.Certain() || cited.Law.ID != l.Self.ID || !fillsIn(cited, s) {
				continue
			}
			if d, err := l.meantBy(cited.Address, term, shared); d != nil || err != nil {
				return d, err
			}
		}
	}
	return l.throughout(b, term)
}

// throughout returns the lender's definition of a term for any part of an order. An adjustment made in
// passing counts only if the order says that it adopts the lender's terms.
func (l lender) throughout(b *book, term string) (*define.Definition, error) {
	whole, err := l.Everywhere(term)
	whole = slices.DeleteFunc(whole, func(d *define.Definition) bool { return l.basis == Presumed && d.Form.Adjusts() })
	// What an order names in passing is no term of the ordinances that it happens to authorise.
	if len(whole) == 0 || l.basis == Presumed && whole[0].Form > define.Listed && l.Self.Rank() != ref.Act && !sameFamily(b.Self, l.Self) {
		return nil, err
	}
	return whole[0], err
}

func sameFamily(a, b *ref.Law) bool {
	baseA, _ := ref.Family(a.Title)
	baseB, _ := ref.Family(b.Title)
	return baseA == baseB
}

// fillsIn reports whether a reference says which part of the parent law a sentence is about.
func fillsIn(cited *ref.Reference, s *clause.Sentence) bool {
	return cited.Relation == ref.Implements || s.Holds(cited)
}

// meantBy returns the definition of a term that stands at an address of the book, or else governs there.
// Only those that are wanted count.
func (b *book) meantBy(address law.Address, term string, wanted func(*define.Definition) bool) (*define.Definition, error) {
	point, found := b.Point(address)
	if !found {
		return nil, nil
	}
	all, err := b.In(point.Provision)
	if err != nil {
		return nil, err
	}
	for _, d := range all {
		if d.Term == term && point.Extent().Covers(d.Point()) && wanted(d) {
			return d, nil
		}
	}
	holding, err := b.Governing(term, define.After(point))
	holding = slices.DeleteFunc(holding, func(d *define.Definition) bool { return !wanted(d) })
	if len(holding) == 0 {
		return nil, err
	}
	return holding[0], err
}

func sentencesOf(clauses []*clause.Clause) []*clause.Sentence {
	var sentences []*clause.Sentence
	for _, c := range clauses {
		sentences = append(sentences, c.Sentences...)
	}
	slices.SortFunc(sentences, func(a, b *clause.Sentence) int { return a.Order - b.Order })
	return sentences
}
