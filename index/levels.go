package index

import (
	"iter"
	"math/bits"
)

// A bleve document is a group of provisions, and the frequency of a term in it holds a levels value.
//
// bleve's segment builder spends most of a microsecond on each posting, which is most of an import.
// Neighbouring provisions share most of their bigrams, so a group has a third of the postings that
// its members would have apart, and no precision is lost.
const (
	groupSize = 20
	levelBits = 3
	maxLevel  = 1<<levelBits - 1
)

// levels says, in three bits for each member of a group, how often the member has a term.
type levels uint64

// levelStarts are the counts at which the levels begin. BM25 tells large counts apart ever less.
var levelStarts = [maxLevel + 1]uint8{0, 1, 2, 3, 4, 6, 10, 20}

// levelStartsAt has a bit for each of those counts.
var levelStartsAt = func() (set uint32) {
	for _, count := range levelStarts[1:] {
		set |= 1 << count
	}
	return set
}()

// lowBits has the lowest bit of each member's level.
const lowBits levels = (1<<(levelBits*groupSize) - 1) / maxLevel

// present has the lowest bit of each level that is not 0.
func (l levels) present() levels { return (l | l>>1 | l>>2) & lowBits }

// count returns the number of members that have the term.
func (l levels) count() int { return bits.OnesCount64(uint64(l.present())) }

func (l levels) of(member int) levels { return l >> (levelBits * member) & maxLevel }

// members yields the members that have the term.
func (l levels) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := l.present(); rest != 0 && yield(bits.TrailingZeros64(uint64(rest))/levelBits); {
			rest &= rest - 1
		}
	}
}

// least returns the lower of the two levels for each member. Even and odd members are done apart,
// which leaves a spare bit above each level to catch the borrow of a subtraction.
func (l levels) least(other levels) (least levels) {
	const even = lowBits / (1<<levelBits + 1)
	for _, low := range [2]levels{even, even << levelBits} {
		a, b := l&(low*maxLevel), other&(low*maxLevel)
		takeB := (((a | low<<levelBits) - b) >> levelBits & low) * maxLevel
		least |= b&takeB | a&^takeB
	}
	return least
}

// most returns the higher of the two levels for each member.
func (l levels) most(other levels) levels { return l ^ other ^ l.least(other) }

// frequency returns the number that the index stores. Most terms are in one member of their group,
// and that case takes two bytes as a varint where the plain value takes five.
func (l levels) frequency() uint64 {
	if l.count() > 1 {
		return uint64(l) << 1
	}
	shift := bits.TrailingZeros64(uint64(l.present()))
	return (uint64(shift)<<levelBits|uint64(l>>shift))<<1 | 1
}

// levelsOf is the inverse of levels.frequency.
func levelsOf(frequency uint64) levels {
	if frequency&1 == 0 {
		return levels(frequency >> 1)
	}
	return levels(frequency>>1&maxLevel) << (frequency >> (1 + levelBits))
}
