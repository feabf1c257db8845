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
