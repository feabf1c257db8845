// Package index searches the mirror. A bleve index lists the character pairs (bigrams) of each
// distinct provision, with no positions and no text. Its hits are candidates, which are filtered by
// what is in force on the day, ranked, and confirmed against the store.
package index

import (
	"math/bits"
	"sync"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// The fields of a document.
const (
	textField    = "text"    // caption and body
	captionField = "caption" // the caption again, for ranking
	// Every document has one term in this field, whose frequency is its provision id plus 1 and whose
	// field length is its length. One postings list thus maps bleve's document numbers to provisions,
	// and it survives merges.
	provisionField = "provision"
	provisionTerm  = "id"
)

// SearchText returns what a search reads in a provision, before folding: its caption, if it has one,
// on a line of its own, and then its body.
func SearchText(provision *law.Node) string {
	if caption := law.Caption(provision); caption != "" {
		return caption + "\n" + law.Body(provision)
	}
	return law.Body(provision)
}

// terms is a packed list of terms with their counts. Each entry is a length byte, a count byte and
// the term. As a map of bleve's own types it would take ten times the memory.
type terms struct {
	packed string
	count  int
}

const maxCount = 63 // beyond this, a higher frequency does not move a BM25 score

// analyzer counts bigrams in an open-addressed table that it reuses.
type analyzer struct {
	slots  []slot
	packed []byte
}

type slot struct {
	pair   uint64
	offset uint32 // of its entry in packed
}

var analyzers = sync.Pool{New: func() any { return &analyzer{} }}

// bigrams returns the pairs of the folded text, and its length in characters. A character before a
// space or the end is a term by itself, so every character begins some term.
func (a *analyzer) bigrams(text string) (terms, int) {
	shift := 64 - bits.Len(uint(min(len(text), maxDistinctTerms)|7))
	size := 1 << (64 - shift)
	if cap(a.slots) < size {
		a.slots = make([]slot, size)
	}
	slots := a.slots[:size]
	clear(slots)
	a.packed = a.packed[:0]

	count, length := 0, 0
	add := func(first, second rune) {
		pair := uint64(first)<<32 | uint64(second)
		at := pair * 0x9E3779B97F4A7C15 >> shift
		// A full table only happens with text that is no language; its later terms are listed twice.
		for probes := 0; slots[at].pair != 0 && probes < 64; probes++ {
			if slots[at].pair == pair {
				if n := &a.packed[slots[at].offset+1]; *n < maxCount {
					*n++
				}
				return
			}
			at = (at + 1) & uint64(size-1)
		}
		start := len(a.packed)
		slots[at] = slot{pair, uint32(start)}
		a.packed = utf8.AppendRune(append(a.packed, 0, 1), first)
		if second != 0 {
			a.packed = utf8.AppendRune(a.packed, second)
		}
		a.packed[start] = byte(len(a.packed) - start - 2)
		count++
	}
	var previous rune
	for _, r := range text {
		if r = law.FoldRune(r); r <= ' ' {
			r = 0
		}
		if previous != 0 {
			add(previous, r)
			length++
		}
		previous = r
	}
	if previous != 0 {
		add(previous, 0)
		length++
	}
	return terms{string(a.packed), count}, length
}

// maxDistinctTerms bounds the analyzer's table. All of Japanese law has about 300,000 bigrams.
const maxDistinctTerms = 1 << 19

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
