package law

import "slices"

// Bracket is a pair of round brackets (かっこ書き) in a sentence.
type Bracket struct {
	Start, End int // in bytes, with the brackets themselves
	Depth      int // how many others are around it
}

// Brackets returns the pairs of round brackets in a text, in the order in which they open. It passes
// over those in 「」, because the words that a 読替え quotes may hold half a pair.
func Brackets(text string) []Bracket {
	var all []Bracket
	var open []int // indexes into all
	quotes := 0
	for i, r := range text {
		switch {
		case r == '「':
			quotes++
		case r == '」':
			quotes = max(quotes-1, 0)
		case quotes > 0:
		case r == '（':
			open = append(open, len(all))
			all = append(all, Bracket{Start: i, Depth: len(open) - 1})
		case r == '）' && len(open) > 0:
			all[open[len(open)-1]].End = i + wide
			open = open[:len(open)-1]
		}
	}
	return slices.DeleteFunc(all, func(b Bracket) bool { return b.End == 0 })
}
