package postings

import (
	"math/bits"
	"unicode/utf8"

	segmentapi "github.com/blevesearch/scorch_segment_api/v2"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// An index of version 1 is read until a writer replaces it, and for ever on read-only media. Each of
// its documents is a group of 20 provisions. It has no positions: the frequency of a pair in a group
// says how often each member has the pair.
const (
	legacyGroupSize    = 20
	legacyTextField    = "text" // caption and body
	legacyCaptionField = "caption"
	// Each member has one term here, whose frequency holds its provision id and its length.
	legacyMemberField = "member"
	legacyLengthBits  = 28
)

// levels says, in three bits for each member of a group, how often the member has a term.
type levels uint64

const (
	levelBits = 3
	maxLevel  = 1<<levelBits - 1
	// lowBits has the lowest bit of each member's level.
	lowBits levels = (1<<(levelBits*legacyGroupSize) - 1) / maxLevel
)

// levelCounts are the counts at which the levels begin.
var levelCounts = [maxLevel + 1]uint16{0, 1, 2, 3, 4, 6, 10, 20}

// levelsOf decodes a frequency. An odd one is the short form for a term that one member has.
func levelsOf(p segmentapi.Posting) levels {
	frequency := p.Frequency()
	if frequency&1 == 0 {
		return levels(frequency >> 1)
	}
	return levels(frequency>>1&maxLevel) << (frequency >> (1 + levelBits))
}

// present has the lowest bit of each level that is not 0.
func (l levels) present() levels { return (l | l>>1 | l>>2) & lowBits }

// count returns the number of members that have the term.
func (l levels) count() int { return bits.OnesCount64(uint64(l.present())) }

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

// readLegacyMembers leaves the length 0 for a member that its group lacks.
func (s *segment) readLegacyMembers() error {
	s.members = make([]member, s.Count()*legacyGroupSize)
	var c cursor
	err := c.turnTo(s, legacyMemberField)
	for i := uint64(0); i < legacyGroupSize && err == nil; i++ {
		err = c.each(string(rune('a'+i)), false, func(p segmentapi.Posting) {
			id, length := p.Frequency()>>legacyLengthBits, p.Frequency()&(1<<legacyLengthBits-1)
			s.members[p.Number()*legacyGroupSize+i] = member{id: mirror.ProvisionID(id), length: uint32(length)}
		})
	}
	return err
}

func (r *Reader) legacyMatches(into []Match, s *segment, w Word) ([]Match, error) {
	text, err := r.legacyLevels(s, legacyTextField, w)
	if err != nil {
		return nil, err
	}
	first, _ := utf8.DecodeRuneInString(w.text)
	last, _ := utf8.DecodeLastRuneInString(w.text)
	var captions [3][]levels // in the order of Caption's bits
	for i, word := range []Word{w, {pieces: []piece{{term: "（" + string(first)}}}, {pieces: []piece{{term: string(last) + "）"}}}} {
		if captions[i], err = r.legacyLevels(s, legacyCaptionField, word); err != nil {
			return nil, err
		}
	}
	for group, has := range text {
		for rest := has.present(); rest != 0; rest &= rest - 1 {
			shift := bits.TrailingZeros64(uint64(rest))
			i := group*legacyGroupSize + shift/levelBits
			match := Match{Member: uint32(i), ID: s.members[i].id, Length: s.members[i].length, Count: levelCounts[has>>shift&maxLevel]}
			for bit := 0; bit < len(captions) && captions[0][group]>>shift&maxLevel != 0; bit++ {
				match.Caption |= Caption(captions[bit][group].present()>>shift&1) << bit
			}
			into = append(into, match)
		}
	}
	return into, nil
}

// legacyLevels returns the levels of a word in each group. A word has the level of its scarcest pair.
func (r *Reader) legacyLevels(s *segment, field string, w Word) ([]levels, error) {
	groups, pair := make([]levels, s.Count()), make([]levels, s.Count())
	err := r.turnTo(s, field)
	if err == nil && w.pieces == nil {
		err = r.eachBetween(w.first, w.end, false, func(p segmentapi.Posting) { groups[p.Number()] = groups[p.Number()].most(levelsOf(p)) })
	}
	for i := 0; i < len(w.pieces) && err == nil; i++ {
		clear(pair)
		err = r.each(w.pieces[i].term, false, func(p segmentapi.Posting) {
			pair[p.Number()] = levelsOf(p)
			if i > 0 {
				pair[p.Number()] = groups[p.Number()].least(levelsOf(p))
			}
		})
		groups, pair = pair, groups
	}
	return groups, err
}
