package define

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// listed reads an item or a row whose first column is a term, and whose last is its meaning.
func (e *extractor) listed(c *clause.Clause) {
	if len(c.Sentences) < 2 || c.Parent == nil {
		return
	}
	last := c.Sentences[len(c.Sentences)-1].Column
	heads, meanings := c.Column(last-1), c.Column(last)
	if last < 2 || len(heads) == 0 || !e.inListOfTerms(c, meanings[0].Text) {
		return
	}
	meaning := meanings[0]
	d := Definition{Form: Listed, Sentence: meaning, Words: clause.Span{End: len(meaning.Text)}}
	d.Meaning = d.Words
	d.scopeIn, d.scopeWords = leadScope(c)
	for _, d.Term = range headTerms(heads[0].Text, meaning.Text) {
		e.add(d)
	}
}

func (e *extractor) inListOfTerms(c *clause.Clause, meaning string) bool {
	if c.Node.Tag == "TableHeaderRow" || isHeadOfTerms(c) || phrase.Starts(meaning, "とは", "「") && strings.Contains(meaning, "とは") {
		return false
	}
	if c.Node.Tag == "TableRow" {
		first := slices.IndexFunc(e.clauses, func(row *clause.Clause) bool {
			return row.Parent == c.Parent && strings.HasPrefix(row.Node.Tag, "Table")
		})
		if isHeadOfTerms(e.clauses[first]) {
			return true
		}
	}
	return slices.ContainsFunc(c.Parent.Sentences, func(s *clause.Sentence) bool { return opensListOfTerms(s.Text) }) &&
		(c.Parent.Item == "" || !phrase.Has(c.Parent.Text(), "区分に応じ"))
}

// opensListOfTerms recognises 次の各号に掲げる用語の意義は、当該各号に定めるところによる and its kin.
func opensListOfTerms(text string) bool {
	text = phrase.Plain(text)
	return phrase.Has(text, "用語の意義", "用語の定義", "用語の意味", "の定義に従", "の定義によ", "字句の意義", "掲げる用語は", "語の意義は") &&
		phrase.Has(text, "次", "左", "各号", "欄")
}

// isHeadOfTerms recognises the row 用語｜定義.
func isHeadOfTerms(row *clause.Clause) bool {
	n := len(row.Sentences)
	return n >= 2 && row.Sentences[n-2].Text == "用語" && phrase.Ends(row.Sentences[n-1].Text, "定義", "意義", "意味")
}

// headTerms returns the terms in a list's first column. 「A又はB　それぞれ…」 defines two.
func headTerms(head, meaning string) []string {
	head = strings.TrimSpace(head)
	if terms, start := quotedTerms(head); len(terms) > 0 && start == 0 {
		return terms
	}
	if plain := phrase.Plain(head); strings.HasPrefix(head, plain) && plain != "" {
		head = plain
	}
	if !strings.HasPrefix(meaning, "それぞれ") {
		return []string{head}
	}
	return strings.Split(connectors.Replace(head), "、")
}

var connectors = strings.NewReplacer("又は", "、", "若しくは", "、", "及び", "、", "並びに", "、")

// leadScope finds the scope in the sentence that opens a list: この法律において、次の各号に….
func leadScope(c *clause.Clause) (*clause.Sentence, clause.Span) {
	for lead := c.Parent; lead != nil; lead = lead.Parent {
		for _, s := range lead.Sentences {
			masked := phrase.Mask(s.Text)
			end := len(masked)
			for _, word := range [...]string{"次の", "次に", "左の", "左に", "用語", "「"} {
				if at := strings.Index(masked[:end], word); at >= 0 {
					end = at
				}
			}
			if end < len(masked) && namesPlace(s.Text[:end]) && phrase.Has(masked, "用語", "定義", "意義") {
				return s, clause.Span{End: end}
			}
		}
	}
	return nil, clause.Span{}
}
