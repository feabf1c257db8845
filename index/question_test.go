package index

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestQuestionsAreReadIntoWords(t *testing.T) {
	for _, c := range []struct{ question, has, lacks string }{
		{"クビになった", "解雇", ""},
		{"36協定とは", "時間外", ""},
		{"SNSへの投稿", "電気通信", ""},
		{"国家の責任", "国家", "建物"},
		{"リストの作成", "リスト", "争議行為"},
		{"必要経費の範囲", "必要経費", ""},
		{"届出が必要な場合の根拠条文", "届出", "必要 場合"},
		{"20年の占有", "二十年", ""},
	} {
		words := readQuestion(c.question).words
		if !slices.Contains(words, c.has) || slices.ContainsFunc(strings.Fields(c.lacks), func(w string) bool { return slices.Contains(words, w) }) {
			t.Errorf("%s: read as %v; want %s and not %s", c.question, words, c.has, c.lacks)
		}
	}
}

func TestEveryThesaurusEntryCanBeFound(t *testing.T) {
	for line := range strings.Lines(thesaurusText) {
		if line[0] != '#' && line != "\n" && strings.Count(line, " > ")+strings.Count(line, " + ") != 1 {
			t.Errorf("not an entry: %q", line)
		}
	}
	for word, m := range thesaurus() {
		if utf8.RuneCountInString(word) > longestEntry {
			t.Errorf("%s is too long", word)
		}
		if slices.Contains(slices.Concat(m.legal...), "") {
			t.Errorf("%s has an empty meaning", word)
		}
	}
}

func TestAQuestionsFormIsRead(t *testing.T) {
	q := readQuestion("当社は、甲土地（以下「本件土地」といいます。）を買い受けました。これは「課税仕入れ」の経過措置に該当しますか。")
	asked := map[string]bool{}
	for _, c := range q.clues {
		asked[c.words[0]] = c.asked
	}
	for word, want := range map[string]bool{"土地": false, "買受": false, "課税": true} {
		if got, isClue := asked[word]; !isClue || got != want {
			t.Errorf("%s: a clue %v, asked %v; want asked %v", word, isClue, got, want)
		}
	}
	for _, word := range []string{"当社", "甲土"} {
		if _, isClue := asked[word]; isClue {
			t.Errorf("%s is a clue", word)
		}
	}
	if !slices.Equal(q.quoted, []string{"課税仕入れ"}) || !q.wantsSuppl || q.wantsAppendix || q.hinted["消費税法"] != 1 {
		t.Errorf("read as %+v", q)
	}
}

func TestEveryMeasureHasItsWeights(t *testing.T) {
	w := QuestionWeights()
	for measure, name := range map[int]string{lawTopic: "lawTopic", textFit: "textFit", isCited: "isCited", passageFit: "passageFit", measures - 1: "purpose"} {
		if w.Names[measure] != name {
			t.Errorf("weights.txt has %q where fit.go has %s", w.Names[measure], name)
		}
	}
	if slices.ContainsFunc(w.Proposal[passageFit:], func(weight float32) bool { return weight != 0 }) {
		t.Error("the proposal weighs a measure that needs the text")
	}
}
