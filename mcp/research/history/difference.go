// Package history reasons about how a law changes: it follows a provision from one revision to another,
// compares two revisions, and lists what takes effect in a period.
package history

import (
	"encoding/binary"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// stored returns the text of a revision that the mirror holds.
func stored(s *source.Session, revision *mirror.Revision) (*law.Document, error) {
	return s.Mirror.Document(revision.ID)
}

// fingerprint is a hash of all that a comparison reads of a text.
func fingerprint(doc *law.Document) uint64 {
	data := make([]byte, 0, 10*len(doc.Provisions))
	for i := range doc.Provisions {
		data = binary.LittleEndian.AppendUint64(data, doc.Provisions[i].Sum)
		data = binary.AppendUvarint(data, uint64(doc.Provisions[i].Suppl))
	}
	for _, suppl := range doc.Suppls {
		data = append(append(data, suppl.AmendLawNum...), 0)
	}
	return xxh3.Hash(data)
}

// differences are kept by the fingerprints of the two texts, so no sync can make one wrong.
var differences = sync.OnceValue(func() *lru.Cache[[2]uint64, *diff.Result] {
	cache, _ := lru.New[[2]uint64, *diff.Result](1024) // fails only for a size below 1
	return cache
})

// difference returns what changed between two texts. The caller must not change it.
func difference(before, after *law.Document) (*diff.Result, error) {
	key := [2]uint64{fingerprint(before), fingerprint(after)}
	if result, ok := differences().Get(key); ok {
		return result, nil
	}
	result, err := diff.Compare(before, after)
	if err == nil {
		differences().Add(key, result)
	}
	return result, err
}
