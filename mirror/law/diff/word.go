package diff

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type script int

const (
	other script = iota // each character is a word
	kanji
	hiragana
	katakana
	alphanumeric
)

func scriptOf(r rune) script {
	switch {
	case law.IsKanji(r):
		return kanji
	case r >= 'ぁ' && r <= 'ゖ':
		return hiragana
	case r >= 'ァ' && r <= 'ヺ' || r == 'ー':
		return katakana
	case r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '０' && r <= '９' || r >= 'Ａ' && r <= 'Ｚ' || r >= 'ａ' && r <= 'ｚ':
		return alphanumeric
	}
	return other
}

// words cuts text where its script changes, so that a number or a term is underlined whole, and also
// between the parts of a citation and around the conjunctions that begin with a kanji.
func words(text string) []string {
	var all []string
	start, last := 0, other
	for i, r := range text {
		s := scriptOf(r)
		if i > start && (s != last || s == other || r == '第' || startsConjunction(text[i:])) && !isConjunction(text[start:min(i+len("び"), len(text))]) ||
			isConjunction(text[start:i]) {
			all, start = append(all, text[start:i]), i
		}
		last = s
	}
	if start < len(text) {
		all = append(all, text[start:])
	}
	return all
}

func isConjunction(word string) bool { return word == "及び" || word == "又は" }

func startsConjunction(s string) bool {
	return strings.HasPrefix(s, "及び") || strings.HasPrefix(s, "又は") || strings.HasPrefix(s, "並びに") || strings.HasPrefix(s, "若しくは")
}

// markWords underlines what differs between two lines. A particle or a comma that survives between two
// changes is underlined with them, since it is there by chance.
func markWords(oldText, newText string) (before, after Cell) {
	if squeeze(oldText) == squeeze(newText) {
		return before.add(oldText, false), after.add(newText, false)
	}
	a, b := words(oldText), words(newText)
	done := 0
	for n, h := range hunks(a, b) {
		kept := strings.Join(a[done:h.Start], "")
		chance := n > 0 && utf8.RuneCountInString(kept) <= 2
		before = before.add(kept, chance).add(strings.Join(a[h.Start:h.End], ""), true)
		after = after.add(kept, chance).add(strings.Join(b[h.ReplStart:h.ReplEnd], ""), true)
		done = h.End
	}
	rest := strings.Join(a[done:], "")
	return before.add(rest, false), after.add(rest, false)
}
