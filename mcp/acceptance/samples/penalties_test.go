package samples

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/penalty"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// loosePenalty draws penal paragraphs without the rules that find them.
var loosePenalty = regexp.MustCompile(`(?:死刑|懲役|禁錮|罰金|拘留|科料|過料)[^。]{0,12}に処(?:する。|し、)`)

type penalProvision struct {
	law   string
	point clause.Point
}

func TestWritePenalties(t *testing.T) {
	s := newSample(t, "penalties.md")
	drawn := pool[penalProvision]{size: sampleSize}
	for _, l := range s.laws {
		if l.ID[3:5] != "AC" || l.ID == "335AC0000000105" {
			continue
		}
		text := s.open(l.ID)
		for _, point := range s.penalPoints(clause.NewLaw(text.Document, text.Self())) {
			drawn.offer(s.Rand, func() penalProvision { return penalProvision{l.ID, point} })
		}
	}
	slices.SortFunc(drawn.kept, func(a, b penalProvision) int {
		return cmp.Or(cmp.Compare(a.law, b.law), a.point.Provision-b.point.Provision, a.point.Paragraph-b.point.Paragraph, a.point.Item.Compare(b.point.Item))
	})
	s.printf("# Penal provisions (%d of %d)\n\nIs each linked to the provisions whose breach it punishes, with the right punishment and corporate fine?", sampleSize, drawn.seen)
	s.printf("A provision that is only applied by another (第十条において準用する第五条) is linked by the applying one. One that names no provision is linked to none.")
	s.printf("Links are listed by paragraph. A provision that only changes the duty's words (読み替えて適用する場合を含む), or that is itself an offence, is not linked.")
	s.printf("One that builds on another offence (過失により前項の罪を犯した者) is linked \"through\" it to what that one is linked to, and to that offence's own provision; only the first such offence is shown.")
	for first := 0; first < len(drawn.kept); {
		end := first
		for end < len(drawn.kept) && drawn.kept[end].law == drawn.kept[first].law {
			end++
		}
		s.writeLaw(first, drawn.kept[first:end])
		first = end
	}
}

func (s *sample) mainClauses(l *clause.Law) []*clause.Clause {
	var all []*clause.Clause
	for i, p := range l.Doc.Provisions {
		if p.IsMainArticle() {
			clauses, err := l.Clauses(i)
			s.check(err)
			all = append(all, clauses...)
		}
	}
	return slices.DeleteFunc(all, func(c *clause.Clause) bool { return c.InTable })
}

// penalPoints returns each penal paragraph or, where it has items, each of those.
func (s *sample) penalPoints(l *clause.Law) []clause.Point {
	var points []clause.Point
	for _, c := range s.mainClauses(l) {
		lead := c
		if c.Node.Tag == "Item" {
			lead = c.Parent
		} else if c.Node.Tag != "Paragraph" || c.Node.Child("Item") != nil {
			continue
		}
		if phrase.Has(lead.Text(), "に処") && loosePenalty.MatchString(lead.Text()) && c.Text() != "削除" {
			points = append(points, c.Point)
		}
	}
	return points
}

// linked is what one offence was found to bear on.
type linked struct {
	sentence               string
	direct, via, corporate []string
	general                int
}

func (s *sample) writeLaw(number int, drawn []penalProvision) {
	text := s.open(drawn[0].law)
	l := clause.NewLaw(text.Document, text.Self())
	clauses := s.mainClauses(l)
	links := s.links(l, clauses)
	s.printf("\n## %s %s", l.Self.ID, head(l.Self.Title, 40))
	for _, c := range clauses {
		if c.Node.Tag == "Paragraph" && phrase.Has(c.Text(), "を罰する", "に対しても各本条") && phrase.Has(c.Text(), "に対し") {
			words := c.Text()
			if _, after, found := strings.Cut(words, "に関し"); found {
				words = after
			}
			s.printf("両罰規定 %s: …%s%s", l.Address(c.Point).Label(), words, c.Below())
		}
	}
	for n, p := range drawn {
		c := clauses[slices.IndexFunc(clauses, func(c *clause.Clause) bool { return c.Point == p.point })]
		words := c.Text() + c.Below()
		if c.Item != "" {
			words = ends(c.Parent.Text(), 30, 50) + "／" + words
		}
		s.printf("\n%d. %s %s", number+n+1, l.Address(c.Point).Label(), head(words, 600))
		found := cmp.Or(links[l.Address(c.Point)], links[l.Address(c.Up(1))], &linked{sentence: "(not found)"})
		s.printf("→ %s | links: %s | corporate: %s", found.sentence, head(strings.Join(found.direct, " "), 400), cmp.Or(strings.Join(found.corporate, "; "), "none"))
		if len(found.via) > 0 || found.general > 0 {
			s.printf("  after the order: %s | as a general clause: %d paragraphs", head(strings.Join(found.via, " "), 80), found.general)
		}
	}
}

// links asks about every paragraph of a law, and files the answers under the offences.
func (s *sample) links(l *clause.Law, clauses []*clause.Clause) map[law.Address]*linked {
	table, err := penalty.Read(l)
	s.check(err)
	links := map[law.Address]*linked{}
	for _, c := range clauses {
		if c.Node.Tag != "Paragraph" {
			continue
		}
		penalties, err := table.For(l, c.Point)
		s.check(err)
		for i := range penalties {
			p := &penalties[i]
			links[p.Address] = cmp.Or(links[p.Address], &linked{sentence: p.Sentence})
			links[p.Address].add(p, shortLabel(l.Address(c.Point)))
		}
	}
	return links
}

func (k *linked) add(p *penalty.Penalty, duty string) {
	switch {
	case p.General:
		k.general++
	case len(p.Via) > 0:
		k.via = append(k.via, duty)
	case !p.Itself && p.Builds != nil:
		k.direct = append(k.direct, duty+"(through "+shortLabel(*p.Builds)+")")
	case !p.Itself:
		k.direct = append(k.direct, duty)
	}
	if p.Itself && len(k.direct) > 0 {
		return // the duty settles which rule of a 両罰規定 applies
	}
	for i := range p.Corporate {
		c := &p.Corporate[i]
		words := c.Label() + " " + wording.CorporateSentence(c)
		if c.Limit != "" {
			words += " (in part)"
		}
		if !slices.Contains(k.corporate, words) {
			k.corporate = append(k.corporate, words)
		}
	}
}

// shortLabel writes 39条の2第7項.
func shortLabel(a law.Address) string { return strings.TrimPrefix(a.Label(), "第") }
