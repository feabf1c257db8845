package index

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// clue is one thing to look for in a provision.
type clue struct {
	words  []string // folded; any one will do
	weight float32
	asked  bool // it is in a sentence that asks, and not only in the story that leads up to it
}

// What a clue weighs, before its rarity is counted.
const (
	repeatWeight   = 0.15
	stemWeight     = 0.5
	everydayWeight = 0.3 // rare in statutes because it is colloquial, not because it is telling
	legalWeight    = 1.2 // the legal word for an everyday one
	relatedWeight  = 0.6 // a legal word beside one that statutes use too
)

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
	case law.IsHiragana(r):
		return hiragana
	case law.IsKatakana(r):
		return katakana
	case r >= 'a' && r <= 'z':
		return latin
	case law.IsKanji(r):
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
	// quoted are the terms that it puts in brackets: 「税印」, 《課税売上割合》.
	quoted []string
	// length goes from 0 for a few words to 1 for a long story.
	length float32
	// It has words that ask for what a 附則, or an appendix, usually has.
	wantsSuppl, wantsAppendix bool
	hinted                    map[string]float32 // by a law's title
}

var (
	supplWords    = []string{"経過措置", "附則", "当分の間", "施行日", "施行期日", "いつから施行", "激変緩和"}
	appendixWords = []string{"別表", "様式", "税率", "税額", "いくら", "手数料の額", "一覧", "等級", "耐用年数"}
	askingEnds    = []string{"か。", "か?", "?", "ください", "下さい"}
)

// quotation matches a term in brackets, but not a name that the question coins: 以下「本件合併」といいます.
var quotation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^下])(?:「|《|\(\()([^「」《》()]{2,30})(?:」|》|\)\))`)
})

const mostQuoted = 8

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func readQuestion(question string) reading {
	q := reading{text: law.KanjiNumbers(law.Fold(question))}
	q.length = min(float32(utf8.RuneCountInString(q.text))/120, 1)
	q.wantsSuppl, q.wantsAppendix = containsAny(q.text, supplWords), containsAny(q.text, appendixWords)
	q.hinted = hintedLaws(q.text)
	for _, brackets := range quotation().FindAllStringSubmatch(q.text, mostQuoted) {
		q.quoted = append(q.quoted, brackets[1])
	}
	sentences := slices.DeleteFunc(strings.SplitAfter(q.text, "。"), func(s string) bool { return strings.TrimSpace(s) == "" })
	asks := func(sentence string) bool { return containsAny(sentence, askingEnds) }
	anyAsks := slices.ContainsFunc(sentences, asks)
	for i, sentence := range sentences {
		text, asked := []rune(sentence), asks(sentence) || !anyAsks && i == len(sentences)-1
		weights := q.addMeanings(text, asked)
		q.addWords(text, weights, asked)
		q.addPhrases(text)
	}
	return q
}

// addMeanings adds the legal words that the thesaurus gives for a sentence's, and blanks its boilerplate.
// It returns what each character then weighs.
func (q *reading) addMeanings(text []rune, asked bool) (weights []float32) {
	weights = slices.Repeat([]float32{1}, len(text))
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
			q.add(clue{words, weight, asked})
			q.words = append(q.words, words...)
		}
		i += max(size, 1)
	}
	return weights
}

// addWords cuts a sentence where its script changes.
func (q *reading) addWords(text []rune, weights []float32, asked bool) {
	var end int
	for start := 0; start < len(text); start = end {
		s := scriptOf(text[start])
		for end = start + 1; end < len(text) && scriptOf(text[end]) == s; {
			end++
		}
		if s >= kanji {
			q.addWord(text[start:end], weights[start:end], asked)
		}
		// Statutes write the noun of a compound verb without its kana: 買い受ける is 買受.
		if s == hiragana && end == start+1 && start > 0 && end < len(text) && strings.ContainsRune("いきしちみりけびえ", text[start]) &&
			law.IsKanji(text[start-1]) && law.IsKanji(text[end]) {
			q.add(clue{[]string{string(text[start-1]) + string(text[end])}, stemWeight * weights[start], asked})
		}
	}
}

func (q *reading) addPhrases(text []rune) {
	for i := 0; i+3 <= len(text); i++ {
		scripts, phrase := []script{scriptOf(text[i]), scriptOf(text[i+1]), scriptOf(text[i+2])}, string(text[i:i+3])
		if slices.Contains(scripts, kanji) && !slices.Contains(scripts, otherScript) && !slices.Contains(scripts, latin) && !slices.Contains(q.phrases, phrase) {
			q.phrases = append(q.phrases, phrase)
		}
	}
}

func (q *reading) addWord(word []rune, weights []float32, asked bool) {
	if len(word) > 2 && strings.ContainsRune("甲乙丙丁", word[0]) { // 甲土地 is the land of a story
		word, weights = word[1:], weights[1:]
	}
	switch s := scriptOf(word[0]); {
	case len(word) == 1 && s == kanji:
		q.add(clue{words: []string{string(word)}, weight: stemWeight * weights[0], asked: asked})
		return
	case len(word) == 1:
		return
	case s != kanji: // a part of a loanword means nothing
		q.add(clue{words: []string{string(word)}, weight: slices.Min(weights), asked: asked})
	default:
		// A compound says more than a short word, but not as much more as it has pairs.
		share := float32(1 / math.Sqrt(float64(min(len(word), 5)-1)))
		for i := range len(word) - 1 {
			q.add(clue{words: []string{string(word[i : i+2])}, weight: share * min(weights[i], weights[i+1]), asked: asked})
		}
	}
	q.words = append(q.words, string(word))
}

func (q *reading) add(c clue) {
	if i := slices.IndexFunc(q.clues, func(other clue) bool { return slices.Equal(c.words, other.words) }); i >= 0 {
		// A word that is repeated weighs a little more each time.
		known := &q.clues[i]
		known.weight = max(known.weight, c.weight) + repeatWeight*c.weight*c.weight/max(known.weight, c.weight)
		known.asked = known.asked || c.asked
	} else {
		q.clues = append(q.clues, c)
	}
}
