// Package postings says which provisions have a word. It keeps, in a bleve index, the positions of
// every pair of characters in every provision, and so finds any phrase exactly without reading a text.
//
// It is the only package that imports bleve. It builds bleve's documents and reads bleve's segments
// directly, because bleve's analysers and searchers cost about ten times as much. internals_test.go
// has a test for each assumption that bleve does not document.
package postings

import (
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"
	segmentapi "github.com/blevesearch/scorch_segment_api/v2"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// The keys of what an index records about itself.
const (
	provisionsKey = "provisions"
	versionKey    = "version"
)

// version names the terms that this package writes. An index that records none is of version 1.
const version = "2"

// Index is an index that is open for reading. It is safe for concurrent use.
type Index struct {
	bleve      bleve.Index
	snapshot   *scorch.IndexSnapshot
	segments   []segment
	legacy     bool     // it is of version 1
	pairCounts sync.Map // a pair → the provisions that have it
}

// segment is one of bleve's files. Its groups are laid end to end, so that one number says where a
// character stands in it.
type segment struct {
	segmentapi.Segment
	members     []member
	groupStarts []uint32 // by document number, with the end of the last group after them
	// memberNear has, for each run of 1<<nearBits positions, the member in which the run begins.
	memberNear []uint32
}

const nearBits = 8

// member is a provision in a segment.
type member struct {
	id      mirror.ProvisionID
	end     uint32 // the position after its last
	length  uint32 // its characters, plus 1
	caption uint32 // how many of the first of them are its caption
}

// Open opens the index at path.
func Open(path string) (*Index, error) {
	ix := &Index{}
	if err := ix.open(path); err != nil {
		return nil, errors.Join(err, ix.Close())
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
	recorded, err := reader.GetInternal([]byte(versionKey))
	if err != nil {
		return err
	}
	ix.legacy = recorded == nil
	if !ix.legacy && string(recorded) != version {
		return fmt.Errorf("索引の版 %q を読めません", recorded)
	}
	provisions, err := ix.readSegments()
	if err != nil {
		return err
	}
	// bleve falls back to an older snapshot when it cannot load a segment, and says nothing.
	written, err := reader.GetInternal([]byte(provisionsKey))
	if err == nil && string(written) != strconv.Itoa(provisions) {
		err = fmt.Errorf("条文 %s 件のうち %d 件しか読めません", written, provisions)
	}
	return err
}

func engineOf(index bleve.Index) (*scorch.Scorch, error) {
	advanced, err := index.Advanced()
	engine, ok := advanced.(*scorch.Scorch)
	if err != nil || !ok {
		return nil, errors.Join(errors.New("索引の種類が違います"), err)
	}
	return engine, nil
}

// readSegments lists the members of every segment, and returns how many there are.
func (ix *Index) readSegments() (provisions int, err error) {
	read := (*segment).readMembers
	if ix.legacy {
		read = (*segment).readLegacyMembers
	}
	for _, part := range ix.snapshot.Segments() {
		s := segment{Segment: part.Segment()}
		if err := read(&s); err != nil {
			return 0, err
		}
		ix.segments = append(ix.segments, s)
	}
	for range ix.Provisions {
		provisions++
	}
	return provisions, nil
}

func (s *segment) readMembers() error {
	var c cursor
	if err := c.turnTo(s, pairsField); err != nil {
		return err
	}
	// These are the usual sizes of a group. Growing the lists from nothing would slow a process's first search.
	s.members, s.memberNear = make([]member, 0, 1200*s.Count()), make([]uint32, 0, 1700*s.Count())
	var end uint32
	err := c.each(membersTerm, true, func(p segmentapi.Posting) {
		s.groupStarts = append(s.groupStarts, end)
		for listed := numbersOf(p); len(listed) > 0; listed = listed[numbersPerMember:] {
			end += uint32(listed[1])
			for uint32(len(s.memberNear))<<nearBits < end {
				s.memberNear = append(s.memberNear, uint32(len(s.members)))
			}
			s.members = append(s.members, member{mirror.ProvisionID(listed[0]), end, uint32(listed[1]), uint32(listed[2])})
		}
	})
	s.groupStarts = append(s.groupStarts, end)
	return err
}

// memberAt returns the index of the member that has a position.
func (s *segment) memberAt(position uint32) uint32 {
	i := s.memberNear[position>>nearBits]
	for s.members[i].end <= position {
		i++
	}
	return i
}

// Provisions yields the id and the length of every provision in the index.
func (ix *Index) Provisions(yield func(id mirror.ProvisionID, length uint32) bool) {
	for i := range ix.segments {
		for _, m := range ix.segments[i].members {
			if m.length > 0 && !yield(m.id, m.length) {
				return
			}
		}
	}
}

// Part is a segment to be searched. Several can be read at the same time.
type Part struct {
	Segment int
	// Near lists its wanted provisions if they are few, for Reader.Matches. Otherwise it is nil.
	Near []Match
}

// fewWanted is the most provisions that a Part lists.
const fewWanted = 1000

// PartsWith returns the segments that hold a wanted provision.
func (ix *Index) PartsWith(wanted func(mirror.ProvisionID) bool) (parts []Part) {
	for i := range ix.segments {
		var near []Match
		for n, m := range ix.segments[i].members {
			if m.length > 0 && wanted(m.id) {
				near = append(near, Match{Member: uint32(n)})
			}
			if len(near) > fewWanted {
				break
			}
		}
		if len(near) > fewWanted {
			parts = append(parts, Part{Segment: i})
		} else if near != nil {
			parts = append(parts, Part{i, near})
		}
	}
	return parts
}

// Legacy reports whether the index is of version 1, which has no positions. Its matches for a word
// of more than two characters are only candidates: provisions that have all of the word's pairs.
func (ix *Index) Legacy() bool { return ix.legacy }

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
