package define

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

const (
	unquotedScope = `(?:(?:この|本)(?:法律|政令|省令|府令|規則|命令|勅令|法|令|編|章|節|款|条)|(?:[第前][一二三四五六七八九十百]*[条項](?:の[一二三四五六七八九十]+)?)+)`
	unquotedTerm  = `、?([^、。「」（）]{1,25}?)(?:とは|トハ|と称するのは|というのは|ト称スルハ)`
)

var (
	// firstUnquoted captures the scope and the term of この法律で使用者とは、…をいう, as older Acts write it.
	firstUnquoted = phrase.Pattern(`^(` + unquotedScope + `)(?:で|において|に於て|ニ於テ)` + unquotedTerm)
	// nextUnquoted captures each further term of the sentence: …をいい、賃金とは.
	nextUnquoted = phrase.Pattern(`(?:をいい|を謂い|ヲ謂ヒ)` + unquotedTerm)
)

// mayStateUnquoted looks for words that every statement without 「」 has.
func mayStateUnquoted(text string) bool {
	return phrase.Has(text, "とは", "トハ", "称するのは", "というのは", "称スルハ") && phrase.Has(text, "をいう", "をいい", "を言う", "を云う", "を謂", "ヲ謂", "ヲ云")
}

// unquoted reads a statement whose terms are not in 「」.
func (e *extractor) unquoted(s *clause.Sentence) {
	if !phrase.Starts(s.Text, "この", "本", "前", "第") || !mayStateUnquoted(s.Text) {
		return
	}
	masked := phrase.Mask(s.Text)
	first := firstUnquoted().FindStringSubmatchIndex(masked)
	if first == nil {
		return
	}
	matches := append([][]int{{0, first[1], first[4], first[5]}}, nextUnquoted().FindAllStringSubmatchIndex(masked, -1)...)
	for i, match := range matches {
		d := Definition{Form: Stated, Sentence: s, Words: clause.Span{End: len(s.Text)}, scopeIn: s, scopeWords: clause.Span{End: first[3]}}
		d.Term, _, _ = strings.Cut(masked[match[2]:match[3]], "\x00")
		d.Meaning = clause.Span{Start: match[1], End: len(s.Text)}
		if i+1 < len(matches) {
			d.Meaning.End = max(matches[i+1][2], d.Meaning.Start)
		}
		if !strings.HasSuffix(d.Term, "こ") { // …することは
			e.add(d)
		}
	}
}
