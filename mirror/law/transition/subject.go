package transition

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Subject returns what a caption says that a transitional rule is about: 時効 for （時効に関する経過措置）. It is
// "" for a caption that names no subject, such as （経過措置） or （民法の一部改正に伴う経過措置）.
func Subject(caption string) string {
	caption = strings.Trim(caption, "（）")
	for _, ending := range []string{"に関する経過措置", "に係る経過措置", "についての経過措置", "の経過措置", "に関する特例", "の特例", "に関する適用区分", "の適用区分"} {
		if subject, _, found := strings.Cut(caption, ending); found && !containsAny(subject, []string{"改正", "その他"}) {
			return strings.TrimSuffix(strings.TrimSuffix(subject, "等"), "の適用")
		}
	}
	return ""
}

// Topic is the words of a caption or a subject, as its pairs of neighbouring kanji or katakana.
type Topic []string

// TopicOf returns the topic of a caption or a subject.
func TopicOf(words string) Topic {
	var topic Topic
	start := -1 // of the character before, if that is part of a word
	for i, r := range words {
		if !law.IsKanji(r) && !law.IsKatakana(r) || r == '等' {
			start = -1
			continue
		}
		if start >= 0 {
			if pair := words[start : i+utf8.RuneLen(r)]; !slices.Contains(topic, pair) {
				topic = append(topic, pair)
			}
		}
		start = i
	}
	return topic
}

// In returns how many of the topic's pairs a text has.
func (t Topic) In(text string) (count int) {
	for _, pair := range t {
		if strings.Contains(text, pair) {
			count++
		}
	}
	return count
}

// ShareIn returns the share of the topic's pairs that a text has, from 0 to 1.
func (t Topic) ShareIn(text string) float64 { return float64(t.In(text)) / float64(max(len(t), 1)) }

// Names reports whether a subject is that of an article with this caption, under divisions with those
// titles. It is enough that one member of a list is: 無効 of 無効及び取消し.
func Names(subject, caption string, divisions []string) bool {
	caption = strings.TrimSuffix(strings.Trim(caption, "（）"), "等")
	names := func(phrase string) bool {
		phrase = strings.TrimSuffix(phrase, "等")
		isTitle := func(title string) bool {
			_, name, _ := strings.Cut(title, "　")
			return strings.TrimSuffix(name, "等") == phrase
		}
		const shortestPart = 3 // characters: 届出 is part of too many captions
		return phrase != "" && (phrase == caption || slices.ContainsFunc(divisions, isTitle) ||
			utf8.RuneCountInString(phrase) >= shortestPart && strings.Contains(caption, phrase))
	}
	if names(subject) {
		return true
	}
	members := strings.Split(strings.ReplaceAll(strings.ReplaceAll(subject, "及び", "、"), "並びに", "、"), "、")
	return len(members) > 1 && slices.ContainsFunc(members, names)
}
