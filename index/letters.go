package index

import (
	"iter"
	"math/bits"
)

// letterIndex says which laws may have a character in their names. It spares a search from reading
// every title. Each row has a bit for each law, and serves all the characters with one hash.
type letterIndex [256][]uint64

func letterRow(r rune) uint8 { return uint8(uint32(r) * 0x9E3779B1 >> 24) }

func newLetterIndex(laws []viewLaw) *letterIndex {
	var rows letterIndex
	for i := range rows {
		rows[i] = make([]uint64, (len(laws)+63)/64)
	}
	for i := range laws {
		for _, r := range laws[i].names {
			rows[letterRow(r)][i/64] |= 1 << (i % 64)
		}
	}
	return &rows
}

// lawsWith yields, in order, the position of every law whose names have all the characters of a text
// that is not empty, and of a few others.
func (rows *letterIndex) lawsWith(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		var wanted [][]uint64
		for _, r := range text {
			wanted = append(wanted, rows[letterRow(r)])
		}
		for at, set := range wanted[0] {
			for _, row := range wanted[1:] {
				set &= row[at]
			}
			for ; set != 0; set &= set - 1 {
				if !yield(at*64 + bits.TrailingZeros64(set)) {
					return
				}
			}
		}
	}
}
