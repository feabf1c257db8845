package law

import "fmt"

// Clip cuts words to at most limit characters, and marks a cut with an ellipsis.
func Clip(words string, limit int) string {
	if short := fmt.Sprintf("%.*s", limit, words); short != words {
		return short + "…"
	}
	return words
}
