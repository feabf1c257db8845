package source

import (
	"cmp"
	"context"
	"errors"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/define"
)

// termIndexes holds the indexes of recent texts under their content, so one can never be out of date.
var termIndexes, _ = lru.New[law.Hash, *define.Index](128) // only a size under 1 fails

// TermIndex returns which provisions of a text define each term: from the mirror's table if that has the
// text, or else from the text itself.
func (s *Session) TermIndex(text *Text) (*define.Index, error) {
	digest := text.Digest()
	if index, ok := termIndexes.Get(digest); ok {
		return index, nil
	}
	headsOf := func(i int) ([]define.Head, error) { return define.Heads(text.Document, i) }
	if text.InStore() && s.Mirror.Record.TermsAreCurrent() {
		stored, err := s.Mirror.store.Terms(text.Identity.ID)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(stored.Revisions, func(a mirror.Analysed) bool { return a.ID == text.Revision.ID }) {
			headsOf = func(i int) ([]define.Head, error) { return stored.BySum[text.Provisions[i].Sum], nil }
		}
	}
	index, err := define.NewIndex(len(text.Provisions), headsOf)
	if err == nil {
		termIndexes.Add(digest, index)
	}
	return index, err
}

// Definer is a provision in force that may define a term, with all the terms that it defines.
type Definer struct {
	Revision *mirror.Revision
	law.Place
	Index int
	Heads []define.Head
}

// Definers visits the provisions in force on a day that may have a term whose define.Key contains a key.
// It needs a mirror. Without the table of terms it reads every law, which takes some seconds.
func (s *Session) Definers(ctx context.Context, key string, at law.Day, visit func(Definer)) error {
	if s.Mirror.Record.TermsAreCurrent() {
		return s.Mirror.store.TermsWith(key, func(id string, stored *mirror.Terms) error {
			l, err := s.Mirror.store.Law(id)
			if err != nil {
				return err
			}
			return s.visitDefiners(ctx, l, at, visit, func(doc *law.Document, i int) ([]define.Head, error) {
				return stored.BySum[doc.Provisions[i].Sum], nil
			})
		})
	}
	laws, err := s.Mirror.Laws()
	for i := 0; i < len(laws) && err == nil; i++ {
		err = s.visitDefiners(ctx, laws[i], at, visit, define.Heads)
	}
	return err
}

func (s *Session) visitDefiners(ctx context.Context, l *mirror.Law, at law.Day, visit func(Definer), headsOf func(*law.Document, int) ([]define.Head, error)) error {
	selection := s.Mirror.Record.Select(l, s.When(at))
	if !selection.Searchable {
		return nil
	}
	doc, err := s.Mirror.store.Document(selection.Revision.ID)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	for i, p := range doc.Provisions {
		heads, err := headsOf(doc, i)
		if err != nil {
			return err
		}
		if len(heads) > 0 {
			visit(Definer{selection.Revision, p.Place, i, heads})
		}
	}
	return nil
}

// NotHad reports whether an error says only that a law is unknown, or that its text cannot be had. A call
// about another law can then go on without it.
func NotHad(err error) bool {
	_, notLoaded := errors.AsType[*LoadError](err)
	_, notKnown := errors.AsType[*NameError](err)
	return (notLoaded || notKnown) && !mirror.IsDamage(err)
}
