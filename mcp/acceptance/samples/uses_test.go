package samples

import (
	"fmt"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/terms"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
)

const sampleSize = 200

func TestWriteUses(t *testing.T) {
	s := newSample(t, "uses.md")
	type article struct {
		law   string
		index int
	}
	articles := pool[article]{size: 3 * sampleSize}
	for _, l := range s.laws {
		for i, p := range s.open(l.ID).Provisions {
			if p.IsMainArticle() {
				articles.offer(s.Rand, func() article { return article{l.ID, i} })
			}
		}
	}
	s.Shuffle(len(articles.kept), func(i, j int) { articles.kept[i], articles.kept[j] = articles.kept[j], articles.kept[i] })
	s.printf("# Uses of defined terms\n\nOne use from each of %d main articles drawn at random. Is → the definition that governs 【the term】 there?", sampleSize)
	s.printf("The rivals are the law's other definitions of the term, nearest first, with their scopes.")
	for n := 1; n <= sampleSize && len(articles.kept) > 0; articles.kept = articles.kept[1:] {
		if s.writeUse(n, s.open(articles.kept[0].law), articles.kept[0].index) {
			n++
		}
	}
}

func (s *sample) writeUse(n int, text *source.Text, i int) bool {
	usage, err := terms.Used(s.Context(), s.session, text, law.Found{Index: i})
	s.check(err)
	type use struct {
		*terms.Definition
		terms.Span
	}
	drawn := pool[use]{size: 1}
	for _, u := range usage.Uses {
		for _, span := range u.Spans {
			drawn.offer(s.Rand, func() use { return use{u.Definition, span} })
		}
	}
	if drawn.seen == 0 {
		return false
	}
	u, own := drawn.kept[0], clause.NewLaw(text.Document, text.Self())
	clauses, err := own.Clauses(i)
	s.check(err)
	for _, c := range clauses {
		for _, sentence := range c.Sentences {
			if sentence.Node == u.Sentence {
				s.printf("\n%d. %s %s (%s)", n, head(text.Revision.Title, 40), own.Address(c.Point).Label(), text.DivisionPath(text.Provisions[i].Division))
				s.printf("%s【%s】%s", tail(sentence.Text[:u.Start], 60), u.Term, head(sentence.Text[u.End:], 30))
			}
		}
	}
	s.printf("→ %s", described(text, u.Definition))
	if u.Via != nil {
		s.printf("  reached through %s", described(text, u.Via))
	}
	s.writeRivals(text, i, u.Definition)
	return true
}

func (s *sample) writeRivals(text *source.Text, i int, chosen *terms.Definition) {
	list, err := terms.InLaw(s.Context(), s.session, text, chosen.Term)
	s.check(err)
	all, err := list.Slice(0, list.Len())
	s.check(err)
	var before, after []string
	for _, d := range all {
		rival := fmt.Sprintf("%s［%s］", d.Label(), head(wording.Scope(d), 50))
		switch {
		case d.InSuppl(), d.LawID == chosen.LawID && d.Address == chosen.Address, chosen.Via != nil && d.Address == chosen.Via.Address:
		case d.LawID != text.Identity.ID:
			after = append(after, "(parent) "+rival)
		case text.Find(d.Place) <= i:
			before = append([]string{rival}, before...)
		default:
			after = append(after, rival)
		}
	}
	if len(before)+len(after) > 0 {
		s.printf("  rivals (%d): %v %v", len(before)+len(after), before[:min(len(before), 5)], after[:min(len(after), 2)])
	}
}

func described(text *source.Text, d *terms.Definition) string {
	where := d.Label()
	if d.LawID != text.Identity.ID {
		where = head(d.LawTitle, 30) + " " + where + " (" + d.Basis.String() + ")"
	}
	return fmt.Sprintf("%s［%s］ %s", where, head(wording.Scope(d), 60), ends(d.Text, 45, 65))
}
