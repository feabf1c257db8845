package cites

import (
	"context"
	"errors"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Link is a reference whose target is certain and is not known to be missing.
type Link struct {
	*ref.Reference
	// To is where it leads in the cited law: the first article of a division, or zero for the whole law.
	To law.Address
	// AtHand says that the cited law's text of that day needs no request.
	AtHand bool
}

// Linker follows the references of many provisions of one text, opening each cited law once. It makes no
// request, so without a mirror it knows no other law. It is good until its session ends.
type Linker struct {
	session  *source.Session
	text     *source.Text
	laws     map[string]*Law
	resolver *ref.Resolver
}

// NewLinker returns a linker for a text.
func NewLinker(s *source.Session, text *source.Text) *Linker {
	own := &Law{Listed: text.Identity.Listed, At: text.At, doc: text.Document}
	return &Linker{session: s, text: text, laws: map[string]*Law{text.Identity.ID: own}}
}

// Links returns the links of the ith provision in text order, and its delegations. Both are good until the
// next call. Provisions are cheapest in document order.
func (l *Linker) Links(ctx context.Context, i int) ([]Link, []ref.Delegation, error) {
	analysis, err := l.analyse(ctx, i)
	if err != nil {
		return nil, nil, err
	}
	var links []Link
	for j := range analysis.References {
		r := Reference{Reference: &analysis.References[j]}
		if !r.Certain() || r.Law.ID == "" {
			continue
		}
		if err := r.follow(l.session, l.laws, l.text.Day()); err != nil {
			return nil, nil, err
		}
		to, ok, err := r.destination()
		if err != nil {
			return nil, nil, err
		}
		if ok {
			links = append(links, Link{r.Reference, to, r.Cited.doc != nil})
		}
	}
	return links, analysis.Delegations, nil
}

// analyse keeps one resolver for a text whose short names the mirror does not remember, since each new
// resolver reads the law from its start.
func (l *Linker) analyse(ctx context.Context, i int) (*ref.Analysis, error) {
	s, text := l.session, l.text
	if s.Mirror != nil && text.InStore() {
		return s.References(ctx, text, i, 0)
	}
	if l.resolver == nil {
		catalog := ref.NewLaws([]ref.Law{*text.Self()})
		if s.Mirror != nil {
			var err error
			if catalog, err = s.Mirror.Catalog(); err != nil {
				return nil, err
			}
		}
		l.resolver = ref.NewResolver(text.Document, text.Self(), catalog)
	}
	return l.resolver.Provision(i)
}

// destination returns the address that a followed reference leads to, if it leads anywhere.
func (r *Reference) destination() (to law.Address, ok bool, err error) {
	switch {
	case r.Division != "":
		return law.Address{Place: r.Place}, r.Existence == Exists, nil
	case r.Title == "" && !r.Numbered():
		return law.Address{}, r.Suppl == 0 && r.Cited.ID != "", nil
	case r.Cited.doc == nil:
		return r.Address, true, nil
	}
	all, err := r.Cited.doc.Locate(r.Address)
	if missing, isMissing := errors.AsType[*law.MissingError](err); isMissing {
		return missing.Reached.Address, missing.Miss == law.SeveralParagraphs, nil
	}
	if err != nil {
		return to, false, err
	}
	return all.Best().Address, true, nil
}
