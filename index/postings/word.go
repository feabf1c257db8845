package postings

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	segmentapi "github.com/blevesearch/scorch_segment_api/v2"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// Word is a folded word, with the plan for looking it up.
type Word struct {
	// AtMost bounds the number of provisions that have the word: it is that of its scarcest pair. It
	// does not depend on how the index is divided. For a single character, but not a Stem, it is -1.
	AtMost int

	text   string
	length uint32 // in characters
	pieces []piece
	// A single character is found by the terms from first up to end.
	first, end string
}

// piece is a pair of characters in a word.
type piece struct {
	term       string
	offset     uint32
	provisions int
}

// Stem plans the search for a kanji where it stands before hiragana. There it is a word or the stem
// of one (払う), and not a part of a compound.
func (r *Reader) Stem(character string) (w Word, err error) {
	defer mirror.Guard(&err)()
	w = Word{text: character, length: 1, first: character + "ぁ", end: character + "ゖ"}
	w.AtMost, err = r.count(func(add func(segmentapi.Posting)) error { return r.eachBetween(w.first, w.end, false, add) })
	return w, err
}

// Word plans the search for a folded word that has no space.
func (r *Reader) Word(text string) (w Word, err error) {
	defer mirror.Guard(&err)()
	w = Word{AtMost: -1, text: text, length: uint32(utf8.RuneCountInString(text))}
	if w.length == 1 {
		w.first, w.end = text, text+"\xff"
		return w, nil
	}
	for offset, pair := range pairsOf(text) {
		provisions, err := r.countPair(pair)
		if err != nil || provisions == 0 {
			return Word{}, err
		}
		w.pieces = append(w.pieces, piece{pair, uint32(offset), provisions})
	}
	w.AtMost = slices.MinFunc(w.pieces, scarcerFirst).provisions
	if !r.ix.legacy {
		w.pieces = cheapestCover(w.pieces)
	}
	slices.SortStableFunc(w.pieces, scarcerFirst)
	return w, nil
}

func scarcerFirst(a, b piece) int { return cmp.Compare(a.provisions, b.provisions) }

// countPair returns the number of provisions that have a pair. bleve's dictionary does not hold it, so
// it is added up at first use and kept. Only pairs that the index has are kept, which bounds their number.
func (r *Reader) countPair(pair string) (int, error) {
	if known, ok := r.ix.pairCounts.Load(pair); ok {
		return known.(int), nil //nolint:errcheck // the map holds nothing else
	}
	provisions, err := r.count(func(add func(segmentapi.Posting)) error { return r.each(pair, false, add) })
	if err == nil && provisions > 0 {
		r.ix.pairCounts.Store(strings.Clone(pair), provisions)
	}
	return provisions, err
}

// count adds up the provisions of the postings that each visits in every segment.
func (r *Reader) count(each func(add func(segmentapi.Posting)) error) (provisions int, err error) {
	field, add := pairsField, func(p segmentapi.Posting) { provisions += int(p.Frequency()) }
	if r.ix.legacy {
		field, add = legacyTextField, func(p segmentapi.Posting) { provisions += levelsOf(p).count() }
	}
	for i := range r.ix.segments {
		if err := r.turnTo(&r.ix.segments[i], field); err != nil {
			return 0, err
		}
		if err := each(add); err != nil {
			return 0, err
		}
	}
	return provisions, nil
}

// cheapestCover chooses, from all the pairs of a word in order, some that have every character between
// them and are in the fewest provisions. For 第二項第三号 these may be 第二, 項第 and 三号. It adds the
// scarcest pair of all, which rules out the most.
func cheapestCover(pairs []piece) []piece {
	cost := make([]int, len(pairs)) // of the cheapest cover that ends with each pair
	before := make([]int, len(pairs))
	for i, p := range pairs {
		before[i] = i - 1
		if i >= 2 && cost[i-2] <= cost[i-1] {
			before[i] = i - 2
		}
		cost[i] = p.provisions
		if i > 0 {
			cost[i] += cost[before[i]]
		}
	}
	var cover []piece
	for i := len(pairs) - 1; i >= 0; i = before[i] {
		cover = append(cover, pairs[i])
	}
	const worthReading = 4 // times as scarce as any pair of the cover
	scarcest := slices.MinFunc(pairs, scarcerFirst)
	if worthReading*scarcest.provisions < slices.MinFunc(cover, scarcerFirst).provisions {
		cover = append(cover, scarcest)
	}
	return cover
}

// pairsOf returns the overlapping pairs of characters in a word.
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
