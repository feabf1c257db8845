package law

// IsKanji reports whether a character is a kanji, counting 々 and 〇.
func IsKanji(r rune) bool {
	return r >= 0x3400 && r <= 0x9FFF || r >= 0xF900 && r <= 0xFAFF || r >= 0x20000 && r <= 0x3FFFF || r == '々' || r == '〇'
}

// IsHiragana reports whether a character is a hiragana.
func IsHiragana(r rune) bool { return r >= 'ぁ' && r <= 'ゖ' }

// IsKatakana reports whether a character is a full-width katakana, counting ー.
func IsKatakana(r rune) bool { return r >= 'ァ' && r <= 'ヶ' || r == 'ー' }

// Circled returns the value of ① to ㊿, by which commentaries number paragraphs, or 0.
func Circled(r rune) int {
	switch {
	case r >= '①' && r <= '⑳':
		return int(r-'①') + 1
	case r >= '㉑' && r <= '㉟':
		return int(r-'㉑') + 21
	case r >= '㊱' && r <= '㊿':
		return int(r-'㊱') + 36
	}
	return 0
}
