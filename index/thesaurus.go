package index

import (
	_ "embed"
	"math"
	"strings"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

//go:embed thesaurus.txt
var thesaurusText string

// meaning is an entry of the thesaurus.
type meaning struct {
	legal    [][]string
	everyday bool // statutes do not use the entry's own word
}

// boilerplate is how questions are put, whatever they are about.
const boilerplate = `教えて 教えく 下さ 正しい 誤って 誤り 適切 次の 以下の 記述 説明として 選択肢 条文 規定 根拠 法律で 法律は 法律上は 法的 何条 何 場合 必要 可能
	定め 関す 関し 係る 基づ 対し 対す 該当 当た 具体的 内容は 方法は 制度 ルール 知りた 我が 私 自分 本当 一般的 及び 又は 並び 若しく 等 際 的 方 事 者 時 出来
	当社 当方 弊社 本件 判例 趣旨に照らし 照らし 甲 乙 丙 丁 取扱いは 考え 事例`

// longestEntry is the most characters that an entry's word can have.
const longestEntry = 14

var thesaurus = sync.OnceValue(func() map[string]meaning {
	entries := map[string]meaning{}
	for word := range strings.FieldsSeq(boilerplate) {
		entries[law.Fold(word)] = meaning{}
	}
	for line := range strings.Lines(law.Fold(thesaurusText)) {
		at := strings.IndexAny(line, ">+")
		if at < 0 || line[0] == '#' {
			continue
		}
		for word := range strings.FieldsSeq(law.KanjiNumbers(line[:at])) {
			m := entries[word]
			m.everyday = line[at] == '>'
			for legal := range strings.FieldsSeq(line[at+1:]) {
				m.legal = append(m.legal, strings.Split(legal, "|"))
			}
			entries[word] = m
		}
	}
	return entries
})

// entryAt returns the longest entry of the thesaurus that starts at a position, and its length.
func entryAt(text []rune, at int) (int, meaning) {
	joined := func(i int) bool { return i > 0 && i < len(text) && scriptOf(text[i-1]) == scriptOf(text[i]) }
	for end := min(len(text), at+longestEntry); end > at; end-- {
		m, ok := thesaurus()[string(text[at:end])]
		if !ok {
			continue
		}
		// 家 is not in 国家, nor スト in リスト, nor boilerplate in 必要経費.
		s := scriptOf(text[at])
		mustStandAlone := end-at == 1 || m.legal == nil || s == latin || s == katakana && end-at <= 3
		if !mustStandAlone || !joined(at) && (!joined(end) || scriptOf(text[end]) == hiragana) {
			return end - at, m
		}
	}
	return 0, meaning{}
}

//go:embed topics.txt
var topicsText string

// hintedLaws returns, by title, the laws that a folded question's words show it to be about. A word that
// points to several laws counts less for each.
func hintedLaws(question string) map[string]float32 {
	hinted := map[string]float32{}
	for line := range strings.Lines(topicsText) {
		words, laws, isEntry := strings.Cut(line, "@")
		if !isEntry || line[0] == '#' || !containsAny(question, strings.Fields(law.Fold(words))) {
			continue
		}
		titles := strings.Fields(laws)
		for _, title := range titles {
			hinted[title] = max(hinted[title], float32(1/math.Sqrt(float64(len(titles)))))
		}
	}
	return hinted
}
