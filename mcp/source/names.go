package source

import (
	"context"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mirror"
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

func abbreviationsOf(l *mirror.Law) (names []string) {
	for i := range l.Revisions {
		names = append(names, l.Revisions[i].Abbreviations()...)
	}
	return names
}

func (g *Generation) listAbbreviations() (*ref.Laws, error) {
	laws, err := g.Laws()
	var names []string
	for _, l := range laws {
		names = append(names, abbreviationsOf(l)...)
	}
	return nameCatalog(names), err
}

// Names returns every name that is known without asking e-Gov.
func (s *Session) Names() (prose.Names, error) {
	registers, err := s.heldRegisters()
	if err != nil {
		return nil, err
	}
	return s.namesWith(registers)
}

// AllNames is Names that gets e-Gov's list of all titles where the mirror has none as good. With no
// mirror, failing to is a *LoadError.
func (s *Session) AllNames(ctx context.Context, at law.Day) (prose.Names, error) {
	registers, err := s.allRegisters(ctx, at)
	if err != nil {
		return nil, &LoadError{At: at, Err: err}
	}
	return s.namesWith(registers)
}

func (s *Session) namesWith(registers []*register) (prose.Names, error) {
	names := prose.Names{dictionaryNames()}
	for _, r := range registers {
		names = append(names, r.catalog())
	}
	if s.Mirror == nil {
		return names, nil
	}
	titles, err := s.Mirror.Catalog()
	if err != nil {
		return nil, err
	}
	short, err := s.Mirror.abbreviations()
	return append(names, titles, short), err
}
