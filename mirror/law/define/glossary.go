package define

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
)

// Index says which provisions of one revision define each term. Once built it is never changed, so it can
// be shared.
type Index struct {
	provisions map[string][]int
	Matcher
}

// NewIndex returns the index of a revision, given the Heads of each of its provisions.
func NewIndex(provisions int, heads func(i int) ([]Head, error)) (*Index, error) {
	x := &Index{provisions: map[string][]int{}}
	for i := range provisions {
		found, err := heads(i)
		if err != nil {
			return nil, err
		}
		for _, head := range found {
			term := head.Term
			known := x.provisions[term]
			if len(known) == 0 {
				x.add(term)
			}
			if !slices.Contains(known, i) {
				x.provisions[term] = append(known, i)
			}
		}
	}
	return x, nil
}

// Terms returns every term that the revision defines, in no order.
func (x *Index) Terms() []string {
	terms := make([]string, 0, len(x.provisions))
	for term := range x.provisions {
		terms = append(terms, term)
	}
	return terms
}

// Defines reports whether the revision defines a term anywhere.
func (x *Index) Defines(term string) bool { return x.provisions[term] != nil }

// Spellings returns the revision's terms that have the Key of a typed one.
func (x *Index) Spellings(typed string) []string {
	key := Key(typed)
	terms := slices.DeleteFunc(x.Terms(), func(term string) bool { return Key(term) != key })
	slices.Sort(terms)
	return terms
}

// Key is the form in which a term that someone typed is compared with those of a law.
func Key(term string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return law.FoldRune(r)
	}, norm.NFKC.String(term))
}

// Glossary is the definitions of one revision. It reads only the provisions that define the terms it is
// asked about. It is not safe for concurrent use.
type Glossary struct {
	*clause.Law
	*Index

	extracted map[int][]*Definition
	scopes    map[*Definition]*Scope
}

// NewGlossary returns the glossary of a law that has that index.
func NewGlossary(l *clause.Law, index *Index) *Glossary {
	return &Glossary{Law: l, Index: index, extracted: map[int][]*Definition{}, scopes: map[*Definition]*Scope{}}
}

// In returns the definitions that the ith provision makes.
func (g *Glossary) In(i int) ([]*Definition, error) {
	if found, ok := g.extracted[i]; ok {
		return found, nil
	}
	clauses, err := g.Clauses(i)
	if err != nil {
		return nil, err
	}
	g.extracted[i] = Extract(clauses)
	return g.extracted[i], nil
}

// Of returns every definition of a term, in text order.
func (g *Glossary) Of(term string) ([]*Definition, error) {
	return g.of(term, func(int) bool { return true })
}

func (g *Glossary) of(term string, wanted func(i int) bool) ([]*Definition, error) {
	var definitions []*Definition
	for _, i := range g.provisions[term] {
		if !wanted(i) {
			continue
		}
		found, err := g.In(i)
		if err != nil {
			return nil, err
		}
		for _, d := range found {
			if d.Term == term {
				definitions = append(definitions, d)
			}
		}
	}
	return definitions, nil
}

// Scope returns where one of the law's definitions holds.
func (g *Glossary) Scope(d *Definition) *Scope {
	if g.scopes[d] == nil {
		scope := readScope(g.Law, d)
		g.scopes[d] = &scope
	}
	return g.scopes[d]
}

// Position is a place in the text, down to the byte.
type Position struct {
	clause.Point
	Sentence, Offset int // a clause.Sentence's Order, and the offset in it
}

// At returns the position of an offset in a sentence.
func At(s *clause.Sentence, offset int) Position { return Position{s.Clause.Point, s.Order, offset} }

// After returns the position at the end of a provision, paragraph or item.
func After(p clause.Point) Position { return Position{Point: p, Sentence: math.MaxInt} }

func (p Position) compare(q Position) int {
	return cmp.Or(cmp.Compare(p.Provision, q.Provision), cmp.Compare(p.Sentence, q.Sentence), cmp.Compare(p.Offset, q.Offset))
}

func (d *Definition) end() Position { return At(d.Sentence, d.Words.End) }

// Governing returns the definitions of a term that hold at a position, with the one that governs first:
// the one whose scope is narrowest there, and among equals the nearest before it. An amendment's 附則 is
// part of another law, so only its own definitions hold in it.
func (g *Glossary) Governing(term string, at Position) ([]*Definition, error) {
	all, err := g.of(term, func(i int) bool {
		return g.Doc.Provisions[i].Suppl == g.Doc.Provisions[at.Provision].Suppl || !g.Amended(i) && !g.Amended(at.Provision)
	})
	widths := map[*Definition]int{}
	holding := slices.DeleteFunc(all, func(d *Definition) bool {
		width, holds := g.Scope(d).holds(at, d.end().compare(at) <= 0)
		widths[d] = width
		return !holds
	})
	slices.SortStableFunc(holding, func(a, b *Definition) int {
		if order := cmp.Compare(widths[a], widths[b]); order != 0 {
			return order
		}
		if a.end().compare(at) <= 0 && b.end().compare(at) <= 0 {
			return b.end().compare(a.end())
		}
		return a.end().compare(b.end())
	})
	return holding, err
}

// Everywhere returns the definitions of a term that hold to the end of the law, in text order.
func (g *Glossary) Everywhere(term string) ([]*Definition, error) {
	all, err := g.of(term, func(i int) bool { return g.Doc.Provisions[i].Suppl == 0 })
	return slices.DeleteFunc(all, func(d *Definition) bool { return !g.Scope(d).Whole }), err
}

// holds reports whether the scope takes in a position, and how wide the narrowest part that does is.
func (s *Scope) holds(at Position, afterDefinition bool) (width int, holds bool) {
	covers := func(e clause.Extent) bool { return e.Covers(at.Point) }
	inRow := s.rows == nil || slices.ContainsFunc(s.rows, func(row *clause.Clause) bool {
		return slices.ContainsFunc(row.Sentences, func(own *clause.Sentence) bool { return own.Order == at.Sentence })
	})
	if !inRow || slices.ContainsFunc(s.except, covers) {
		return 0, false
	}
	extents := s.in
	if afterDefinition {
		extents = slices.Concat(s.in, s.following)
	}
	for _, e := range extents {
		own := 4*(e.To.Provision-e.From.Provision) - e.From.Depth()
		if covers(e) && (!holds || own < width) {
			width, holds = own, true
		}
	}
	return width, holds
}
