package readas_test

import (
	"slices"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/readas"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// shelf is a readas.Library in memory.
type shelf struct {
	t       *testing.T
	laws    []ref.Law
	catalog *ref.Laws
	xml     func(id string) string
	docs    map[string]*law.Document
	read    map[string]map[int][]readas.Application
	orders  map[string][]readas.Application // by the law that they supplement
	// rewording is the main provisions that replace words.
	rewording []provisionAt
}

type provisionAt struct {
	law   *ref.Law
	index int
	place law.Place
}

func newShelf(t *testing.T, laws []ref.Law, xml func(id string) string) *shelf {
	return &shelf{
		t: t, laws: laws, catalog: ref.NewLaws(laws), xml: xml,
		docs: map[string]*law.Document{}, read: map[string]map[int][]readas.Application{}, orders: map[string][]readas.Application{},
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *shelf) document(id string) *law.Document {
	if s.docs[id] == nil {
		s.docs[id] = s.parse(s.xml(id))
	}
	return s.docs[id]
}

func (s *shelf) parse(xml string) *law.Document {
	file, err := law.Split(xml)
	must(s.t, err)
	return file.Document
}

// readAll reads every law that replaces words.
func (s *shelf) readAll() {
	for i := range s.laws {
		l := &s.laws[i]
		if xml := s.xml(l.ID); phrase.Has(xml, "」とあ", "トアルハ", "字句", "読み替") {
			s.readLaw(l, s.parse(xml))
		}
	}
}

func (s *shelf) readLaw(l *ref.Law, doc *law.Document) {
	s.read[l.ID] = map[int][]readas.Application{}
	resolver := ref.NewResolver(doc, l, s.catalog)
	for i, p := range doc.Provisions {
		if p.Suppl > 0 && doc.Suppls[p.Suppl-1].AmendLawNum != "" {
			break
		}
		analysis, err := resolver.Provision(i)
		must(s.t, err)
		all := readas.Read(doc.Outline, l, i, analysis)
		s.read[l.ID][i] = all
		if p.Suppl == 0 && slices.ContainsFunc(all, func(a readas.Application) bool { return len(a.Replacements) > 0 }) {
			s.rewording = append(s.rewording, provisionAt{l, i, p.Place})
		}
		for _, a := range all {
			if len(a.Supplements) > 0 && (a.General || a.Supplements[0].Law.ID != l.ID) {
				s.orders[a.Supplements[0].Law.ID] = append(s.orders[a.Supplements[0].Law.ID], a)
			}
		}
	}
}

func (s *shelf) Document(l *ref.Law) (*law.Document, error) {
	if s.docs[l.ID] == nil && !slices.ContainsFunc(s.laws, func(held ref.Law) bool { return held.ID == l.ID }) {
		return nil, nil
	}
	return s.document(l.ID), nil
}

func (s *shelf) Applications(l *ref.Law, i int) ([]readas.Application, error) {
	if s.read[l.ID] == nil {
		s.readLaw(l, s.document(l.ID))
	}
	return s.read[l.ID][i], nil
}

func (s *shelf) Supplements(paragraph readas.Source) ([]readas.Application, error) {
	return s.orders[paragraph.Law.ID], nil
}
