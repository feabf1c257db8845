package define

import (
	"cmp"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Head is what an index keeps of a definition.
type Head struct {
	Term string
	// Formal marks a sentence or an item that is there to define the term, in words of its own.
	Formal bool
}

// Heads returns the head of each definition in a document's ith provision, in the order of Extract. They
// depend on nothing but the provision's XML, which is parsed only if it may hold a definition.
func Heads(doc *law.Document, i int) ([]Head, error) {
	xml, err := doc.XML(i)
	if err != nil || !mayDefine(xml) {
		return nil, err
	}
	node, err := doc.Node(i)
	if err != nil {
		return nil, err
	}
	var heads []Head
	for _, d := range Extract(clause.Read(i, node)) {
		head := Head{Term: strings.Clone(d.Term)} // or it would pin the whole file
		if d.Form <= Listed {
			_, borrowed := d.Borrowed()
			head.Formal = !borrowed
		}
		heads = append(heads, head)
	}
	return heads, nil
}

// mayDefine looks for words of which every definition has one.
func mayDefine(xml string) bool {
	return phrase.Has(xml, "」と", "同じ。", "用語", "定義", "字句の意義", "」ト") || mayStateUnquoted(xml)
}

// Extract returns the definitions in the clauses of one provision, in text order.
func Extract(clauses []*clause.Clause) []*Definition {
	e := extractor{clauses: clauses}
	for _, c := range clauses {
		if rereads(c) {
			continue
		}
		e.listed(c)
		for _, s := range c.Sentences {
			first := len(e.found)
			e.unquoted(s)
			e.quoted(s)
			e.bracketed(s)
			slices.SortStableFunc(e.found[first:], func(a, b *Definition) int { return cmp.Compare(a.Words.End, b.Words.End) })
		}
	}
	return e.found
}

type extractor struct {
	clauses []*clause.Clause
	found   []*Definition
}

// longestTerm is in bytes. Longer quoted words are a passage, not a term.
const longestTerm = 60 * phrase.Wide

func (e *extractor) add(d Definition) {
	if d.Term != "" && len(d.Term) <= longestTerm {
		e.found = append(e.found, &d)
	}
}

// rereads reports whether a clause is in a 読替え table, whose words are those of other provisions.
func rereads(c *clause.Clause) bool {
	if !c.InTable {
		return false
	}
	for c.InTable && c.Parent != nil {
		c = c.Parent
	}
	return slices.ContainsFunc(c.Sentences, func(s *clause.Sentence) bool {
		return phrase.Has(s.Text, "読み替え", "読替え", "掲げる字句")
	})
}

// quoted reads the forms that put the term in 「」.
func (e *extractor) quoted(s *clause.Sentence) {
	for at := 0; ; {
		next := phrase.Index(s.Text[at:], "」")
		if next < 0 {
			return
		}
		at += next + phrase.Wide
		after := s.Text[at:]
		switch {
		case phrase.Starts(after, "とは", "トハ", "と称するのは", "ト称スルハ", "というのは"):
			e.stated(s, at)
		case phrase.Starts(after, "という", "といい", "と総称", "と略称", "と称す", "と呼ぶ", "ト称ス", "ト謂フ"):
			e.named(s, at)
		}
	}
}

// quotedTerms returns the list of quotations that text ends with, 「A」、「B」又は「C」, and where it starts.
// There is none inside a longer quotation.
func quotedTerms(text string) (terms []string, start int) {
	for rest := text; strings.HasSuffix(rest, "」"); {
		open := strings.LastIndex(rest, "「")
		if open < 0 || strings.Count(rest[open:], "」") > 1 {
			break
		}
		terms = append(terms, rest[open+phrase.Wide:len(rest)-phrase.Wide])
		start = open
		rest = phrase.TrimEnd(rest[:open], "又は", "及び", "若しくは", "並びに", "または", "および", "・")
		rest = strings.TrimSuffix(rest, "、")
	}
	if phrase.Quoted(text[:start]) {
		return nil, 0
	}
	slices.Reverse(terms)
	return terms, start
}

// stated reads 「X」とは, whose quotation ends at an offset.
func (e *extractor) stated(s *clause.Sentence, end int) {
	terms, start := quotedTerms(s.Text[:end])
	meaning := end + strings.Index(s.Text[end:], "は") + phrase.Wide
	d := Definition{Form: Stated, Sentence: s, Words: clause.Span{End: len(s.Text)}}
	d.Meaning = clause.Span{Start: max(meaning, end+len("トハ")), End: len(s.Text)}
	if next := strings.Index(s.Text[d.Meaning.Start:], "」とは"); next >= 0 {
		_, nextStart := quotedTerms(s.Text[:d.Meaning.Start+next+phrase.Wide])
		d.Meaning.End = max(nextStart, d.Meaning.Start)
	}
	d.scopeIn, d.scopeWords = e.statedScope(s, start)
	for _, d.Term = range terms {
		e.add(d)
	}
}

// statedScope finds the words before 「X」とは that say where it holds. A definition without any shares
// those of the one before it in its clause, or those of the sentence that opens its list.
func (e *extractor) statedScope(s *clause.Sentence, start int) (*clause.Sentence, clause.Span) {
	from := phrase.Inside(s.Text[:start])
	masked := phrase.Mask(s.Text[from:start])
	for _, boundary := range [...]string{"。", "いい、", "を、", "とし、"} {
		if at := strings.LastIndex(masked, boundary); at >= 0 {
			from += at + len(boundary)
			masked = masked[at+len(boundary):]
		}
	}
	if scope := (clause.Span{Start: from, End: start}); namesPlace(s.Text[from:start]) {
		return s, scope
	}
	for _, d := range slices.Backward(e.found) {
		if d.Form == Stated && d.Sentence.Clause == s.Clause {
			return d.scopeIn, d.scopeWords
		}
	}
	return leadScope(s.Clause)
}

// named reads （以下「X」という。）, whose quotation ends at an offset.
func (e *extractor) named(s *clause.Sentence, end int) {
	terms, start := quotedTerms(s.Text[:end])
	if len(terms) == 0 {
		return
	}
	open := phrase.Opening(s.Text[:start])
	scope := lastStatement(s.Text, open, start)
	words := s.Text[scope.Start:scope.End]
	if !phrase.Has(words, "以下", "において") && (open < 0 || words != "") {
		return
	}
	if at := strings.LastIndex(words, "以下"); at > 0 && !exceptWords().MatchString(words[:at]) {
		scope.Start += at // トンで表した量をいい、以下
	}
	d := Definition{Form: Named, Sentence: s, Words: clause.Span{End: len(s.Text)}, scopeIn: s, scopeWords: scope}
	d.Meaning.End = scope.Start
	if open >= 0 {
		d.Words.End = closing(s.Text, open)
		d.Words.Start = phrase.Inside(s.Text[:open])
		d.Meaning = clause.Span{Start: d.Words.Start, End: open}
		if comma := strings.LastIndex(phrase.Mask(s.Text[d.Words.Start:open]), "、"); comma >= 0 {
			d.Meaning.Start += comma + phrase.Wide
		}
	}
	for _, d.Term = range terms {
		e.add(d)
	}
}

// bracketed reads X（…。以下同じ。）.
func (e *extractor) bracketed(s *clause.Sentence) {
	for at := 0; ; {
		next := phrase.Index(s.Text[at:], "同じ")
		if next < 0 {
			return
		}
		same := at + next
		at = same + phrase.Wide
		if !phrase.Starts(s.Text[same:], "同じ。", "同じ）") || phrase.Quoted(s.Text[:same]) {
			continue
		}
		if open := phrase.Opening(s.Text[:same]); open >= 0 {
			e.bracket(s, open, same)
		}
	}
}

// bracket reads the brackets that open at one offset and have 同じ at another.
func (e *extractor) bracket(s *clause.Sentence, open, same int) {
	scope := lastStatement(s.Text, open, same)
	words := s.Text[scope.Start:scope.End]
	if !phrase.Ends(strings.TrimSuffix(words, "、"), "以下", "において", "においても", "について", "で", "中") {
		return
	}
	if at := strings.LastIndex(words, "、以下"); at >= 0 && !exceptWords().MatchString(words[:at]) {
		scope.Start += at + phrase.Wide
	}
	d := Definition{Sentence: s, scopeIn: s, scopeWords: scope}
	d.Meaning = clause.Span{Start: open + phrase.Wide, End: scope.Start}
	meaning := phrase.Plain(s.Text[d.Meaning.Start:d.Meaning.End])
	if meaning == "" || strings.HasPrefix(s.Text[d.Meaning.Start:], "「") && strings.HasSuffix(s.Text[:d.Meaning.End], "」という。") { // the quoted name is the term
		return
	}
	d.Form = bracketForm(meaning)
	d.Words.End = closing(s.Text, open)
	host := host{before: s.Text[:open], meaning: meaning, form: d.Form, later: func(words string) int { return e.recurrences(words, s, d.Words.End) }}
	d.Term, d.Words.Start = host.term()
	e.add(d)
}

// recurrences counts some words in the provision after an offset in a sentence.
func (e *extractor) recurrences(words string, s *clause.Sentence, offset int) int {
	count := strings.Count(s.Text[offset:], words)
	for _, c := range e.clauses {
		for _, later := range c.Sentences {
			if later.Order > s.Order {
				count += strings.Count(later.Text, words)
			}
		}
	}
	return count
}

func bracketForm(meaning string) Form {
	first, _, _ := strings.Cut(meaning, "。")
	switch {
	case phrase.Has(meaning, "をいう", "をいい"):
		return Explained
	case phrase.Ends(first, "含む", "含むものとする"):
		return Widened
	case phrase.Ends(first, "除く", "限る", "除くものとする", "限るものとする", "含まない"):
		return Narrowed
	}
	return Replaced
}

// lastStatement returns the words up to an offset since the last full stop in the brackets that open at
// another, which is -1 outside brackets.
func lastStatement(text string, open, end int) clause.Span {
	start := 0
	if open >= 0 {
		start = open + phrase.Wide
	}
	if stop := strings.LastIndex(phrase.Mask(text[start:end]), "。"); stop >= 0 {
		start += stop + phrase.Wide
	}
	return clause.Span{Start: start, End: end}
}
