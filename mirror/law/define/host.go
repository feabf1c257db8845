package define

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// host is the words before a pair of brackets that define them. Nothing marks where the term starts, so
// it is the noun that they end with, unless the brackets or later words repeat a longer phrase.
type host struct {
	before  string
	meaning string // what the brackets say, without their own brackets
	form    Form
	later   func(words string) int // how often the provision has those words after the brackets
}

// endsWithCitation recognises the host of 第五条（第十条において準用する場合を含む。以下同じ。）, which is no term.
func endsWithCitation(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	if !strings.ContainsRune("条項号章節款定表文書段で一二三四五六七八九十百", last) && !clause.IsSubitemLabel(last) {
		return false
	}
	return citationEnd().MatchString(text[max(0, len(text)-20*phrase.Wide):])
}

var citationEnd = phrase.Pattern(`(?:[第同前次本][一二三四五六七八九十百千各]*[条項号章節款](?:の[一二三四五六七八九十百]+)*[ア-ン]?|の規定|各号|別表[第一二三四五六七八九十の]*)(?:各号|本文|ただし書|前段|後段|まで|の表)*$`)

// withoutBrackets returns a text without the brackets that it ends with.
func withoutBrackets(text string) string {
	for strings.HasSuffix(text, "）") {
		open := phrase.Opening(text[:len(text)-phrase.Wide])
		if open < 0 {
			break
		}
		text = text[:open]
	}
	return text
}

// term returns the term and where it starts, or "".
func (h host) term() (string, int) {
	text := withoutBrackets(h.before) // X（…）（…。以下同じ。）
	if terms, start := quotedTerms(text); len(terms) == 1 {
		return terms[0], start
	}
	if endsWithCitation(text) {
		return "", 0
	}
	start := nounStart(text)
	if repeated := h.repeated(text); repeated < start {
		start = repeated
	} else if start = wordStart(text, start); start < len(text) {
		list := h.listStart(text, start)
		if list == len(text) {
			return "", 0
		}
		start = min(list, h.phraseStart(text, start))
	}
	if start == len(text) || !h.isTerm(text, start) {
		return "", 0
	}
	return text[start:], start
}

// repeated returns where the phrase starts that both the host and its meaning end with: 納税の告知（…の
// 規定による納税の告知をいう。）. Without one, it returns the end of the text.
func (h host) repeated(text string) int {
	meaning, _, explains := strings.Cut(h.meaning, "をい")
	if !explains {
		return len(text)
	}
	meaning = strings.TrimSuffix(meaning, "」")
	start := len(text)
	for at := len(text); at > 0 && len(text)-at < longestTerm; {
		r, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
		if !strings.HasSuffix(meaning, text[at:]) || r == '、' || phrase.Starts(text[at:], "規定", "掲げる", "定める", "当該", "その他") {
			break
		}
		head := meaning[:len(meaning)-len(text[at:])]
		cited := phrase.Ends(head, "に規定する", "「", "に掲げる", "に定める", "による", "その他の") || endsWithCitation(strings.TrimSuffix(head, "の"))
		if cited && !phrase.Starts(text[at:], "の", "に", "を") && (nounStart(text[:at+size]) >= at || !inNoun(r)) {
			start = at
		}
	}
	return start
}

// Verbs and conjunctions that end like a noun's okurigana.
var notOkurigana = []string{
	"及び", "並び", "対し", "関し", "際し", "因り", "従い", "伴い", "除き", "限り", "係り", "を受け", "を行い", "を有し", "に当たり", "但し", "若し", "再び",
	"ない", "正しい", "新しい", "著しい", "等しい", "難い", "高い", "低い", "近い", "多い", "長い", "短い", "早い", "遅い", "良い", "重い", "軽い",
}

// kanaWords are written in hiragana inside nouns, most because their kanji are not in common use.
var kanaWords = []string{
	"まちづくり", "ものづくり", "づくり", "あつせん", "あっせん", "ぱちんこ", "しゆんせつ", "しゅんせつ", "こども", "たばこ", "あへん", "まぐろ", "はしけ", "てんかん",
	"みなし", "ばいじん", "でん", "とん", "ばい", "けん", "がん", "じん", "ふん", "せん", "てん", "かん", "きん", "ほう", "ごみ", "ども", "えい", "へい", "ひな", "いす", "漁ろう", "おもちや", "おもちゃ", "ほ", "ろ",
}

// nounStart returns where the noun that a text ends with starts.
func nounStart(text string) int {
	start := len(text)
	for start > 0 {
		size := nounPiece(text[:start], text[start:])
		if size == 0 {
			break
		}
		start -= size
	}
	noun := text[start:]
	for _, lead := range [...]string{"当該", "・"} {
		if at := strings.LastIndex(noun, lead); at == 0 || at > 0 && lead != "・" {
			noun = noun[at+len(lead):]
		}
	}
	switch {
	case strings.HasPrefix(noun, "他") && strings.HasSuffix(text[:len(text)-len(noun)], "その"),
		strings.HasPrefix(noun, "各") && len(noun) > 2*phrase.Wide && !phrase.Starts(noun, "各省", "各種", "各庁"):
		noun = noun[phrase.Wide:]
	}
	if at := citationInNoun().FindStringIndex(noun); at != nil && at[1] < len(noun) {
		noun = noun[at[1]:]
	}
	return len(text) - len(noun)
}

// citationInNoun matches the start of 第五条中役員 and of 場合役員, which are two words.
var citationInNoun = phrase.Pattern(`^(?:.*(?:[条項号]|規定)中|場合|以下)`)

// nounPiece returns the size of the last piece of text if it belongs to the noun that goes on with rest.
func nounPiece(text, rest string) int {
	r, size := utf8.DecodeLastRuneInString(text)
	if inNoun(r) || strings.ContainsRune("・－―‐／", r) && rest != "" {
		return size
	}
	if !law.IsHiragana(r) {
		return 0
	}
	if word := phrase.TrimEnd(text, kanaWords...); word != text {
		return len(text) - len(word)
	}
	if size := infixSize(text, rest); size > 0 {
		return size
	}
	if strings.HasSuffix(text, "ため") && strings.HasPrefix(rest, "池") || r == 'し' && strings.HasPrefix(rest, "尿") || r == 'と' && strings.HasPrefix(rest, "畜") {
		return len(text) - len(phrase.TrimEnd(text, "ため", "し", "と"))
	}
	stem := phrase.TrimEnd(text, "もり", "わせ", "かり", "がり", "まり", "らし", "け", "き", "み", "り", "し", "い", "え", "げ", "れ", "め", "ち", "び", "ぎ", "せ", "立て", "当て", "建て")
	last, _ := utf8.DecodeLastRuneInString(stem)
	if stem == text || phrase.Ends(text, notOkurigana...) || !inNoun(last) && r != 'て' {
		return 0
	}
	return len(text) - len(stem)
}

// infixSize returns the size of the kana that join two parts of one noun, or 0: the 当たり of 一株当たり純利益,
// and the name of the fish in 一年魚かんぱち養殖業.
func infixSize(text, rest string) int {
	stem := strings.TrimRightFunc(text, law.IsHiragana)
	rate := rest != "" && strings.HasSuffix(text, "当たり") && !strings.HasSuffix(text, "に当たり")
	fish := strings.HasSuffix(stem, "年魚") && strings.HasPrefix(rest, "養殖")
	if rate || fish {
		return len(text) - len(stem)
	}
	return 0
}

// suffixStart returns where the last words of a text start to match a pattern, or the end of the text.
func suffixStart(pattern *regexp.Regexp, text string) int {
	from := max(0, len(text)-24*phrase.Wide)
	if match := pattern.FindStringIndex(text[from:]); match != nil {
		return from + match[0]
	}
	return len(text)
}

// isTerm reports whether the words that a host ends with can be told from other uses of the same noun.
func (h host) isTerm(text string, start int) bool {
	term := text[start:]
	if label, size := utf8.DecodeRuneInString(term); size == len(term) && clause.IsSubitemLabel(label) { // the end of a citation
		return false
	}
	if h.form == Explained {
		return len(term) > phrase.Wide || !slices.Contains(vagueNouns, term)
	}
	qualified := !phrase.Ends(text[:start], "、", "は", "が", "を", "に", "により", "当該", "その") && start > 0
	return (!slices.Contains(vagueNouns, term) || !qualified && len(term) > phrase.Wide) && !quantity().MatchString(term) && !strings.HasSuffix(text, "この法律")
}

var quantity = phrase.Pattern(`^(?:明治|大正|昭和|平成|令和)?[〇一二三四五六七八九十百千万億・]+(?:[年月日円倍割人歳]間?|週間|箇月|年度|時間)?$`)

// dayOfYear matches the end of その年十二月三十一日.
var dayOfYear = phrase.Pattern(`^年[一二三四五六七八九十]+月[一二三四五六七八九十]+日$`)

// measure captures the figure in 四八・八デシベル, where the brackets are about the unit.
var measure = phrase.Pattern(`^([〇一二三四五六七八九十百千万・]+)[ァ-ー]+$`)

// wordStart corrects the start of a noun that does not begin where its kanji do. It returns the end of the
// text if the noun may begin anywhere in the kana before it.
func wordStart(text string, start int) int {
	before, noun := text[:start], text[start:]
	last, _ := utf8.DecodeLastRuneInString(before)
	if figure := measure().FindStringSubmatch(noun); figure != nil {
		return start + len(figure[1])
	}
	lead := strings.TrimRightFunc(before, law.IsHiragana)
	opens := (lead == "" || strings.HasSuffix(lead, "、")) && start-len(lead) <= 3*phrase.Wide // a short word in kana begins the phrase
	isFamily := phrase.Starts(noun, "科", "属", "類") && !phrase.Starts(noun, "科学", "科目", "科料", "属性", "類似", "類型", "類別")
	switch {
	case strings.HasSuffix(before, "その他") && phrase.Starts(noun, "利益剰余金", "資本剰余金", "有価証券評価差額金"):
		return start - len("その他")
	case strings.HasSuffix(before, "その") && dayOfYear().MatchString(noun):
		return start - len("その")
	case !law.IsHiragana(last):
		return start
	case opens && (isFamily || !strings.ContainsRune("のなにはもるためつでてとをがばらしりだおくずうそびち", last)): // なす科植物, かき養殖業
		return len(lead)
	case isFamily:
		return len(text)
	case !strings.ContainsRune("のにをはがとでもやへるたなくうすつむぐぶきてらりばしずびれちかめえけ", last) && !phrase.Ends(before, notOkurigana...) && !strings.HasSuffix(before, "しい"):
		return len(text)
	}
	return start
}
