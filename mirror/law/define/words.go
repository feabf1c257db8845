package define

import (
	"unicode"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// closing returns the offset just past the brackets that open at another, or the end of the text.
func closing(text string, open int) int {
	if size := ref.Closing(text[open:], len(text)); size > 0 {
		return open + size
	}
	return len(text)
}

// inNoun reports whether a character is one of those that nouns are written in: any letter or digit but
// hiragana.
func inNoun(r rune) bool {
	return law.IsKanji(r) || !law.IsHiragana(r) && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
