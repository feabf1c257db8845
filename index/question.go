package index

import (
	_ "embed"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// clue is one thing to look for in a provision.
type clue struct {
	words  []string // folded; any one will do
	weight float32
}

// What a clue weighs, before its rarity is counted.
const (
	stemWeight     = 0.5
	everydayWeight = 0.3 // rare in statutes because it is colloquial, not because it is telling
	legalWeight    = 1.2 // the legal word for an everyday one
	relatedWeight  = 0.6 // a legal word beside one that statutes use too
)

//go:embed thesaurus.txt
var thesaurusText string

// meaning is an entry of the thesaurus.
type meaning struct {
	legal    [][]string
	everyday bool // statutes do not use the entry's own word
}

// boilerplate is how questions are put, whatever they are about.
const boilerplate = `教え 下さ 正しい 誤って 誤り 適切 次の 以下の 記述 説明として 選択肢 条文 規定 根拠 法律で 法律は 法律上は 法的 何条 何 場合 必要 可能
	定め 関す 関し 係る 基づ 対し 対す 該当 当た 具体的 内容は 方法は 制度 ルール 知りた 我が 私 自分 本当 一般的 及び 又は 並び 若しく 等 際 的 方 事 者 時 出来`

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

type script uint8

const (
	otherScript script = iota
	hiragana
	kanji
	katakana
	latin
)

func scriptOf(r rune) script {
	switch {
	case r >= 'ぁ' && r <= 'ゖ':
		return hiragana
	case r >= 'ァ' && r <= 'ヺ' || r == 'ー':
		return katakana
	case r >= 'a' && r <= 'z':
		return latin
	case r >= '一' && r <= '鿿' || r > 0x3000 && unicode.Is(unicode.Han, r):
		return kanji
	}
	return otherScript
}

// reading is a question taken apart. Japanese writes its content words in kanji and katakana, so the
// changes of script stand in for a dictionary.
type reading struct {
	text  string // folded
	clues []clue
	// words are the question's own words and their legal equivalents, whole.
	words []string
	// phrases are its runs of three characters that have a kanji, particles included.
	phrases []string
}

func readQuestion(question string) reading {
	q := reading{text: law.KanjiNumbers(law.Fold(question))}
	text := []rune(q.text)
	weights := slices.Repeat([]float32{1}, len(text))
	for i := 0; i < len(text); {
		size, m := entryAt(text, i)
		for j := i; j < i+size; j++ {
			if m.legal == nil {
				text[j] = ' '
			} else if m.everyday {
				weights[j] = everydayWeight
			}
		}
		for _, words := range m.legal {
			weight := float32(relatedWeight)
			if m.everyday {
				weight = legalWeight
			}
			q.add(clue{words: words, weight: weight})
			q.words = append(q.words, words...)
		}
		i += max(size, 1)
	}
	var end int
	for start := 0; start < len(text); start = end {
		s := scriptOf(text[start])
		for end = start + 1; end < len(text) && scriptOf(text[end]) == s; {
			end++
		}
		if s >= kanji {
			q.addWord(text[start:end], weights[start:end], s)
		}
	}
	for i := 0; i+3 <= len(text) && len(q.phrases) < maxClues; i++ {
		scripts := []script{scriptOf(text[i]), scriptOf(text[i+1]), scriptOf(text[i+2])}
		if slices.Contains(scripts, kanji) && !slices.Contains(scripts, otherScript) {
			q.phrases = append(q.phrases, string(text[i:i+3]))
		}
	}
	return q
}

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

func (q *reading) addWord(word []rune, weights []float32, s script) {
	switch {
	case len(word) == 1 && s == kanji:
		q.add(clue{words: []string{string(word)}, weight: stemWeight * weights[0]})
		return
	case len(word) == 1:
		return
	case s != kanji: // a part of a loanword means nothing
		q.add(clue{words: []string{string(word)}, weight: slices.Min(weights)})
	default:
		// A compound says more than a short word, but not as much more as it has pairs.
		share := float32(1 / math.Sqrt(float64(min(len(word), 5)-1)))
		for i := range len(word) - 1 {
			q.add(clue{words: []string{string(word[i : i+2])}, weight: share * min(weights[i], weights[i+1])})
		}
	}
	q.words = append(q.words, string(word))
}

func (q *reading) add(c clue) {
	if i := slices.IndexFunc(q.clues, func(other clue) bool { return slices.Equal(c.words, other.words) }); i >= 0 {
		q.clues[i].weight = max(q.clues[i].weight, c.weight)
	} else {
		q.clues = append(q.clues, c)
	}
}

// in reports whether a folded text has the clue.
func (c *clue) in(text string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return strings.Contains(text, word) })
}
