package readas

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// occurrence is a place where a text has a replacement's old words.
type occurrence struct {
	span
	// embedded marks words that are only a piece of something else there: the 第一項 of 第十条第一項, or
	// the 法 of 方法. They are meant only if the words stand nowhere by themselves.
	embedded bool
	// inCompound marks words that kanji run into on either side: the 会社 of 大会社.
	inCompound bool
}

// occurrences returns where some words stand in a part of the text.
func (t *text) occurrences(words string, in spans) (found []occurrence) {
	for _, run := range in {
		for _, at := range search(t.words[run.start:run.end], words) {
			at = span{run.start + at.start, run.start + at.end}
			before, after := t.words[:at.start], t.words[at.end:]
			if !cutsNumber(before, words, after) && !isLabel(before, words, after) {
				found = append(found, occurrence{at, isEmbedded(before, words, after), joinsBefore(before, words) || joinsAfter(words, after)})
			}
		}
	}
	return found
}

// search returns the places of some words in s. If they stand nowhere letter for letter, it allows for
// spelling (あつた, あった), the width of characters, spaces, and ／ for a line break.
func search(s, words string) (found []span) {
	if words == "" {
		return nil
	}
	for at := 0; ; {
		i := strings.Index(s[at:], words)
		if i < 0 {
			break
		}
		found, at = append(found, span{at + i, at + i + len(words)}), at+i+len(words)
	}
	if found != nil {
		return found
	}
	letters := []rune(strings.Map(letter, words))
	for at, c := range s {
		if len(letters) == 0 || letter(c) != letters[0] || len(found) > 0 && at < found[len(found)-1].end {
			continue
		}
		if size := matchLetters(s[at:], letters); size > 0 {
			found = append(found, span{at, at + size})
		}
	}
	return found
}

// letter returns the form in which a character is compared, or -1 for one that is not.
func letter(c rune) rune {
	if c == '／' || unicode.IsSpace(c) {
		return -1
	}
	return law.FoldRune(c)
}

// matchLetters returns the size of the start of s that has those letters, or 0. Quoted words may leave out
// the brackets that give a law's number.
func matchLetters(s string, letters []rune) int {
	for at := 0; at < len(s); {
		c, size := utf8.DecodeRuneInString(s[at:])
		switch number := lawNumberBrackets(s[at:]); {
		case letter(c) == letters[0]:
			letters = letters[1:]
			if len(letters) == 0 {
				return at + size
			}
		case number > 0:
			size = number
		case letter(c) >= 0:
			return 0
		}
		at += size
	}
	return 0
}

// lawNumberBrackets returns the size of the （昭和二十二年法律第四十九号） at the start of s, or 0.
func lawNumberBrackets(s string) int {
	inner, opens := strings.CutPrefix(s, "（")
	if !opens {
		return 0
	}
	size := ref.ScanLawNumber(inner)
	if size == 0 || !strings.HasPrefix(inner[size:], "）") {
		return 0
	}
	return size + 2*mark
}

func isNumeral(c rune) bool {
	return strings.ContainsRune("一二三四五六七八九十百千万", c)
}

func edges(before, words, after string) (previous, first, last, next rune) {
	previous, _ = utf8.DecodeLastRuneInString(before)
	first, _ = utf8.DecodeRuneInString(words)
	last, _ = utf8.DecodeLastRuneInString(words)
	next, _ = utf8.DecodeRuneInString(after)
	return previous, first, last, next
}

// cutsNumber reports whether the words are part of another number there: 十人 in 二十人, 第五条 in 第五条の二.
func cutsNumber(before, words, after string) bool {
	previous, first, last, next := edges(before, words, after)
	if isNumeral(previous) && isNumeral(first) || isNumeral(last) && isNumeral(next) {
		return true
	}
	start := strings.LastIndex(words, "第")
	if start < 0 || next != 'の' && next != 'ノ' {
		return false
	}
	own := law.ScanChain(words[start:], law.Statute)
	return start+own.Size == len(words) && law.ScanChain(words[start:]+after[:min(len(after), 8*mark)], law.Statute).Size > own.Size
}

// isLabel reports whether the words are just the number of an item.
func isLabel(before, words, after string) bool {
	return strings.HasSuffix(before, "\n") && strings.HasPrefix(after, "　") && !strings.Contains(words, "　") && len(words) <= 2*mark && isNumeral([]rune(words)[0])
}

func isEmbedded(before, words, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	if chain := law.ScanChain(words, law.Statute); chain.Size > 0 && chain.Step == law.Absolute {
		return strings.ContainsRune("条項則法令律", previous) || isNumeral(previous) || previous == '）' && chain.Top == law.ArticleLevel && endsWithLawNumber(before)
	}
	if utf8.RuneCountInString(words) == 1 || phrase.Starts(words, "法第", "令第", "法別表", "令別表", "法附則") {
		return joinsBefore(before, words) || utf8.RuneCountInString(words) == 1 && joinsAfter(words, after)
	}
	return joinsAfter(words, after) && inTitle(after)
}

func joinsBefore(before, words string) bool {
	first, _ := utf8.DecodeRuneInString(words)
	return law.IsKanji(first) && !ref.StartsWord(before) && !strings.HasSuffix(before, "各")
}

func joinsAfter(words, after string) bool {
	_, _, last, next := edges("", words, after)
	return law.IsKanji(last) && law.IsKanji(next) && !phrase.Starts(after, "及", "又", "若", "並", "第", "等", "以", "中", "別表", "附則")
}

// breaksWord reports whether a replacement would put a phrase in place of the start of a longer noun, as
// 「金融商品取引業」とあるのは「…の締結の業務」 would in 金融商品取引業者. That noun is another term.
func breaksWord(r *Replacement, after string) bool {
	isPhrase := func(words string) bool {
		return strings.ContainsFunc(words, law.IsHiragana) || strings.HasSuffix(words, "）")
	}
	// New words that end as the old do still join the noun. One kanji is too little: 取引業 and 事業.
	letters := []rune(r.From)
	ending := string(letters[max(len(letters)-2, 0):])
	return joinsAfter(r.From, after) && !isPhrase(r.From) && isPhrase(r.To) && !strings.HasSuffix(r.To, ending)
}

// endsWithLawNumber reports whether some words end with the brackets that give a law's number.
func endsWithLawNumber(s string) bool {
	open := strings.LastIndex(s, "（")
	return open >= 0 && lawNumberBrackets(s[open:]) > 0
}

// inTitle reports whether the words before these are the start of a cited law's title: the 会社 of 会社法第五条.
func inTitle(after string) bool {
	rest := strings.TrimLeftFunc(after, func(c rune) bool { return law.IsKanji(c) && c != '第' })
	run := after[:len(after)-len(rest)]
	cited := law.ScanChain(rest, law.Statute).Size > 0 || lawNumberBrackets(rest) > 0
	return cited && phrase.Ends(run, "法", "法施行令", "法施行規則")
}

// newWordsOf returns a replacement's new words as they go into a text. Where whole items are quoted, ／
// stands for a line break.
func newWordsOf(r *Replacement) string {
	if !strings.HasPrefix(r.To, "／") && !strings.HasPrefix(r.From, "／") {
		return r.To
	}
	return strings.ReplaceAll(strings.Trim(r.To, "／"), "／", "\n")
}

// settleOverlaps returns the edits that can all be made, in order, and those that are unsure or contradict each other.
// A general replacement yields to any other, and longer words win over words inside them.
// Of two claims on the same words, the more particular wins.
func settleOverlaps(edits []edit) (kept, conflicting []edit) {
	for _, e := range edits {
		yields, clashes := false, false
		for _, other := range edits {
			switch {
			case !e.meets(other.span), e.span == other.span && e.words == other.words:
			case e.general && !other.general:
				yields = true
			case other.general && !e.general, e.span != other.span && e.holds(other.span):
			case e.span != other.span && other.holds(e.span), other.weight() > e.weight():
				yields = true
			case other.weight() == e.weight():
				clashes = true
			}
		}
		if (clashes || e.unsure) && !yields {
			conflicting = append(conflicting, e)
		} else if !yields {
			kept = append(kept, e)
		}
	}
	slices.SortStableFunc(kept, func(a, b edit) int { return a.start - b.start })
	return kept, conflicting
}

// weight ranks an edit for a case above one for all cases, and one in a named provision above one in many.
func (e edit) weight() (weight int) {
	if e.Case != "" {
		weight = 2
	}
	if e.named {
		weight++
	}
	return weight
}
