package terms

import (
	"context"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/define"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Span is one use of a term: bytes of Sentence.Text(). Sentence is a node of the text that was asked about.
type Span struct {
	Sentence   *law.Node
	Start, End int
}

// Use is a definition with the places where it governs its term.
type Use struct {
	*Definition
	Spans []Span
}

// Usage is the defined terms that a provision uses.
type Usage struct {
	// Uses are in order of first use. A term comes twice where two definitions govern it in turn.
	Uses []Use
	// Unread are the titles of laws that may define its terms, but whose text could not be had.
	Unread []string
}

// Used returns the defined terms that an article, paragraph or item uses. Where terms overlap, the longest
// one wins.
func Used(ctx context.Context, s *source.Session, text *source.Text, at law.Found) (Usage, error) {
	p, err := newReader(ctx, s, text.Day()).place(text, at)
	if err != nil {
		return Usage{}, err
	}
	uses, err := p.uses(func(string) bool { return true })
	if err != nil {
		return Usage{}, err
	}
	definitions := make([]*Definition, len(uses))
	for i := range uses {
		definitions[i] = uses[i].Definition
	}
	return Usage{uses, p.unread}, p.fillDelegates(definitions)
}

// uses finds the uses of the terms that are wanted.
func (p *place) uses(wanted func(term string) bool) ([]Use, error) {
	catalog, err := p.catalog()
	if err != nil {
		return nil, err
	}
	matchers := []*define.Matcher{&p.own.Matcher}
	for _, l := range p.lenders {
		matchers = append(matchers, &l.Matcher)
	}
	var uses []Use
	for _, s := range p.sentences {
		read := 0
		for _, o := range define.Occurrences(s, catalog, matchers...) {
			if o.Start < read {
				continue
			}
			d, term, err := p.use(s, o)
			if err != nil {
				return nil, err
			}
			read = o.Start + len(term)
			if d != nil && wanted(term) {
				uses = addSpan(uses, d, Span{s.Node, o.Start, read})
			}
		}
		if err := p.ctx.Err(); err != nil {
			return nil, err
		}
	}
	return uses, nil
}

func addSpan(uses []Use, d *Definition, span Span) []Use {
	at := slices.IndexFunc(uses, func(u Use) bool { return u.source == d.source })
	if at < 0 {
		return append(uses, Use{d, []Span{span}})
	}
	uses[at].Spans = append(uses[at].Spans, span)
	return uses
}

// use returns the longest term of an occurrence that has a meaning there, and its definition. That is nil
// where the term is only being defined.
func (p *place) use(s *clause.Sentence, o define.Occurrence) (*Definition, string, error) {
	made, err := p.own.In(s.Clause.Provision)
	if err != nil {
		return nil, "", err
	}
	for _, term := range o.Terms {
		declared := slices.ContainsFunc(made, func(d *define.Definition) bool { return d.Term == term && d.Declares(s, o.Start) })
		if declared || define.ExplainedInPlace(s.Text[o.Start+len(term):]) {
			return nil, term, nil
		}
		d, err := p.governing(term, s, o.Start)
		// 子会社等 is not 子会社, even where nothing defines it.
		if d != nil || err != nil || strings.HasSuffix(term, "等") {
			return d, term, err
		}
	}
	return nil, "", nil
}

// catalog returns the titles inside which no term is looked for.
func (p *place) catalog() (ref.Catalog, error) {
	if p.Mirror != nil {
		return p.Mirror.Catalog()
	}
	var laws []ref.Law
	for _, b := range p.books {
		if b != nil {
			laws = append(laws, *b.Self)
		}
	}
	return ref.NewLaws(laws), nil
}

// Governing returns the definition of a term that governs an article, paragraph or item. There are several
// only where they govern different parts of it.
func Governing(ctx context.Context, s *source.Session, text *source.Text, at law.Found, typed string) (*List, error) {
	p, err := newReader(ctx, s, text.Day()).place(text, at)
	if err != nil {
		return nil, err
	}
	spellings := p.own.Spellings(typed)
	for _, l := range p.lenders {
		spellings = append(spellings, l.Spellings(typed)...)
	}
	uses, err := p.uses(func(term string) bool { return slices.Contains(spellings, term) })
	if len(uses) == 0 && err == nil {
		uses, err = p.unused(spellings)
	}
	if err != nil {
		return nil, err
	}
	var governing []*Definition
	for _, use := range uses {
		governing = append(governing, use.Definition)
	}
	list, err := p.listOf(p.own, typed, governing)
	if err != nil {
		return nil, err
	}
	list.Mark += at.Address.Label()
	if len(governing) == 0 {
		list.Elsewhere, err = p.own.all(typed)
	}
	return list, err
}

// unused returns the definitions that would govern terms which the place does not use: those that hold at
// the end of any of its sentences.
func (p *place) unused(terms []string) ([]Use, error) {
	var uses []Use
	for _, term := range terms {
		for _, s := range p.sentences {
			d, err := p.governing(term, s, len(s.Text))
			if err != nil {
				return nil, err
			}
			if d != nil {
				uses = addSpan(uses, d, Span{})
			}
		}
	}
	return uses, nil
}
