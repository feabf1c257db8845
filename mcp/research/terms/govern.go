package terms

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/define"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// place is a provision, paragraph or item, with the laws whose terms it may use.
type place struct {
	*reader
	own       *book
	point     clause.Point
	sentences []*clause.Sentence
	lenders   []lender
	described map[choice]*Definition
}

// choice is a definition as it was chosen for one use.
type choice struct {
	in         *book
	definition *define.Definition
	basis      Basis
}

func (r *reader) place(text *source.Text, at law.Found) (*place, error) {
	own, err := r.add(text)
	if err != nil {
		return nil, err
	}
	p := &place{reader: r, own: own, point: clause.PointOf(at), described: map[choice]*Definition{}}
	clauses, err := own.Within(p.point)
	if err != nil {
		return nil, err
	}
	p.sentences = sentencesOf(clauses)
	if len(p.sentences) > 0 {
		p.lenders, err = r.lenders(own, p.sentences[0])
	}
	return p, err
}

// holding returns the definitions of a term that hold at an offset in a sentence, the governing one first.
// Those of other laws are looked for only while the law's own leave the term's meaning open.
func (p *place) holding(term string, s *clause.Sentence, offset int) ([]choice, error) {
	own, err := p.own.Governing(term, define.At(s, offset))
	if err != nil {
		return nil, err
	}
	var choices []choice
	for _, d := range own {
		choices = append(choices, choice{p.own, d, Own})
	}
	for _, l := range p.lenders {
		if slices.ContainsFunc(choices, func(c choice) bool { return !c.definition.Form.Adjusts() }) {
			break
		}
		d, err := p.lent(p.own, l, term, s)
		if err != nil {
			return nil, err
		}
		if d != nil {
			choices = append(choices, choice{l.book, d, l.basis})
		}
	}
	return choices, nil
}

// governing returns the definition that governs a term at an offset in a sentence, or nil.
func (p *place) governing(term string, s *clause.Sentence, offset int) (*Definition, error) {
	choices, err := p.holding(term, s, offset)
	if err != nil {
		return nil, err
	}
	if end, cites := define.Cites(s.Text[:offset]); cites {
		if choices, err = p.cited(term, s, end, choices); err != nil {
			return nil, err
		}
	}
	if len(choices) == 0 {
		return nil, nil
	}
	if known := p.described[choices[0]]; known != nil {
		return known, nil
	}
	d, err := p.follow(choices[0])
	if base := slices.IndexFunc(choices, func(c choice) bool { return !c.definition.Form.Adjusts() }); base > 0 && err == nil {
		d.Adjusts, err = p.follow(choices[base])
	}
	p.described[choices[0]] = d
	return d, err
}

// cited returns the choices for 第二条に規定する子会社, whose citation ends at an offset. Those that hold where
// the words stand count only if they are of the cited law.
func (p *place) cited(term string, s *clause.Sentence, end int, holding []choice) ([]choice, error) {
	references, err := p.references(p.own, s)
	if err != nil {
		return nil, err
	}
	last := s.LastBefore(references, end)
	if last == nil {
		return holding, nil
	}
	c, err := p.pointedTo(last, term)
	if c.definition == nil || err != nil {
		return slices.DeleteFunc(holding, func(c choice) bool { return !last.Certain() || c.in.Self.ID != last.Law.ID }), err
	}
	if at := slices.IndexFunc(holding, func(h choice) bool { return h.definition == c.definition }); at >= 0 {
		return holding[at:], nil
	}
	return []choice{c}, nil
}

// pointedTo returns the definition of a term that a reference leads to. Without one, the choice is zero.
func (r *reader) pointedTo(cited *ref.Reference, term string) (choice, error) {
	if !cited.Certain() || !cited.Numbered() {
		return choice{}, nil
	}
	other, err := r.open(cited.Law.ID, cited.Law.Title)
	if other == nil || !other.Defines(term) {
		return choice{}, err
	}
	d, err := other.meantBy(cited.Address, term, func(*define.Definition) bool { return true })
	return choice{other, d, Cited}, err
}

// longestChain bounds how many definitions that only point to another are followed.
const longestChain = 3

// follow describes a choice or, if it only points to another definition, that one.
func (r *reader) follow(c choice) (*Definition, error) {
	first := c.in.describe(c.definition, c.basis)
	last := first
	for range longestChain {
		next, err := r.borrowed(last)
		if err != nil {
			return nil, err
		}
		if next.definition == nil || next.definition == first.source {
			break
		}
		last = next.in.describe(next.definition, Cited)
		last.Via = first
	}
	return last, nil
}

func (r *reader) borrowed(d *Definition) (choice, error) {
	span, borrowed := d.source.Borrowed()
	if !borrowed {
		return choice{}, nil
	}
	s := d.source.Sentence
	references, err := r.references(d.in, s)
	if err != nil {
		return choice{}, err
	}
	var governing choice // a definition that holds in a cited provision, if none stands in one
	for _, cited := range s.Outermost(references, span) {
		c, err := r.pointedTo(cited, d.Term)
		if err != nil {
			return choice{}, err
		}
		if c.definition == nil || c.definition == d.source {
			continue
		}
		if point, _ := c.in.Point(cited.Address); point.Extent().Covers(c.definition.Point()) {
			return c, nil
		}
		governing = c
	}
	return governing, nil
}
