package postings

import (
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Text is a provision to be indexed.
type Text struct {
	ID      mirror.ProvisionID
	Text    string // its caption, if it has one, and then its body
	Caption int    // the characters of its caption
}

// Group is some provisions laid end to end and analysed. It becomes one of bleve's documents: bleve's
// segment builder spends about a microsecond on each term of each document, so documents are few and long.
type Group struct {
	id    string
	terms []term
	// Characters is the length of all its texts.
	Characters int
}

// term is a pair of folded characters in a group. A character before a space or the end of a text is a
// term by itself, so every character begins some term.
type term struct {
	text       string
	provisions int
	// numbers are its positions in the group, each as the distance from the one before.
	numbers []uint64
}

// membersTerm is a term that no text has. Its numbers are, for each provision of the group, its id, its
// length and the length of its caption. So positions lead to provisions through any merge of segments.
const (
	membersTerm      = " "
	numbersPerMember = 3
)

// analyzer is the memory that the analysis of one group leaves to the next.
type analyzer struct {
	known   map[uint64]int32 // a pair's index in tallies
	tallies []tally
	termAt  []int32 // by position; -1 at a space
}

type tally struct {
	pair              uint64
	times, provisions int32
	last              int32 // the position at which it was last seen
}

var analyzers = sync.Pool{New: func() any { return &analyzer{known: map[uint64]int32{}} }}

// Analyze makes a group of at least one text.
func Analyze(texts []Text) *Group {
	a := analyzers.Get().(*analyzer) //nolint:errcheck // the pool holds nothing else
	defer analyzers.Put(a)
	clear(a.known)
	a.tallies, a.termAt = a.tallies[:0], a.termAt[:0]
	members := term{text: membersTerm, provisions: 1}
	for _, t := range texts {
		members.numbers = append(members.numbers, uint64(t.ID), uint64(a.read(t.Text)), uint64(t.Caption))
	}
	return &Group{id: strconv.Itoa(int(texts[0].ID)), terms: append(a.terms(), members), Characters: len(a.termAt)}
}

// read adds a text and a space after it, and returns the number of positions that they take.
func (a *analyzer) read(text string) int {
	start := len(a.termAt)
	var previous rune
	for i, r := range text + " " {
		r = law.FoldRune(r)
		if r <= ' ' {
			r = 0
		}
		if i > 0 {
			a.add(previous, r, int32(start))
		}
		previous = r
	}
	a.termAt = append(a.termAt, -1)
	return len(a.termAt) - start
}

// add notes the pair at the next position, in the provision that begins at start.
func (a *analyzer) add(first, second rune, start int32) {
	if first == 0 {
		a.termAt = append(a.termAt, -1)
		return
	}
	pair := uint64(first)<<32 | uint64(second)
	i, known := a.known[pair]
	if !known {
		i = int32(len(a.tallies))
		a.known[pair], a.tallies = i, append(a.tallies, tally{pair: pair, last: -1})
	}
	t := &a.tallies[i]
	if t.last < start {
		t.provisions++
	}
	t.times++
	t.last, a.termAt = int32(len(a.termAt)), append(a.termAt, i)
}

// terms sorts the positions by term.
func (a *analyzer) terms() []term {
	terms := make([]term, len(a.tallies), len(a.tallies)+1)
	room := make([]uint64, len(a.termAt))
	for i := range a.tallies {
		t := &a.tallies[i]
		text := utf8.AppendRune(make([]byte, 0, 2*utf8.UTFMax), rune(t.pair>>32))
		if second := rune(uint32(t.pair)); second != 0 {
			text = utf8.AppendRune(text, second)
		}
		terms[i] = term{string(text), int(t.provisions), room[:0:t.times]}
		room, t.last = room[t.times:], 0
	}
	for position, i := range a.termAt {
		if i >= 0 {
			terms[i].numbers = append(terms[i].numbers, uint64(int32(position)-a.tallies[i].last))
			a.tallies[i].last = int32(position)
		}
	}
	return terms
}
