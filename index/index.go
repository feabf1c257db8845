package index

import (
	"errors"
	"fmt"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"
	segmentapi "github.com/blevesearch/scorch_segment_api/v2"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// ErrDamaged marks an index that cannot be used. It can be rebuilt from the store.
var ErrDamaged = errors.New("検索索引が壊れています")

// Index is a published generation's index, open for reading. It is safe for concurrent use.
//
// Queries read bleve's postings directly. Its searchers score every hit through interfaces and name
// it by its stored id, which costs ten times what intersecting the bitmaps does.
type Index struct {
	bleve    bleve.Index
	snapshot *scorch.IndexSnapshot
	segments []segment

	provisions int
	meanLength float32
}

type segment struct {
	segmentapi.Segment
	groups [][groupSize]indexed // by document number
}

// indexed is a provision in the index. Its length is never 0, but for a member that a group lacks.
type indexed struct {
	id     mirror.ProvisionID
	length uint32
}

const lengthBits = 28 // more than law.MaxXMLBytes needs

func (p indexed) pack() uint64 { return uint64(p.id)<<lengthBits | uint64(p.length) }

func unpack(packed uint64) indexed {
	return indexed{mirror.ProvisionID(packed >> lengthBits), uint32(packed & (1<<lengthBits - 1))}
}

// Open opens the index at path. Any failure is ErrDamaged.
func Open(path string) (*Index, error) {
	ix := &Index{}
	if err := ix.open(path); err != nil {
		return nil, errors.Join(fmt.Errorf("%w: %w", ErrDamaged, err), ix.Close())
	}
	return ix, nil
}

func (ix *Index) open(path string) (err error) {
	defer mirror.Guard(&err)()
	opened, err := bleve.OpenUsing(path, map[string]any{"read_only": true, "bolt_timeout": "1s"})
	if err != nil {
		return err
	}
	ix.bleve = opened
	engine, err := engineOf(opened)
	if err != nil {
		return err
	}
	reader, err := engine.Reader()
	if err != nil {
		return err
	}
	ix.snapshot, _ = reader.(*scorch.IndexSnapshot)
	for _, part := range ix.snapshot.Segments() {
		ix.segments = append(ix.segments, segment{Segment: part.Segment()})
	}
	if err := inParallel(maxWorkers, len(ix.segments), func(_, i int) error { return ix.segments[i].readMembers() }); err != nil {
		return err
	}
	var total uint64
	for p := range ix.members {
		total += uint64(p.length)
		ix.provisions++
	}
	ix.meanLength = float32(total) / float32(max(ix.provisions, 1))
	// bleve falls back to an older snapshot when it cannot load a segment, and says nothing.
	written, err := opened.GetInternal([]byte("provisions"))
	if err == nil && string(written) != fmt.Sprint(ix.provisions) {
		err = fmt.Errorf("条文 %s 件のうち %d 件しか読めません", written, ix.provisions)
	}
	return err
}

func (s *segment) readMembers() error {
	s.groups = make([][groupSize]indexed, s.Count())
	var members lookup
	err := members.turnTo(s, memberField)
	for member := 0; member < groupSize && err == nil; member++ {
		err = members.eachPosting(memberTerm(member), func(group uint32, frequency uint64) { s.groups[group][member] = unpack(frequency) })
	}
	return err
}

// members yields every provision in the index.
func (ix *Index) members(yield func(indexed) bool) {
	for _, s := range ix.segments {
		for i := range s.groups {
			for _, p := range &s.groups[i] {
				if p.length > 0 && !yield(p) {
					return
				}
			}
		}
	}
}

// expect checks that the index holds each of that many provisions once.
func (ix *Index) expect(provisions int) error {
	ids := roaring.New()
	for p := range ix.members {
		ids.Add(uint32(p.id))
	}
	if ix.provisions != provisions || provisions > 0 && ids.Rank(uint32(provisions-1)) != uint64(provisions) {
		return fmt.Errorf("%w: 条文は %d 件ですが、索引には %d 件あります", ErrDamaged, provisions, ix.provisions)
	}
	return nil
}

// Close releases the index's files.
func (ix *Index) Close() error {
	var errs []error
	if ix.snapshot != nil {
		errs = append(errs, ix.snapshot.Close())
	}
	if ix.bleve != nil {
		errs = append(errs, ix.bleve.Close())
	}
	return errors.Join(errs...)
}
