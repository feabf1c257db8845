package postings

import (
	"math/bits"
	"slices"
	"sort"
	"sync"

	segmentapi "github.com/blevesearch/scorch_segment_api/v2"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// Match is a provision that has a word.
type Match struct {
	// Member is its place in the segment. Matches come in this order.
	Member  uint32
	ID      mirror.ProvisionID
	Length  uint32 // its characters, plus 1
	Count   uint16 // how often it has the word, up to maxCount
	Caption Caption
}

const maxCount = 1000

// Caption says how a word stands in a provision's caption.
type Caption uint8

// A word may begin or end a caption inside its brackets: 時効 ends （債権等の消滅時効）.
const (
	InCaption Caption = 1 << iota
	BeginsCaption
	EndsCaption
)

// Reader looks words up. It is not safe for concurrent use.
type Reader struct {
	ix *Index
	cursor
	starts []uint32
}

var spareReaders = sync.Pool{New: func() any { return new(Reader) }}

// Reader returns a reader. Release it when done, so that its memory serves the next.
func (ix *Index) Reader() *Reader {
	r := spareReaders.Get().(*Reader) //nolint:errcheck // the pool holds nothing else
	r.ix = ix
	return r
}

// Release ends the use of a reader.
func (r *Reader) Release() {
	r.ix = nil
	spareReaders.Put(r)
}

// Matches returns the provisions of a segment that have a word, in the memory of into. If near is not
// nil, the caller wants only those that are also in near, and most others are left out.
func (r *Reader) Matches(into []Match, segment int, w Word, near []Match) (_ []Match, err error) {
	defer mirror.Guard(&err)()
	s, into := &r.ix.segments[segment], into[:0]
	if w.AtMost == 0 {
		return into, nil
	}
	if r.ix.legacy {
		return r.legacyMatches(into, s, w)
	}
	if err := r.turnTo(s, pairsField); err != nil {
		return nil, err
	}
	if w.length == 1 {
		return r.character(into, s, w)
	}
	err = r.firstPiece(s, w.pieces[0], near)
	for i := 1; i < len(w.pieces) && len(r.starts) > 0 && err == nil; i++ {
		err = r.nextPiece(s, w.pieces[i])
	}
	var end uint32 // of the last match's member
	for _, start := range r.starts {
		if start >= end {
			i := s.memberAt(start)
			into, end = append(into, Match{Member: i}), s.members[i].end
		}
		s.note(&into[len(into)-1], start, w.length)
	}
	return into, err
}

// note adds to a match the word of that length which begins at a position.
func (s *segment) note(match *Match, start, length uint32) {
	m := &s.members[match.Member]
	match.ID, match.Length, match.Count = m.id, m.length, min(match.Count+1, maxCount)
	offset := start - (m.end - m.length)
	if offset >= m.caption {
		return
	}
	match.Caption |= InCaption
	if offset == 1 {
		match.Caption |= BeginsCaption
	}
	if offset+length == m.caption-1 {
		match.Caption |= EndsCaption
	}
}

// firstPiece sets r.starts to the positions at which a word with that piece may begin.
func (r *Reader) firstPiece(s *segment, first piece, near []Match) error {
	r.starts = r.starts[:0]
	add := func(p segmentapi.Posting) {
		position := s.groupStarts[p.Number()]
		earliest := position + first.offset
		for _, gap := range numbersOf(p) {
			position += uint32(gap)
			if position >= earliest {
				r.starts = append(r.starts, position-first.offset)
			}
		}
	}
	if near == nil {
		return r.each(first.term, true, add)
	}
	position := func(i int) uint32 { return s.members[near[i].Member].end - 1 }
	return r.eachGroup(s, first.term, len(near), position, func(p segmentapi.Posting, _, _ int) { add(p) })
}

// nextPiece keeps those of r.starts that have another piece in its place.
func (r *Reader) nextPiece(s *segment, next piece) error {
	starts, kept := r.starts, 0
	err := r.eachGroup(s, next.term, len(starts), func(i int) uint32 { return starts[i] }, func(p segmentapi.Posting, from, to int) {
		gaps := numbersOf(p)
		position, gaps := s.groupStarts[p.Number()]+uint32(gaps[0]), gaps[1:]
		for _, start := range starts[from:to] {
			for position < start+next.offset && len(gaps) > 0 {
				position, gaps = position+uint32(gaps[0]), gaps[1:]
			}
			if position == start+next.offset {
				starts[kept] = start
				kept++
			}
		}
	})
	r.starts = starts[:kept]
	return err
}

// eachGroup visits the postings of a term in the groups that hold any of count ascending positions,
// with the range of those that the group holds. Other groups are passed over undecoded.
func (r *Reader) eachGroup(s *segment, term string, count int, position func(i int) uint32, visit func(p segmentapi.Posting, from, to int)) error {
	postings, err := r.open(term, true)
	if postings == nil {
		return err
	}
	for from := 0; from < count; {
		after, _ := slices.BinarySearch(s.groupStarts, position(from)+1)
		p, err := postings.Advance(uint64(after - 1))
		if p == nil {
			return err
		}
		from = firstAt(from, count, position, s.groupStarts[p.Number()])
		to := firstAt(from, count, position, s.groupStarts[p.Number()+1])
		if from < to {
			visit(p, from, to)
		}
		from = to
	}
	return nil
}

// firstAt returns the first index from low up to high whose position is at least that, or high.
func firstAt(low, high int, position func(i int) uint32, least uint32) int {
	return low + sort.Search(high-low, func(i int) bool { return position(low+i) >= least })
}

// character unites the terms that begin with a character.
func (r *Reader) character(into []Match, s *segment, w Word) ([]Match, error) {
	all := slices.Grow(into, len(s.members))[:len(s.members)]
	has := make([]uint64, len(s.members)/64+1) // a bit for each of all that is a match
	err := r.eachBetween(w.first, w.end, true, func(p segmentapi.Posting) {
		position := s.groupStarts[p.Number()]
		for _, gap := range numbersOf(p) {
			position += uint32(gap)
			i := s.memberAt(position)
			if has[i/64]&(1<<(i%64)) == 0 {
				has[i/64], all[i] = has[i/64]|1<<(i%64), Match{Member: i}
			}
			s.note(&all[i], position, 1)
		}
	})
	into = all[:0]
	for word, rest := range has {
		for ; rest != 0; rest &= rest - 1 {
			into = append(into, all[word*64+bits.TrailingZeros64(rest)])
		}
	}
	return into, err
}
