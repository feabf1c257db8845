package source

import (
	"context"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// nameCatalog is a catalog that only says where a name begins. Resolve says which law it means.
func nameCatalog(names []string) *ref.Laws { return ref.NewLaws([]ref.Law{{OtherNames: names}}) }

var dictionaryNames = sync.OnceValue(func() *ref.Laws {
	var names []string
	for _, e := range abbrev.All() {
		if e.InScope() {
			names = append(append(names, e.Abbr, e.Title), e.Aliases...)
		}
	}
	return nameCatalog(names)
})

func (g *Generation) listAbbreviations() (*ref.Laws, error) {
	laws, err := g.Laws()
	var names []string
	for _, l := range laws {
		for i := range l.Revisions {
			names = append(names, l.Revisions[i].Abbreviations()...)
		}
	}
	return nameCatalog(names), err
}

// Names returns every name that is known without asking e-Gov.
func (s *Session) Names() (prose.Names, error) {
	if s.Mirror == nil {
		return prose.Names{dictionaryNames()}, nil
	}
	titles, err := s.Mirror.Catalog()
	if err != nil {
		return nil, err
	}
	short, err := s.Mirror.abbreviations()
	return prose.Names{dictionaryNames(), titles, short}, err
}

// LiveNames returns the names of the laws that e-Gov finds for those parts of titles. Without a
// mirror, that is how to learn where in a sentence a title begins.
func (s *Session) LiveNames(ctx context.Context, parts []string, at law.Day) (ref.Catalog, error) {
	var names []string
	for _, part := range parts {
		list, _, err := s.liveLaws(ctx, egov.Query{Title: part, AsOf: at})
		if err != nil {
			return nil, &LoadError{At: at, Err: err}
		}
		for _, l := range list.Laws {
			listed := listedLive(l, s.Today)
			names = append(append(names, listed.Title), listed.Abbreviations()...)
		}
	}
	return nameCatalog(names), nil
}
