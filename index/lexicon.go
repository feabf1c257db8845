package index

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// lexicon finds many words in a text in one pass. Each word has a number, which others may share.
type lexicon struct {
	mayBegin [1 << 10]uint64 // a bit for the low 16 bits of each word's first character
	byFirst  map[rune][]numberedWord
}

type numberedWord struct {
	text   string
	number int
	stem   bool // one character, which counts only before hiragana, as postings.Stem does
}

func (l *lexicon) add(word string, number int) {
	if l.byFirst == nil {
		l.byFirst = map[rune][]numberedWord{}
	}
	first, size := utf8.DecodeRuneInString(word)
	l.mayBegin[uint16(first)/64] |= 1 << (first % 64)
	l.byFirst[first] = append(l.byFirst[first], numberedWord{word, number, size == len(word)})
}

// each visits every word in a text, with the offsets at which it begins and ends, in order.
func (l *lexicon) each(text string, visit func(number, start, end int)) {
	for at, r := range text {
		if l.mayBegin[uint16(r)/64]&(1<<(r%64)) == 0 {
			continue
		}
		for _, w := range l.byFirst[r] {
			if !strings.HasPrefix(text[at:], w.text) {
				continue
			}
			end := at + len(w.text)
			if next, _ := utf8.DecodeRuneInString(text[end:]); !w.stem || !law.IsKanji(next) {
				visit(w.number, at, end)
			}
		}
	}
}
