package law

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// NameKey is the form in which names of laws are compared. It ignores width, case, spaces, old
// kanji, the choice of katakana or hiragana, and the trailing 抄 of an excerpt.
func NameKey(name string) string {
	name = strings.TrimSuffix(strings.TrimSpace(norm.NFKC.String(Typed(name))), " 抄")
	return strings.Map(func(r rune) rune {
		switch r = FoldRune(r); {
		case unicode.IsSpace(r):
			return -1
		case r >= 'ァ' && r <= 'ヶ':
			return r - 'ァ' + 'ぁ'
		}
		return r
	}, name)
}

// InnerTitle returns the bracketed part of a title such as
// 明治三十二年法律第四十号（失火ノ責任ニ関スル法律）, which is what people call that law, or "".
func InnerTitle(title string) string {
	number, rest, ok := strings.Cut(strings.TrimSuffix(title, "　抄"), "（")
	inner, closed := strings.CutSuffix(rest, "）")
	if !ok || !closed || !LooksLikeLawNum(number) {
		return ""
	}
	return inner
}

// CutLawNum splits a name from the law number in brackets after it: 民法（明治29年法律第89号）.
func CutLawNum(s string) (name, number string, ok bool) {
	open := strings.LastIndexAny(s, "（(")
	if open <= 0 {
		return "", "", false
	}
	number = strings.Trim(s[open:], "（()）")
	return strings.TrimSpace(s[:open]), number, LooksLikeLawNum(number)
}

var (
	lawNumForm = regexp.MustCompile(`^(明治|大正|昭和|平成|令和)\d+年.*(\d号|憲法|令|決定|規則[\d-]+)$`)
	firstYear  = regexp.MustCompile(`^(..)1年`)
	serial     = regexp.MustCompile(`\d+号$`)
	monthDay   = regexp.MustCompile(`年\d+月\d+日`)
)

// LawNumKey is the form in which law numbers (法令番号) are compared. It ignores the numerals' style
// and the month and day that a 附則 adds: 平成元年六月二八日法律第三九号 is 平成1年法律39号.
func LawNumKey(number string) string { //nolint:revive // LawNum is 法令番号, and Num is an article's number
	key := Arabic(strings.Replace(NameKey(number), "元年", "1年", 1))
	if strings.HasSuffix(key, "号") { // without a serial number, the date is what tells laws apart
		key = monthDay.ReplaceAllString(key, "年")
	}
	return strings.NewReplacer("第", "", "、", "・").Replace(key)
}

// OfficialLawNum writes a law number as e-Gov does: 平成1年法律39号 becomes 平成元年法律第三十九号.
func OfficialLawNum(number string) string {
	key := serial.ReplaceAllString(firstYear.ReplaceAllString(LawNumKey(number), "${1}元年"), "第$0")
	return KanjiNumbers(key)
}

// LooksLikeLawNum reports whether s has the form of a law number.
func LooksLikeLawNum(s string) bool {
	return strings.Contains(s, "年") && lawNumForm.MatchString(LawNumKey(s))
}

// IsID reports whether s has the form of a law id (法令ID): 129AC0000000089.
func IsID(s string) bool {
	if len(s) != 15 {
		return false
	}
	for i := range len(s) {
		if c := s[i]; (c < '0' || c > '9') && (i < 3 || c|0x20 < 'a' || c|0x20 > 'z') {
			return false
		}
	}
	return true
}

// RevisionID is a 法令履歴ID: the law's id, the enforcement date and the amending law's id.
type RevisionID string

// ParseRevisionID checks the form of a revision id. Old lists have lower-case hex in their ids.
func ParseRevisionID(s string) (RevisionID, bool) {
	if len(s) != 40 || s[15] != '_' || s[24] != '_' || !IsID(s[:15]) || !IsID(s[25:]) {
		return "", false
	}
	if _, err := ParseDay(s[16:24]); err != nil {
		return "", false
	}
	return RevisionID(strings.ToUpper(s)), true
}

// LawID returns the id of the law that this is a revision of.
func (id RevisionID) LawID() string { return string(id[:15]) }

// Date returns the enforcement date (施行日), which may be provisional.
func (id RevisionID) Date() Day { return Day(id[16:20] + "-" + id[20:22] + "-" + id[22:24]) }

// AmendingID returns the id of the amending law, or "" for a law as first enacted.
func (id RevisionID) AmendingID() string {
	if strings.Trim(string(id[25:]), "0") == "" {
		return ""
	}
	return string(id[25:])
}
