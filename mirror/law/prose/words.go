package prose

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// wide is the size in bytes of every kana, common kanji and full-width mark.
const wide = 3

func first(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func last(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// inWord reports whether a character can be part of a name that is not a phrase.
func inWord(r rune) bool {
	return law.IsKanji(r) || law.IsKatakana(r) || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z'
}

// words is a set of words, the longer before any that it begins or ends with.
type words []string

func wordsOf(list string) words {
	w := strings.Fields(list)
	slices.SortStableFunc(w, func(a, b string) int { return len(b) - len(a) })
	return w
}

// starts returns the size of the word that s begins with, or 0.
func (w words) starts(s string) int {
	for _, word := range w {
		if strings.HasPrefix(s, word) {
			return len(word)
		}
	}
	return 0
}

// ends returns the size of the word that s ends with, or 0.
func (w words) ends(s string) int {
	for _, word := range w {
		if len(s) >= len(word) && s[len(s)-1] == word[len(word)-1] && strings.HasSuffix(s, word) {
			return len(word)
		}
	}
	return 0
}

func (w words) has(s string) bool { return slices.Contains(w, s) }

func (w words) within(s string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return strings.Contains(s, word) })
}
