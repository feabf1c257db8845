package index

import (
	"math/bits"
	"strconv"

	blevedoc "github.com/blevesearch/bleve/v2/document"
	bleveapi "github.com/blevesearch/bleve_index_api"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// document is a provision, already analysed, in the form that bleve's segment builder takes.
// bleve's own document keeps a map of heap objects for each field until its batch is written, which
// would limit a batch to a tenth of the size and so leave ten times the segments.
type document struct {
	id     mirror.ProvisionID
	length int
	text   field
	title  field
}

func newDocument(p mirror.NewProvision) *document {
	a := analyzers.Get().(*analyzer) //nolint:errcheck // the pool holds nothing else
	defer analyzers.Put(a)
	d := &document{id: p.ID, text: field{name: textField}, title: field{name: captionField}}
	d.text.terms, d.length = a.bigrams(SearchText(p.Node))
	d.title.terms, _ = a.bigrams(law.Caption(p.Node))
	return d
}

func (d *document) ID() string { return strconv.FormatUint(uint64(d.id), 36) }

func (d *document) VisitFields(visit bleveapi.FieldVisitor) {
	id := d.ID()
	visit(&singleTerm{field: field{name: "_id"}, term: id, frequency: 1, length: 1, value: []byte(id)})
	visit(&singleTerm{field: field{name: provisionField}, term: provisionTerm, frequency: int(d.id) + 1, length: d.length + 1})
	visit(&d.text)
	visit(&d.title)
}

func (d *document) Size() int                                     { return len(d.text.packed) }
func (d *document) VisitComposite(bleveapi.CompositeFieldVisitor) {}
func (d *document) HasComposite() bool                            { return false }
func (d *document) NumPlainTextBytes() uint64                     { return 0 }
func (d *document) AddIDField()                                   {}
func (d *document) StoredFieldsBytes() uint64                     { return 0 }
func (d *document) Indexed() bool                                 { return true }

// field is a packed list of terms, which it unpacks each time that it is asked.
type field struct {
	name string
	terms
	scratch *scratch
}

// scratch holds the maps that one field of one batch unpacks into. The builder is done with each
// before it asks for the next. There is one for each size, since clearing or walking a map costs as
// much as the most that it ever held.
type scratch [32]bleveapi.TokenFrequencies

// frequencies are shared by all terms. A count of 1, by far the commonest, is written as 0, for
// which bleve omits the field length and so saves a byte.
var frequencies = func() (table [maxCount + 1]bleveapi.TokenFreq) {
	for count := 2; count <= maxCount; count++ {
		table[count].SetFrequency(count)
	}
	return table
}()

func (f *field) AnalyzedTokenFrequencies() bleveapi.TokenFrequencies {
	class := &f.scratch[bits.Len(uint(f.count))]
	if *class == nil {
		*class = make(bleveapi.TokenFrequencies, 1<<bits.Len(uint(f.count)))
	}
	unpacked := *class
	clear(unpacked)
	for rest := f.packed; rest != ""; {
		end := 2 + int(rest[0])
		unpacked[rest[2:end]] = &frequencies[rest[1]]
		rest = rest[end:]
	}
	return unpacked
}

func (f *field) Name() string                           { return f.name }
func (f *field) Value() []byte                          { return nil }
func (f *field) ArrayPositions() []uint64               { return nil }
func (f *field) EncodedFieldType() byte                 { return (*blevedoc.TextField)(nil).EncodedFieldType() }
func (f *field) Analyze()                               {}
func (f *field) Options() bleveapi.FieldIndexingOptions { return bleveapi.IndexField }
func (f *field) AnalyzedLength() int                    { return 1 } // lengths are in provisionField
func (f *field) NumPlainTextBytes() uint64              { return 0 }

// singleTerm is a field with one term. It is stored if it has a value.
type singleTerm struct {
	field
	term              string
	frequency, length int
	value             []byte
}

func (f *singleTerm) AnalyzedTokenFrequencies() bleveapi.TokenFrequencies {
	frequency := &bleveapi.TokenFreq{}
	frequency.SetFrequency(f.frequency)
	return bleveapi.TokenFrequencies{f.term: frequency}
}

func (f *singleTerm) Options() bleveapi.FieldIndexingOptions {
	if f.value != nil {
		return bleveapi.IndexField | bleveapi.StoreField
	}
	return bleveapi.IndexField
}

func (f *singleTerm) Value() []byte       { return f.value }
func (f *singleTerm) AnalyzedLength() int { return f.length }
