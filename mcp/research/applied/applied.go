// Package applied gives the provisions that one applies, as they read there (準用 and 読替え). The analysis
// is package readas; this one supplies it with the laws of the day.
package applied

import (
	"context"
	"errors"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/readas"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Reading is what a provision applies, with the texts that it was worked out from.
type Reading struct {
	readas.Reading
	// Laws is the other laws that it names, as of the same day.
	Laws []*source.Text
	// LookedInOrders is false when there is no graph in which to find an order's replacements.
	LookedInOrders bool
}

// IsEmpty reports whether the provision applies nothing and replaces nothing.
func (r *Reading) IsEmpty() bool {
	return len(r.Texts)+len(r.Unchanged)+len(r.Unapplied)+len(r.Unlisted) == 0
}

// Read returns the provisions that one provision or paragraph applies.
func Read(ctx context.Context, s *source.Session, text *source.Text, found law.Found) (*Reading, error) {
	l := &library{
		ctx: ctx, Session: s, own: text, texts: map[string]*source.Text{text.Identity.ID: text},
		read: map[provisionKey][]readas.Application{}, rules: map[string][]readas.Application{},
	}
	reading, err := readas.Apply(l, text.Self(), found.Index, found.Paragraph)
	if err != nil {
		return nil, err
	}
	r := &Reading{Reading: *reading, LookedInOrders: cites.InGraph(s, text, found)}
	for _, id := range reading.Laws() {
		if other := l.texts[id]; other != nil && other != text {
			r.Laws = append(r.Laws, other)
		}
	}
	return r, nil
}

// library is the readas.Library of one call.
type library struct {
	*source.Session
	ctx   context.Context
	own   *source.Text
	texts map[string]*source.Text // by id; nil for a law that could not be had
	read  map[provisionKey][]readas.Application
	rules map[string][]readas.Application // the General ones, by law
}

type provisionKey struct {
	law   string
	index int
}

// Document implements readas.Library. A law that cannot be had for that day is not an error: the rest of
// the answer stands, and says what is missing.
func (l *library) Document(target *ref.Law) (*law.Document, error) {
	text, asked := l.texts[target.ID]
	if !asked && (l.Mirror != nil || len(l.texts) <= source.MaxLookups) {
		var err error
		text, err = l.Open(l.ctx, target.ID, l.own.Day())
		if mirror.IsDamage(err) {
			return nil, err
		}
		l.texts[target.ID] = text
	}
	if text == nil {
		return nil, l.ctx.Err()
	}
	return text.Document, l.ctx.Err()
}

// Applications implements readas.Library.
func (l *library) Applications(target *ref.Law, i int) ([]readas.Application, error) {
	key, text := provisionKey{target.ID, i}, l.texts[target.ID]
	if all, ok := l.read[key]; ok {
		return all, nil
	}
	analysis, err := l.References(l.ctx, text, i, 0)
	if err != nil {
		return nil, err
	}
	l.read[key] = readas.Read(text.Outline, text.Self(), i, analysis)
	return l.read[key], nil
}

// Supplements implements readas.Library. The orders are the provisions of lower rank that cite the paragraph.
func (l *library) Supplements(paragraph readas.Source) ([]readas.Application, error) {
	all, err := l.general(paragraph.Law)
	if err != nil || !cites.InGraph(l.Session, l.own, law.Found{Address: paragraph.Address}) {
		return all, err
	}
	citers, err := l.Mirror.Citers(l.Mirror.Record, l.When(l.own.At), paragraph.Law.ID, paragraph.Num, func(c *mirror.Citation) bool {
		return c.From.Kind <= law.Paragraphs && c.Covers(paragraph.Num, paragraph.Paragraph)
	})
	for _, citer := range citers {
		order := &ref.Law{ID: citer.Law.ID, Num: citer.Revision.Num}
		if order.Rank() <= paragraph.Law.Rank() {
			continue
		}
		found, err := l.applicationsIn(order, func(p law.Place) bool {
			return slices.ContainsFunc(citer.Citations, func(c mirror.Citation) bool { return c.From == p })
		}, "」とあ", "字句", "読替え")
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, err
}

// general returns a law's rules for all its 準用 of another.
func (l *library) general(of *ref.Law) ([]readas.Application, error) {
	if _, known := l.rules[of.ID]; !known {
		all, err := l.applicationsIn(of, law.Place.IsMainArticle, "を準用する場合に")
		if err != nil {
			return nil, err
		}
		l.rules[of.ID] = slices.DeleteFunc(all, func(a readas.Application) bool { return !a.General })
	}
	return slices.Clip(l.rules[of.ID]), nil
}

// applicationsIn returns those of the provisions of a law that are wanted and have one of the cues.
func (l *library) applicationsIn(in *ref.Law, wanted func(law.Place) bool, cues ...string) (all []readas.Application, err error) {
	doc, err := l.Document(in)
	if doc == nil {
		return nil, err
	}
	for i, p := range doc.Provisions {
		if !wanted(p.Place) {
			continue
		}
		xml, xmlErr := doc.XML(i)
		var found []readas.Application
		if phrase.Has(xml, cues...) {
			found, err = l.Applications(in, i)
		}
		if err := errors.Join(err, xmlErr); err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}
