// Package transition reads the transitional rules (経過措置) in a law's 附則: which articles each one names,
// and what its caption says that it is about. It does no I/O.
package transition

import (
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Rules is the version of the way that rules are read. Raise it when a 附則 may read differently.
const Rules = 1 + 100*ref.Rules

// Rule is a provision of a 附則 that says when or how some of the 本則 applies.
type Rule struct {
	// Subject is its caption without the words that all have: 時効 for （時効に関する経過措置）. It may be "".
	Subject string
	Cites   []Cite
	// General is the number of a paragraph that is a transitional rule and names no article, or 0.
	General int
	// Year is the latest year that its rules mention, or 0.
	Year int
	// Years is the longest period for which one of them runs (三年を経過する日までの間), or 0.
	Years int
}

// Cite is a provision of the 本則 that a rule names, by the number that it had in the rule's own day.
type Cite struct {
	In int // the paragraph of the rule
	// First and Last are the ends of a range, or the same address twice. They have no items.
	First, Last law.Address
	// Former says that the number is of the text before the amendment: 旧法第五条.
	Former bool
	// Lasting says that its sentence applies 当分の間.
	Lasting bool
}

// Covers reports whether the citation takes in an article or appendix or, unless it is 0, its paragraph.
func (c Cite) Covers(a law.Address) bool {
	if a.Title != "" || c.First.Title != "" {
		return a.Title != "" && c.First.Title != "" && law.SameAppendix(a.Title, c.First.Title)
	}
	if !a.Num.Between(c.First.Num, c.Last.Num) {
		return false
	}
	fromStart := a.Num != c.First.Num || a.Paragraph >= c.First.Paragraph
	toEnd := a.Num != c.Last.Num || c.Last.Paragraph == 0 || a.Paragraph <= c.Last.Paragraph
	return a.Paragraph == 0 || fromStart && toEnd
}

// Key identifies a provision of a 附則 across a law's revisions, by its words and its amending law.
func Key(o *law.Outline, i int) uint64 {
	p := o.Provisions[i]
	return xxh3.HashStringSeed(o.Suppls[p.Suppl-1].AmendLawNum, p.Sum)
}

// Reader collects the rules of a law's revisions, reading each 附則 once. It is not safe for concurrent use.
type Reader struct {
	// Rules are by Key.
	Rules map[uint64]Rule

	seen map[uint64]bool
}

// NewReader returns a reader for the revisions of one law.
func NewReader() *Reader { return &Reader{Rules: map[uint64]Rule{}, seen: map[uint64]bool{}} }

// Skip notes that Rules has those of a revision already.
func (r *Reader) Skip(o *law.Outline) {
	for i, p := range o.Provisions {
		if p.Suppl > 0 {
			r.seen[Key(o, i)] = true
		}
	}
}

// Read adds the rules of a revision of self.
func (r *Reader) Read(doc *law.Document, self ref.Law) error {
	catalog := sync.OnceValue(func() ref.Catalog { return ref.NewLaws([]ref.Law{self}) })
	for end := 0; end < len(doc.Provisions); {
		start := end
		suppl, known := doc.Provisions[start].Suppl, true
		for ; end < len(doc.Provisions) && doc.Provisions[end].Suppl == suppl; end++ {
			known = known && (suppl == 0 || r.seen[Key(doc.Outline, end)])
		}
		if known {
			continue
		}
		if err := r.readSuppl(doc, &self, catalog(), start, end); err != nil {
			return err
		}
	}
	return nil
}

// notRules are the captions of provisions that name articles and say nothing of how those apply.
var notRules = []string{"施行期日", "検討", "への委任", "の一部改正）", "見直し"}

func (r *Reader) readSuppl(doc *law.Document, self *ref.Law, catalog ref.Catalog, start, end int) error {
	resolver := ref.SupplResolver(doc, self, catalog, start)
	amends := doc.Suppls[doc.Provisions[start].Suppl-1].AmendLawNum != ""
	var caption string
	for i := start; i < end; i++ {
		key := Key(doc.Outline, i)
		r.seen[key] = true
		if doc.Provisions[i].Kind == law.Appendix {
			continue
		}
		node, err := doc.Node(i)
		if err != nil {
			return err
		}
		if own := law.Caption(node); own != "" || node.Tag != "Article" { // else it shares the one above
			caption = own
		}
		analysis, err := resolver.Provision(i)
		if err != nil {
			return err
		}
		p := provisionReader{self: self, node: node, caption: caption, amends: amends}
		if rule := p.rule(analysis.References); len(rule.Cites) > 0 || rule.General > 0 {
			r.Rules[key] = rule
		}
	}
	return nil
}

// provisionReader reads one provision of a 附則.
type provisionReader struct {
	self    *ref.Law
	node    *law.Node
	caption string
	amends  bool // the 附則 came with an amending law
}

func (p provisionReader) rule(references []ref.Reference) Rule {
	var rule Rule
	naming := map[int]bool{} // the paragraphs that name an article of any law
	for i := range references {
		r := &references[i]
		naming[r.From.Paragraph] = naming[r.From.Paragraph] || r.Num != "" && !r.InSuppl() && r.Form != ref.Relative
		if !p.governs(r) {
			continue
		}
		cite := Cite{In: r.From.Paragraph, First: withoutItem(r.Address), Former: r.Doubt == ref.FormerText}
		cite.Lasting = strings.Contains(r.Sentence, "当分の間") || strings.Contains(r.Sentence, "当分ノ")
		cite.Last = cite.First
		if r.IsRange() && !r.Through.Num.Before(r.Num) {
			cite.Last = withoutItem(r.Through)
		}
		if len(rule.Cites) == 0 {
			rule.Subject = Subject(p.captionOf(cite.In))
		}
		if !slices.Contains(rule.Cites, cite) {
			rule.Cites = append(rule.Cites, cite)
		}
		rule.Year = max(rule.Year, latestYear(r.Sentence))
		rule.Years = max(rule.Years, yearsRunning(r.Sentence))
	}
	if p.amends {
		p.addGeneral(&rule, naming)
	}
	return rule
}

func withoutItem(a law.Address) law.Address {
	a.Item, a.Subitem = "", ""
	return a
}

// captionOf returns the caption that a paragraph stands under. Those outside any article have their own.
func (p provisionReader) captionOf(paragraph int) string {
	caption := p.caption
	for _, n := range p.node.All("Paragraph") {
		if own := n.Child("ParagraphCaption").Text(); own != "" && n.Number().Head() <= paragraph {
			caption = own
		}
	}
	return caption
}

// governs reports whether a reference is to a provision of this law's 本則 that the sentence is a rule on.
func (p provisionReader) governs(r *ref.Reference) bool {
	former := r.Doubt == ref.FormerText
	switch {
	case r.Law != p.self || !r.Certain() && !former || r.InQuotation || r.InSuppl() || r.Num == "" && r.Title == "":
		return false
	case r.Modifies:
		return true
	case !p.amends && (former || !keepsOldLaw(r.Sentence)): // there 旧法 is a law that this one replaced
		return false
	case containsAny(p.captionOf(r.From.Paragraph), notRules):
		return false
	}
	// 新法第二条に規定する事業者 only borrows a term.
	after := r.Sentence[r.End:]
	borrows := strings.HasPrefix(after[ref.Qualifiers(after):], "に規定する")
	return !borrows || !inBrackets(r) && (former || keepsOldLaw(r.Sentence))
}

func inBrackets(r *ref.Reference) bool {
	return slices.ContainsFunc(law.Brackets(r.Sentence), func(b law.Bracket) bool { return b.Start < r.Start && r.Start < b.End })
}

// keepsOldLaw reports whether a sentence leaves some cases under the law as it was.
func keepsOldLaw(sentence string) bool {
	return containsAny(sentence, []string{"従前の例", "なおその効力を有する", "従前ノ例"})
}

// addGeneral notes the first paragraph that is worded as a transitional rule and names no article.
func (p provisionReader) addGeneral(rule *Rule, naming map[int]bool) {
	for _, paragraph := range p.node.All("Paragraph") {
		number := paragraph.Number().Head()
		subject := Subject(p.captionOf(number))
		if subject == "" || naming[number] || len(rule.Cites) > 0 && subject != rule.Subject {
			continue
		}
		if text := paragraph.Child("ParagraphSentence").Text(); keepsOldLaw(text) || containsAny(text, []string{"適用する。", "適用しない。"}) {
			rule.Subject, rule.General = subject, number
			rule.Year = max(rule.Year, latestYear(text))
			return
		}
	}
}

// latestYear returns the latest year that a sentence mentions, or 0.
func latestYear(sentence string) int {
	latest := 0
	for _, era := range []string{"令和", "平成"} {
		for rest := sentence; strings.Contains(rest, era); rest = rest[len(era):] {
			rest = rest[strings.Index(rest, era):]
			latest = max(latest, ref.Year(rest))
		}
	}
	return latest
}

// yearsRunning returns the 三 of 三年を経過する日までの間, or 0.
func yearsRunning(sentence string) int {
	before, _, found := strings.Cut(sentence, "年を経過する日までの間")
	if !found {
		return 0
	}
	years, _ := law.ScanNumber(before[len(strings.TrimRight(before, "一二三四五六七八九十")):])
	return years
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
