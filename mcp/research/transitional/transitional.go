// Package transitional finds the rules in a law's 附則 that bear on one of its provisions. An amending
// law's 附則 keeps the article numbers of its own day, so each number is followed through the revisions
// that are held or, where those do not reach, checked against the rule's subject.
package transitional

import (
	"cmp"
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/transition"
)

// Basis says why a rule is taken to bear on a provision.
type Basis uint8

// The bases, from the most certain.
const (
	// Followed: it cites the number that the provision had then. The law's own 附則 is always so, because
	// amendments keep its numbers up to date.
	Followed Basis = iota
	// SameSubject: the revisions of its day are not held, but the provision is on the rule's subject.
	SameSubject
	// SameNumber: it cites this number, which may have been another provision's in its day.
	SameNumber
	// SubjectOnly: it names no article, and its caption is that of the provision or of a division around it.
	SubjectOnly
)

// Rule is a provision of a 附則 that bears on the one asked about.
type Rule struct {
	Place law.Place
	Index int // in the text
	// Paragraphs are those of it that do, in order.
	Paragraphs []int
	// Amendment is the number of the law that it came with, or "" in the law's own 附則.
	Amendment string
	// EnforcedOn is when that law's changes took effect, if the mirror knows of just one such day.
	EnforcedOn law.Day
	Basis      Basis
	// NumberThen is the number by which it cites the provision, if that is not today's.
	NumberThen law.Num
	// Lasting says that it applies 当分の間.
	Lasting bool

	year int // the latest that it may reach
}

// Of returns every rule on an article of the 本則, a paragraph of one, or an appendix. None is left out for
// its age. Those most likely to matter come first: what applies 当分の間 under the law's own 附則, then those
// that cite it, from the latest.
func Of(ctx context.Context, s *source.Session, text *source.Text, found law.Found) ([]Rule, error) {
	if found.InSuppl() || found.Kind != law.Article && found.Kind != law.Appendix || found.Deleted() {
		return nil, nil
	}
	b, err := bookOf(s, text)
	if err != nil || len(b.entries) == 0 {
		return nil, err
	}
	m := newMatcher(s, text, found, b)
	if err := m.learnNumbers(ctx); err != nil {
		return nil, err
	}
	var rules []Rule
	for _, e := range b.entries {
		rule, err := m.match(e)
		if err != nil {
			return nil, err
		}
		if rule.Paragraphs != nil {
			rules = append(rules, m.described(rule, e))
		}
	}
	slices.SortStableFunc(rules, func(a, b Rule) int {
		return cmp.Or(a.rank()-b.rank(), b.year-a.year, b.Place.Suppl-a.Place.Suppl)
	})
	return rules, nil
}

func (r Rule) rank() int {
	switch {
	case r.Lasting && r.Amendment == "":
		return 0
	case r.Basis == SubjectOnly:
		return 2
	}
	return 1
}

// Found returns the rule's provision.
func (r Rule) Found(text *source.Text) (law.Found, error) {
	node, err := text.Node(r.Index)
	return law.Found{Address: law.Address{Place: r.Place}, Index: r.Index, Provision: node, Node: node}, err
}

// Reading is a rule with its words, and with what promulgated amendments will do to it.
type Reading struct {
	Rule
	Caption string
	// Parts are its Paragraphs.
	Parts []*law.Node
	Ahead []history.Step
}

// Read returns a rule's words, and its future.
func Read(ctx context.Context, s *source.Session, text *source.Text, rule Rule) (Reading, error) {
	reading := Reading{Rule: rule}
	found, err := rule.Found(text)
	if err != nil {
		return reading, err
	}
	reading.Caption = law.Caption(found.Provision)
	for _, paragraph := range found.Provision.All("Paragraph") {
		if slices.Contains(rule.Paragraphs, paragraph.Number().Head()) {
			reading.Parts = append(reading.Parts, paragraph)
			reading.Caption = cmp.Or(reading.Caption, paragraph.Child("ParagraphCaption").Text())
		}
	}
	for i := rule.Index - 1; i >= 0 && reading.Caption == "" && text.Provisions[i].Kind == law.Article && text.Provisions[i].Suppl == rule.Place.Suppl; i-- {
		head, err := text.Head(i) // articles in a row share the first one's caption
		if err != nil {
			return reading, err
		}
		reading.Caption = law.Caption(head)
	}
	forecast, err := history.Pending(ctx, s, text, found)
	reading.Ahead = forecast.Steps
	return reading, err
}

// described completes a rule that matched.
func (m *matcher) described(rule Rule, e entry) Rule {
	rule.Index, rule.Place = e.index, m.text.Provisions[e.index].Place
	rule.Amendment = m.amendment(e)
	rule.year = max(e.Year, ref.Year(cmp.Or(rule.Amendment, m.text.Revision.Num)))
	if e.Years > 0 { // the period may begin on any day that its 附則 mentions
		for _, other := range m.book.entries {
			if m.text.Provisions[other.index].Suppl == rule.Place.Suppl {
				rule.year = max(rule.year, other.Year)
			}
		}
		rule.year += e.Years
	}
	if days := m.daysOf(rule.Amendment); days.From == days.To && days.complete {
		rule.EnforcedOn = days.From
	}
	slices.Sort(rule.Paragraphs)
	rule.Paragraphs = slices.Compact(rule.Paragraphs)
	return rule
}

// bySubject reports whether a rule has a paragraph that names no article and is on the provision's subject.
func (m *matcher) bySubject(e entry) bool {
	return e.General > 0 && transition.Names(e.Subject, m.caption, m.divisions)
}
