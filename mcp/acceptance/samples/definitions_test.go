package samples

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/define"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// loosePatterns draw what may be a definition of each form, without the rules that extract them. That of a
// list is matched against the sentence above an item or a row.
var loosePatterns = map[define.Form]*regexp.Regexp{
	define.Stated:    regexp.MustCompile(`」とは`),
	define.Listed:    regexp.MustCompile(`用語の(?:意義|意味|定義)|定義に|語の意義`),
	define.Named:     regexp.MustCompile(`」と(?:いう|いい|総称|略称|称す)`),
	define.Explained: regexp.MustCompile(`いう。[^。]{0,120}同じ[。）]`),
	define.Widened:   regexp.MustCompile(`含む。[^。]{0,120}同じ[。）]`),
	define.Narrowed:  regexp.MustCompile(`(?:除く|限る)。[^。]{0,120}同じ[。）]`),
}

const perForm = 60

type definitionPools struct {
	*sample
	extracted, drawn [define.Replaced + 1]pool[string]
}

func TestWriteDefinitions(t *testing.T) {
	s := definitionPools{sample: newSample(t, "definitions.md")}
	for form := range s.extracted {
		s.extracted[form].size, s.drawn[form].size = perForm, perForm
	}
	for _, l := range s.laws {
		text := s.open(l.ID)
		g := define.NewGlossary(clause.NewLaw(text.Document, text.Self()), nil)
		for i, p := range text.Provisions {
			if !p.InSuppl() && p.Kind != law.Appendix {
				s.offerProvision(g, i)
			}
		}
	}
	s.printf("# Definitions in main provisions\n\nPrecision: is 【the term】 defined here, with the right extent of words?")
	s.printf("Recall: if the place at ◆ is a definition of a term, was that term extracted? Words quoted for a 読替え, and brackets on a citation, define no term.")
	for form := range s.extracted {
		s.list(fmt.Sprintf("%s: precision", define.Form(form)), &s.extracted[form])
		s.list(fmt.Sprintf("%s: recall", define.Form(form)), &s.drawn[form])
	}
}

func (s *definitionPools) list(title string, p *pool[string]) {
	if p.seen > 0 {
		s.printf("\n## %s (%d of %d)\n", title, len(p.kept), p.seen)
	}
	for n, entry := range p.kept {
		s.printf("%d. %s", n+1, entry)
	}
}

func (s *definitionPools) offerProvision(g *define.Glossary, i int) {
	definitions, err := g.In(i)
	s.check(err)
	for _, d := range definitions {
		s.extracted[d.Form].offer(s.Rand, func() string {
			return fmt.Sprintf("%s %s 【%s】［%s］ %s", g.Self.ID, g.Address(d.Point()).Label(), d.Term, head(g.Scope(d).Words, 40), shown(d))
		})
	}
	clauses, err := g.Clauses(i)
	s.check(err)
	for _, c := range clauses {
		where := func() string { return g.Self.ID + " " + g.Address(c.Point).Label() + tableLead(c) }
		if c.Parent != nil && len(c.Sentences) > 0 && loosePatterns[define.Listed].MatchString(c.Parent.Text()) {
			s.drawn[define.Listed].offer(s.Rand, func() string {
				found := termsOf(definitions, func(d *define.Definition) bool { return d.Sentence.Clause == c && d.Form <= define.Listed })
				return fmt.Sprintf("%s %s◆%s → %s", where(), tail(c.Parent.Text(), 40), head(c.Text(), 50), found)
			})
		}
		for _, sentence := range c.Sentences {
			s.offerSentence(sentence, definitions, where)
		}
	}
}

func (s *definitionPools) offerSentence(sentence *clause.Sentence, definitions []*define.Definition, where func() string) {
	text := sentence.Text
	for form := range define.Replaced {
		if form == define.Listed || !phrase.Has(text, "」と", "同じ") {
			continue
		}
		for _, at := range loosePatterns[form].FindAllStringIndex(text, -1) {
			s.drawn[form].offer(s.Rand, func() string {
				open := max(phrase.Opening(text[:at[0]]), 0)
				found := termsOf(definitions, func(d *define.Definition) bool {
					if form <= define.Named {
						return d.Sentence == sentence && d.Form == form && strings.Contains(tail(text[:at[1]], 70), "「"+d.Term+"」")
					}
					return d.Sentence == sentence && d.Form > define.Named && d.Meaning.Start == open+phrase.Wide
				})
				before := tail(text[:at[0]], 60)
				if form > define.Named {
					before = tail(text[:open], 35) + ends(text[open:at[0]], 20, 25)
				}
				if quote := strings.LastIndex(text[:at[0]], "とあるのは"); quote >= 0 && phrase.Quoted(text[:open]) {
					before = head(text[quote:], 12) + before
				}
				return fmt.Sprintf("%s %s◆%s → %s", where(), before, head(text[at[0]:], 25), found)
			})
		}
	}
}

// tableLead returns the end of the sentence above the table that a clause is in, or "".
func tableLead(c *clause.Clause) string {
	if !c.InTable {
		return ""
	}
	for c.InTable && c.Parent != nil {
		c = c.Parent
	}
	return " (in the table under " + tail(c.Text(), 30) + ")"
}

func termsOf(definitions []*define.Definition, keep func(*define.Definition) bool) string {
	var terms string
	for _, d := range definitions {
		if keep(d) {
			terms += "【" + d.Term + "】"
		}
	}
	if terms == "" {
		return "(nothing)"
	}
	return tail(terms, 60)
}

// shown returns the words around a definition's term.
func shown(d *define.Definition) string {
	text := d.Sentence.Text
	switch d.Form {
	case define.Listed:
		return head(d.Text(), 70)
	case define.Stated:
		at := max(strings.Index(text, "「"+d.Term+"」"), 0)
		return ends(text[:at], 20, 15) + ends(text[at:], 50, 15)
	case define.Named:
		return tail(text[:d.Words.End], 90)
	}
	return tail(text[:d.Meaning.Start], 36) + ends(text[d.Meaning.Start:d.Words.End], 20, 50)
}
