package define

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Borrowed reports whether the definition only points to another of the same term: 会社法第二条第三号に規定
// する子会社をいう. The span holds the citations of which one is meant.
func (d *Definition) Borrowed() (clause.Span, bool) {
	masked := phrase.Mask(d.Sentence.Text[d.Meaning.Start:d.Meaning.End])
	meaning := strings.TrimLeft(masked, "、")
	if d.Form.Adjusts() {
		return clause.Span{}, false
	}
	if strings.HasPrefix(meaning, "それぞれ") {
		return d.Meaning, strings.Contains(meaning, d.Term) && phrase.Has(meaning, "に規定する")
	}
	head, named := strings.CutSuffix(phrase.TrimEnd(masked, "をいう。", "をいい、", "を、"), d.Term)
	head = strings.TrimRight(head, "\x00")
	cited := phrase.TrimEnd(head, "に規定する", "に掲げる", "に定める", "の")
	if !named || cited == head || d.Form != Named && phrase.Has(cited, "を", "のうち", "であ", "に規定する") {
		return clause.Span{}, false
	}
	span := clause.Span{Start: d.Meaning.Start, End: d.Meaning.Start + len(cited)}
	if last := strings.LastIndex(cited, "に規定する"); last >= 0 {
		span.Start += last
	}
	return span, endsWithCitation(strings.TrimRight(cited, "\x00"))
}

// Adopts reports whether a sentence gives the law's terms the meanings that they have in other laws:
// この省令において使用する用語は、法において使用する用語の例による.
func Adopts(text string) bool {
	return phrase.Has(text, "用語の例によ", "用語の例と同", "用語と同一の意味", "用語の意義の例", "用語の定義によ", "用語の意義と同")
}

// Cites reports whether the words before a term send the reader to another provision for its meaning, and
// returns where that citation ends: 第二条に規定する子会社.
func Cites(before string) (end int, ok bool) {
	cited, ok := strings.CutSuffix(before, "に規定する")
	return len(cited), ok
}

// Declares reports whether the term at an offset is the one that the definition itself puts forward.
func (d *Definition) Declares(s *clause.Sentence, offset int) bool {
	if d.Form == Listed {
		return s.Clause == d.Sentence.Clause && s.Column == d.Sentence.Column-1
	}
	if d.Form == Stated {
		return s == d.Sentence && offset < d.Meaning.Start && phrase.Starts(s.Text[offset:], d.Term+"と", d.Term+"ト")
	}
	return s == d.Sentence && d.Form >= Explained && d.Words.Start <= offset && offset < d.Meaning.Start
}

// ExplainedInPlace reports whether the words after a term give it a meaning for that one place: （…をいう。）.
func ExplainedInPlace(after string) bool {
	return strings.HasPrefix(after, "（") && strings.HasSuffix(after[:closing(after, 0)], "をいう。）")
}
