package index

import (
	"encoding/binary"
	"math/bits"
	"strconv"

	blevedoc "github.com/blevesearch/bleve/v2/document"
	bleveapi "github.com/blevesearch/bleve_index_api"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// The fields of a document.
const (
	textField    = "text"    // caption and body
	captionField = "caption" // the caption again, for ranking
	// In this field each member has one term, its position in the group, whose frequency holds its
	// provision id and its length. So bleve's document numbers map to provisions through any merge.
	memberField = "member"
)

func memberTerm(member int) string { return string(rune('a' + member)) }

// member is a provision that waits for its group to fill.
type member struct {
	id            mirror.ProvisionID
	text, caption string
}

// document is a group of provisions, already analysed, in the form that bleve's segment builder
// takes. bleve's own document keeps a map of heap objects for each field until its batch is written,
// which would limit a batch to a tenth of the size and so leave ten times the segments.
type document struct {
	id                     string
	text, caption, members field
}

func newDocument(group []member) *document {
	texts, captions := make([]string, len(group)), make([]string, len(group))
	for i, m := range group {
		texts[i], captions[i] = m.text, m.caption
	}
	a := analyzers.Get().(*analyzer) //nolint:errcheck // the pool holds nothing else
	defer analyzers.Put(a)
	d := &document{
		id:   strconv.Itoa(int(group[0].id)),
		text: field{name: textField}, caption: field{name: captionField}, members: field{name: memberField},
	}
	var lengths []int
	d.text.terms, lengths = a.analyze(texts)
	d.caption.terms, _ = a.analyze(captions)
	var packed []byte
	for i, m := range group {
		packed = binary.LittleEndian.AppendUint64(packed, indexed{m.id, uint32(lengths[i] + 1)}.pack())
		packed = append(append(packed, 1), memberTerm(i)...)
	}
	d.members.terms = terms{string(packed), len(group)}
	return d
}

func (d *document) ID() string { return d.id }

func (d *document) VisitFields(visit bleveapi.FieldVisitor) {
	id := blevedoc.NewTextFieldCustom("_id", nil, []byte(d.id), bleveapi.IndexField|bleveapi.StoreField, nil)
	id.Analyze()
	visit(id)
	visit(&d.text)
	visit(&d.caption)
	visit(&d.members)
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

// scratch is what one field of one batch unpacks into. The builder is done with it before it asks for
// the next document's. There is a map for each size, since clearing or walking one costs as much as
// the most that it ever held.
type scratch struct {
	maps        [33]bleveapi.TokenFrequencies
	frequencies []bleveapi.TokenFreq
}

func (f *field) AnalyzedTokenFrequencies() bleveapi.TokenFrequencies {
	class := bits.Len(uint(f.count))
	if f.scratch.maps[class] == nil {
		f.scratch.maps[class] = make(bleveapi.TokenFrequencies, 1<<class)
	}
	if len(f.scratch.frequencies) < f.count {
		f.scratch.frequencies = make([]bleveapi.TokenFreq, 1<<class)
	}
	unpacked := f.scratch.maps[class]
	clear(unpacked)
	for i, rest := 0, f.packed; rest != ""; i++ {
		end := entryHead + int(rest[entryHead-1])
		frequency := &f.scratch.frequencies[i]
		frequency.SetFrequency(int(binary.LittleEndian.Uint64([]byte(rest[:8]))))
		unpacked[rest[entryHead:end]], rest = frequency, rest[end:]
	}
	return unpacked
}

// A frequency is an int, so the index needs a 64-bit platform.
const _ int = 1 << (levelBits*groupSize + 1)

func (f *field) Name() string                           { return f.name }
func (f *field) Value() []byte                          { return nil }
func (f *field) ArrayPositions() []uint64               { return nil }
func (f *field) EncodedFieldType() byte                 { return (*blevedoc.TextField)(nil).EncodedFieldType() }
func (f *field) Analyze()                               {}
func (f *field) Options() bleveapi.FieldIndexingOptions { return bleveapi.IndexField }
func (f *field) AnalyzedLength() int                    { return 1 } // lengths are in memberField
func (f *field) NumPlainTextBytes() uint64              { return 0 }
