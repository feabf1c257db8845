package penalty

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// application is a run of another law's articles that one of this law's provisions applies. The other law
// is not read, so the run of a division is known only from the articles that its brackets leave out, and
// that of the whole law is empty.
type application struct {
	target
	first, last law.Num
	exact       bool
}

// applications returns what some provisions apply of the law of that name. Those that apply nothing of it
// only stood in the same list.
func applications(l *clause.Law, candidates []target, name string) ([]application, error) {
	var named, others []application
	for _, candidate := range candidates {
		clauses, err := l.Within(candidate.From)
		if err != nil {
			return nil, err
		}
		for _, c := range clauses {
			for _, s := range c.Sentences {
				if strings.Contains(phrase.Plain(s.Text), strings.TrimPrefix(name, "準用")) {
					named = append(named, appliedIn(l, s, candidate)...)
				} else {
					others = append(others, appliedIn(l, s, candidate)...)
				}
			}
		}
	}
	if named == nil { // the name is not made from the law's title
		return others, nil
	}
	return named, nil
}

// appliedIn returns the runs that a sentence of a provision applies.
func appliedIn(l *clause.Law, s *clause.Sentence, by target) []application {
	if !phrase.Ends(s.Text, "準用する。", "適用する。", "例による。") || strings.Contains(s.Text, "とあるのは") {
		return nil
	}
	var found []application
	for _, c := range l.Citations(s, clause.Span{End: len(s.Text)}) {
		if c.Own {
			continue
		}
		a := application{target: by, exact: c.Ref.Division == "" && c.Ref.Num != ""}
		spans := c.Asides
		if a.exact {
			spans = []clause.Span{c.Span}
		}
		for _, span := range spans {
			for _, r := range s.Outermost(l.Analysis(s).References, span) {
				a.widen(r.Num)
				a.widen(r.Through.Num)
			}
		}
		found = append(found, a)
	}
	if found == nil {
		return []application{{target: by}}
	}
	return found
}

func (a *application) widen(article law.Num) {
	if article == "" {
		return
	}
	if a.first == "" || article.Compare(a.first) < 0 {
		a.first = article
	}
	if a.last == "" || article.Compare(a.last) > 0 {
		a.last = article
	}
}

// appliers returns the provisions that apply an article: those known to, or else those whose division may
// reach it.
func appliers(all []application, article law.Num) []target {
	var known, possible []target
	for _, a := range all {
		switch {
		case article == "" || a.first != "" && a.first.Compare(article) <= 0 && article.Compare(a.last) <= 0:
			known = append(known, a.target)
		case !a.exact && !slices.ContainsFunc(all, func(other application) bool { return other.parts(a, article) }):
			possible = append(possible, a.target)
		}
	}
	if known == nil {
		return possible
	}
	return known
}

// parts reports whether the run is that of a division which lies between another's and an article, or has
// the article's siblings: 第五十二条の六十一の二十 for 第五十二条の六十一の二十七.
func (a *application) parts(other application, article law.Num) bool {
	if a.exact || a.first == "" || other.first == "" || a.first == other.first {
		return false
	}
	if other.last.Compare(article) < 0 {
		return other.last.Compare(a.first) < 0 && a.last.Compare(article) < 0
	}
	siblings := strings.Count(string(article), "_") > 1 && strings.HasPrefix(string(a.last), string(article[:strings.LastIndex(string(article), "_")+1]))
	return a.last.Compare(other.first) < 0 && (article.Compare(a.first) < 0 || siblings)
}

// reclaimAppliers corrects the 第十条 of 準用港法第三条又は第十条において準用する港法第五条. It follows another law's
// name, but is this law's own article if that one applies the law named after it.
func reclaimAppliers(l *clause.Law, s *clause.Sentence, citations []clause.Citation) {
	for i := range citations {
		c := &citations[i]
		after := slices.IndexFunc(citations, func(other clause.Citation) bool { return other.Start >= c.ListEnd })
		if c.Own || after < 0 || c.Ref.ChainStart != c.Ref.Start || !appliesNext(s.Text[c.ListEnd:]) {
			continue
		}
		next := citations[after].Ref
		if next.Name == "" || next.ChainStart == next.Start {
			continue
		}
		point, found := l.Point(c.Ref.Address)
		if !found {
			continue
		}
		clauses, _ := l.Within(point) // an article that cannot be read is not reclaimed
		if words := wordsOf(clauses); strings.Contains(words, next.Name) && strings.Contains(words, "準用する。") {
			c.Own, c.Extent = true, point.Extent()
		}
	}
}

// reclaimDescending corrects the 第五条 of 第四条において準用する港法第百条、第五条. A list ascends, so a number that
// falls below the other law's and goes on from the applying article is this law's own again.
func reclaimDescending(l *clause.Law, s *clause.Sentence, citations []clause.Citation) {
	var applier law.Num
	for i := 1; i < len(citations); i++ {
		previous, c := &citations[i-1], &citations[i]
		switch {
		case previous.ListEnd != c.ListEnd:
			applier = ""
			if previous.Own && appliesNext(s.Text[previous.End:]) {
				applier = previous.Ref.Num
			}
		case applier == "", c.Own, previous.Own, c.Ref.ChainStart != c.Ref.Start, c.Ref.Num == "", previous.Ref.Num == "":
		case applier.Compare(c.Ref.Num) < 0 && c.Ref.Num.Compare(previous.Ref.Num) < 0 && !strings.Contains(phrase.Plain(s.Text[c.Start:c.End]), "から"):
			point, found := l.Point(c.Ref.Address)
			c.Own, c.Extent = found, point.Extent()
		}
	}
}

var bareParagraph = phrase.Pattern(`^第[一二三四五六七八九十]+項`)

// adoptParagraphs gives the host's article to the 第二項 of 第五条第一項（第二項において準用する場合を含む。）.
func adoptParagraphs(s *clause.Sentence, host *clause.Citation, inner []clause.Citation) {
	for i := range inner {
		c := &inner[i]
		if !host.Own || !bareParagraph().MatchString(s.Text[c.Start:]) {
			return
		}
		if !c.Own || c.From.Provision == s.Clause.Provision {
			c.Own, c.Extent = true, clause.Point{Provision: host.From.Provision, Paragraph: c.Ref.Paragraph}.Extent()
		}
	}
}
