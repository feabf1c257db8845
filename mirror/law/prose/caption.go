package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Captions are the captions (見出し) of one law.
type Captions struct {
	articles map[string]law.Num // by folded caption: the first article that has it
	all      strings.Builder
}

// Add notes an article's caption.
func (c *Captions) Add(article law.Num, caption string) {
	key := fold(caption)
	if c.articles == nil {
		c.articles = map[string]law.Num{}
	}
	if _, seen := c.articles[key]; !seen && key != "" {
		c.articles[key] = article
		c.all.WriteString(key + "\n")
	}
}

// remark matches the brackets that comment on a citation rather than title it.
var remark = phrase.Pattern(`[。「:0-9a-zA-Z]|^(?:以下|なお|ただし|但し|いわゆる|特に|例えば|上記|前記|下記|前掲|後掲|本件|本契約|当社|弊社|原告の|被告の|甲|乙|現行|改正|同|注|※|第.{1,6}[条項号])|` +
	`(?:参照|参考|後述|前述|上述|抜粋|抄|要旨|要約|概要|引用|類推|類推適用|準用|原文|傍線|筆者|省略|重要|必須|注意|確認|確認中|確認済|検討中|未確認|新設|改正|改正後|施行|現在|時点|同旨|別紙|前段|後段|本文|ただし書|但書|柱書|各号|` +
	`強行規定|任意規定|強行法規|努力義務|一般条項|一般規定|根拠|条文|主張|見解|立場|論点|争点|ポイント|判例|通説|の場合|のみ|など|ほか|[うくすつぬむるいただりみてでもはにをず])$`)

// Describes reports whether a bracket is the caption, or a part of it.
func Describes(bracket, caption string) bool {
	key := fold(bracket)
	return key != "" && strings.Contains(fold(caption), key)
}

// IsRemark reports whether a bracket cannot be meant as a caption, unless an article has just that one.
func IsRemark(bracket string) bool { return remark().MatchString(bracket) }

var everyLaw = wordsOf("目的 定義 趣旨 総則 通則 雑則 罰則 適用 範囲 適用範囲 適用除外 施行期日 経過措置 委任 その他")

// IsDistinctive reports whether a caption says enough to tell one law's article from another's.
func IsDistinctive(caption string) bool {
	return utf8.RuneCountInString(caption) > 1 && !everyLaw.has(caption)
}

// Contradicts reports whether a claim's bracket gives an article a caption on another subject. headings
// are the article's caption and the titles of the divisions around it. If the bracket is another
// article's caption, that article is returned.
//
// A paraphrase (使用者責任 for 使用者等の責任) is no contradiction, and neither is a word that the law's
// captions never use (慰謝料). An editor's gloss is one only if it is another article's caption too.
func (c *Captions) Contradicts(claim Claim, headings []string, text Wording) (wrong bool, owner law.Num) {
	bracket, around := claim.Bracket, strings.Join(headings, "")
	if Describes(bracket, around) {
		return false, ""
	}
	own := share(bracket, fold(around)+text.whole)
	owner, taken := c.articles[fold(bracket)]
	switch {
	case taken:
		return !claim.Gloss || own < 0.75, owner
	case claim.Gloss, IsRemark(bracket):
		return false, ""
	case particle().MatchString(bracket): // shaped as a caption is
		return own < 1.0/3, ""
	}
	return own < 0.5 && share(bracket, c.all.String()) >= 0.75, ""
}

var particle = phrase.Pattern(`[のにをと]|及び|又は`)

// share returns how much of some words' kanji stands in pairs that a folded text has too, or 1 if it
// has no pairs. Loanwords are left out: they are how people restate a statute (インボイス, システム).
func share(words, text string) float64 {
	total, shared := 0, 0
	for word := range strings.FieldsFuncSeq(words, func(r rune) bool { return !law.IsKanji(r) || r == '等' }) {
		if utf8.RuneCountInString(word) < 2 {
			continue
		}
		runes, counted := []rune(word), 0
		total += len(runes)
		for i := range len(runes) - 1 {
			if strings.Contains(text, fold(string(runes[i:i+2]))) {
				shared, counted = shared+i+2-max(i, counted), i+2
			}
		}
	}
	if total == 0 {
		return 1
	}
	return float64(shared) / float64(total)
}
