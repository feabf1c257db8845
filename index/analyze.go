// Package index searches the mirror. A bleve index lists the character pairs (bigrams) of each
// distinct provision, with no positions and no text. Its hits are candidates, which are filtered by
// what is in force on the day, ranked, and confirmed against the store.
package index

import (
	"encoding/binary"
	"math/bits"
	"sync"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// terms is a packed list of terms. Each entry is the term's frequency in 8 bytes, its length in 1, and
// the term. As a map of bleve's own types it would take ten times the memory.
type terms struct {
	packed string
	count  int
}

const entryHead = 8 + 1

// analyzer counts the bigrams of a group in an open-addressed table that it reuses.
type analyzer struct {
	slots  []slot
	shift  int
	packed []byte
	count  int
}

type slot struct {
	pair   uint64
	offset uint32 // of its entry in packed
	member uint8  // the last one that had the pair
	times  uint8  // how often it did
}

var analyzers = sync.Pool{New: func() any { return &analyzer{} }}

// analyze returns the bigrams of a group's folded texts, and the length of each text in characters.
// A character before a space or the end is a term by itself, so every character begins some term.
func (a *analyzer) analyze(texts []string) (terms, []int) {
	a.packed, a.count = a.packed[:0], 0
	a.resize(1 << 12)
	lengths := make([]int, len(texts))
	for member, text := range texts {
		var previous rune
		for _, r := range text {
			if r = law.FoldRune(r); r <= ' ' {
				r = 0
			}
			if previous != 0 {
				a.add(previous, r, uint8(member))
				lengths[member]++
			}
			previous = r
		}
		if previous != 0 {
			a.add(previous, 0, uint8(member))
			lengths[member]++
		}
	}
	for entry := a.packed; len(entry) > 0; entry = entry[entryHead+int(entry[entryHead-1]):] {
		binary.LittleEndian.PutUint64(entry, levels(binary.LittleEndian.Uint64(entry)).frequency())
	}
	return terms{string(a.packed), a.count}, lengths
}

func (a *analyzer) resize(size int) {
	if cap(a.slots) < size {
		a.slots = make([]slot, size)
	}
	a.slots, a.shift = a.slots[:size], 64-bits.TrailingZeros(uint(size))
	clear(a.slots)
}

// find returns the pair's slot, or the empty one where it belongs.
func (a *analyzer) find(pair uint64) *slot {
	at := pair * 0x9E3779B97F4A7C15 >> a.shift
	for a.slots[at].pair != pair && a.slots[at].pair != 0 {
		at = (at + 1) & uint64(len(a.slots)-1)
	}
	return &a.slots[at]
}

func (a *analyzer) add(first, second rune, member uint8) {
	pair := uint64(first)<<32 | uint64(second)
	s := a.find(pair)
	if s.pair == 0 {
		if a.count++; 2*a.count > len(a.slots) {
			a.grow()
			s = a.find(pair)
		}
		start := len(a.packed)
		*s = slot{pair: pair, offset: uint32(start), member: member}
		a.packed = utf8.AppendRune(append(a.packed, make([]byte, entryHead)...), first)
		if second != 0 {
			a.packed = utf8.AppendRune(a.packed, second)
		}
		a.packed[start+entryHead-1] = byte(len(a.packed) - start - entryHead)
	}
	if s.member != member {
		s.member, s.times = member, 0
	}
	if s.times < levelStarts[maxLevel] {
		if s.times++; levelStartsAt&(1<<s.times) != 0 {
			entry := a.packed[s.offset:]
			binary.LittleEndian.PutUint64(entry, binary.LittleEndian.Uint64(entry)+1<<(levelBits*member))
		}
	}
}

func (a *analyzer) grow() {
	old := append([]slot(nil), a.slots...)
	a.resize(4 * len(old))
	for _, s := range old {
		if s.pair != 0 {
			*a.find(s.pair) = s
		}
	}
}

// pairsOf returns the bigrams of a folded word, which has none if it is one character long.
func pairsOf(word string) []string {
	var pairs []string
	first, second := -1, -1
	for i := range word + " " {
		if first >= 0 {
			pairs = append(pairs, word[first:i])
		}
		first, second = second, i
	}
	return pairs
}
