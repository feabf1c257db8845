package postings

import (
	blevedoc "github.com/blevesearch/bleve/v2/document"
	bleveapi "github.com/blevesearch/bleve_index_api"
)

// pairsField is the one field of a document. A term's frequency is the number of provisions that have
// it, and its numbers are the array positions of its only location, which bleve stores as varints.
const pairsField = "pairs"

// document is a group in the form that bleve's segment builder takes. bleve's own document keeps several
// heap objects for each term until its batch is written, which would take ten times the memory.
type document struct{ field }

func (d *document) ID() string { return d.id }

func (d *document) VisitFields(visit bleveapi.FieldVisitor) {
	id := blevedoc.NewTextFieldCustom("_id", nil, []byte(d.id), bleveapi.IndexField|bleveapi.StoreField, nil)
	id.Analyze()
	visit(id)
	visit(&d.field)
}

func (d *document) Size() int                                     { return d.Characters }
func (d *document) VisitComposite(bleveapi.CompositeFieldVisitor) {}
func (d *document) HasComposite() bool                            { return false }
func (d *document) AddIDField()                                   {}
func (d *document) StoredFieldsBytes() uint64                     { return 0 }
func (d *document) Indexed() bool                                 { return true }

// field is a group's terms, which it turns into bleve's types each time that it is asked.
type field struct {
	*Group
	scratch *scratch
}

// scratch is the memory in which the fields of one batch do that. The builder is done with one
// document's before it asks for the next one's.
type scratch struct {
	frequencies bleveapi.TokenFrequencies
	tokens      []token
}

type token struct {
	frequency bleveapi.TokenFreq
	location  bleveapi.TokenLocation
	locations [1]*bleveapi.TokenLocation
}

func (f *field) AnalyzedTokenFrequencies() bleveapi.TokenFrequencies {
	s := f.scratch
	if len(s.tokens) < len(f.terms) {
		s.tokens, s.frequencies = make([]token, len(f.terms)), make(bleveapi.TokenFrequencies, len(f.terms))
	}
	clear(s.frequencies)
	for i, term := range f.terms {
		t := &s.tokens[i]
		t.location.ArrayPositions, t.locations[0] = term.numbers, &t.location
		t.frequency.Locations = t.locations[:]
		t.frequency.SetFrequency(term.provisions)
		s.frequencies[term.text] = &t.frequency
	}
	return s.frequencies
}

func (f *field) Options() bleveapi.FieldIndexingOptions {
	return bleveapi.IndexField | bleveapi.IncludeTermVectors
}

func (f *field) Name() string              { return pairsField }
func (f *field) Value() []byte             { return nil }
func (f *field) ArrayPositions() []uint64  { return nil }
func (f *field) EncodedFieldType() byte    { return (*blevedoc.TextField)(nil).EncodedFieldType() }
func (f *field) Analyze()                  {}
func (f *field) AnalyzedLength() int       { return 1 } // lengths are under membersTerm
func (f *field) NumPlainTextBytes() uint64 { return 0 }
