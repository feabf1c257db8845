package mirror

import (
	"slices"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/readas"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Role is what a citation stands for in a list of applications. It is zero in the graph's other lists.
type Role uint8

// The roles. A provision is applied or reworded unless an Excepted citation of the same Group takes it
// in, and no Restored one does: 第五条（第二項に限る。） is 第五条, excepted, with its 第二項 restored.
const (
	Applied Role = iota + 1
	Reworded
	Excepted
	Restored
)

// The graph files applications beside the citations, under the cited law's id with a suffix.
const (
	appliedSuffix  = ">" // all that applies or rewords its provisions
	rewordedSuffix = "!" // with an article's number: what rewords that article
)

// widestRewording is the most articles that one rewording is filed under.
const widestRewording = 60

// ApplicationEdges returns what the graph keeps of a provision's applications.
func ApplicationEdges(all []readas.Application) (edges []Edge) {
	group := 0
	file := func(a *readas.Application, s *readas.Scope, role Role, words string, except []readas.Scope) {
		c, ok := scopeCitation(s)
		if !ok {
			return
		}
		group++
		c.From, c.FromParagraph, c.Relation, c.Role, c.Group, c.Words = a.By.Place, a.By.Paragraph, ref.Cites, role, group, words
		if a.MutatisMutandis {
			c.Relation = ref.Applies
		}
		citations := appendExceptions(appendExceptions([]Citation{c}, s.Law, s.Except, Excepted), s.Law, except, Excepted)
		for _, list := range listsOf(s.Law.ID, &c) {
			for _, c := range citations {
				edges = append(edges, Edge{Link(list), c})
			}
		}
	}
	for i := range all {
		a := &all[i]
		for j := range a.Applies {
			file(a, &a.Applies[j], Applied, "", nil)
		}
		for _, subject := range a.Subjects() {
			file(a, subject.Scope, Reworded, strings.Join(subject.Words, "\n"), subject.Except)
		}
	}
	return edges
}

// listsOf returns the lists in which a citation of a law is filed.
func listsOf(id string, c *Citation) []string {
	lists := []string{id + appliedSuffix}
	first := c.Article.Head()
	for n := first; c.Role == Reworded && first > 0 && n <= min(max(first, c.ThroughArticle.Head()), first+widestRewording); n++ {
		lists = append(lists, id+rewordedSuffix+strconv.Itoa(n))
	}
	return lists
}

// scopeCitation returns what a scope takes in, if that is certain and in a 本則.
func scopeCitation(s *readas.Scope) (c Citation, ok bool) {
	if s.LawID() == "" {
		return c, false
	}
	c.Sentence, c.Offset = ref.SentenceMark(s.Sentence), s.Start
	switch s.Kind {
	case readas.Divisions:
		c.Divisions = ref.DivisionRange{First: s.FirstDivision, Last: s.LastDivision}
		return c, s.FirstDivision != ""
	case readas.Provisions:
		c.Article, c.Paragraph = s.First.Num, s.First.Paragraph
		if s.Last.Num != c.Article || s.Last.Paragraph != c.Paragraph {
			c.ThroughArticle, c.ThroughParagraph = s.Last.Num, s.Last.Paragraph
		}
		return c, s.First.IsMainArticle() && s.Last.IsMainArticle()
	case readas.WholeLaw, readas.PartOfLaw, readas.AllApplied, readas.Described:
	}
	return c, s.Kind == readas.WholeLaw
}

// appendExceptions adds the exceptions to the first citation. One that is only a part of a paragraph
// leaves that paragraph applied.
func appendExceptions(citations []Citation, l *ref.Law, except []readas.Scope, role Role) []Citation {
	for i := range except {
		s := &except[i]
		own, ok := scopeCitation(s)
		partial := s.First.Item != "" || s.First.Part != readas.Whole || s.Last.Item != "" || s.Last.Part != readas.Whole
		if !ok || s.Law.ID != l.ID || partial && role == Excepted {
			continue
		}
		own.From, own.FromParagraph, own.Group, own.Role = citations[0].From, citations[0].FromParagraph, citations[0].Group, role
		citations = append(citations, own)
		if role == Excepted {
			citations = appendExceptions(citations, l, s.Except, Restored)
		}
	}
	return citations
}

// Appliers returns the laws in force that apply or reword provisions of a law, with the citations of
// theirs that keep accepts.
func (s *Store) Appliers(rec *Record, when When, id string, article law.Num, keep func(*Citation) bool) ([]Citer, error) {
	return s.Citers(rec, when, id+appliedSuffix, article, keep)
}

// Rewording passes visit the laws in force that reword a main article, with the citations that keep
// accepts, until it returns false. The law itself comes first, and those that only apply the article
// elsewhere (準用) last. For an article that nothing rewords, it costs one look-up.
func (s *Store) Rewording(rec *Record, when When, id string, article law.Num, keep func(*Citation) bool, visit func(Citer) bool) error {
	ids, kept, err := s.keptCitations(id+rewordedSuffix+strconv.Itoa(article.Head()), "", keep)
	order := func(citing string) int {
		switch {
		case citing == id:
			return 0
		case slices.ContainsFunc(kept[citing], func(c storedCitation) bool { return c.Relation == ref.Cites }):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(ids, func(a, b string) int { return order(a) - order(b) })
	for i := 0; i < len(ids) && err == nil; i++ {
		var citer Citer
		citer, err = s.citer(rec, when, ids[i], kept[ids[i]])
		if len(citer.Citations) > 0 && !visit(citer) {
			break
		}
	}
	return err
}
