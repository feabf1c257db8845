package cites

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/readas"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Applier is a paragraph that applies a provision elsewhere, or changes its words. Its Relation is
// ref.Applies for 準用, and ref.Cites where the provision applies as itself (適用).
type Applier struct {
	Citing
	ChangesWords bool
}

// Address returns where the paragraph stands.
func (a *Applier) Address() law.Address {
	return law.Address{Place: a.From, Paragraph: a.FromParagraph}
}

// AppliedBy returns the paragraphs in force that apply a main article or a paragraph of it, by number,
// range or division, or that change its words. The nearest laws come first. Without a graph of today's
// rules it looks only in the same law, and everywhere is false.
func AppliedBy(s *source.Session, text *source.Text, found law.Found) (all []Applier, everywhere bool, err error) {
	if !found.IsMainArticle() {
		return nil, false, nil
	}
	t := newTarget(text, found)
	var citers []mirror.Citer
	everywhere = InGraph(s, text, found) && s.Mirror.Record.GraphIsCurrent()
	if everywhere {
		citers, err = s.Mirror.Appliers(s.Mirror.Record, s.When(text.At), text.Identity.ID, t.found.Num, t.takenIn)
	} else {
		citers, err = t.inOwnLaw("準用", "適用")
	}
	for _, citer := range citers {
		all = append(all, t.appliers(citer)...)
	}
	slices.SortFunc(all, func(a, b Applier) int { return a.compare(&b.Citing) })
	return all, everywhere, err
}

// Rewording is a few of the paragraphs that change a provision's words in some setting.
type Rewording struct {
	By   []Applier // at most two: the same law's first, and 準用 last
	More bool      // there are others
}

// RewordedBy is AppliedBy for the one notice of get_law. It leaves out 準用 of whole divisions and laws,
// and reads no text but the provision's, so it takes microseconds. For a text that the mirror lacks, it
// looks in the same law.
func RewordedBy(s *source.Session, text *source.Text, found law.Found) (r Rewording, err error) {
	if !found.IsMainArticle() {
		return r, nil
	}
	const most = 2
	t := newTarget(text, found)
	add := func(citer mirror.Citer) bool {
		all := slices.DeleteFunc(t.appliers(citer), func(a Applier) bool {
			transitional := a.From.InSuppl() && a.Revision.ID.LawID() == text.Identity.ID // which has its own notice
			return !a.ChangesWords || transitional || found.Paragraph == 0 && t.isOwn(a.Revision, a.From)
		})
		slices.SortFunc(all, func(a, b Applier) int {
			if a.Relation != b.Relation {
				return int(b.Relation) - int(a.Relation)
			}
			return a.compare(&b.Citing)
		})
		r.By = append(r.By, all...)
		return len(r.By) <= most
	}
	if InGraph(s, text, found) && s.Mirror.Record.GraphIsCurrent() {
		err = s.Mirror.Rewording(s.Mirror.Record, s.When(text.At), text.Identity.ID, found.Num, t.takenIn, add)
	} else if text.Origin != source.FromMirror {
		var citers []mirror.Citer
		if citers, err = t.inOwnLaw("」とあ", "字句"); err == nil {
			add(citers[0])
		}
	}
	return Rewording{r.By[:min(len(r.By), most)], len(r.By) > most}, err
}

// target is a main article, or a paragraph of it, that citations are held against.
type target struct {
	text      *source.Text
	found     law.Found
	divisions map[ref.DivisionRange]bool // whether each holds it
}

func newTarget(text *source.Text, found law.Found) *target {
	return &target{text, found, map[ref.DivisionRange]bool{}}
}

// takenIn reports whether a citation takes in the target, or a part of it.
func (t *target) takenIn(c *mirror.Citation) bool { return t.paragraphIn(c, t.found.Paragraph) }

// paragraphIn reports whether a citation takes in one paragraph of the article, or any for 0.
func (t *target) paragraphIn(c *mirror.Citation, paragraph int) bool {
	if c.Divisions.First == "" {
		wholeLaw := c.Article == "" && c.Role != 0
		return wholeLaw || c.Covers(t.found.Num.First(), paragraph)
	}
	holds, known := t.divisions[c.Divisions]
	if !known {
		first, last, ok := c.Divisions.In(t.text.Outline)
		holds = ok && first <= t.found.Index && t.found.Index <= last
		t.divisions[c.Divisions] = holds
	}
	return holds
}

func (t *target) isOwn(r *mirror.Revision, place law.Place) bool {
	return r.ID.LawID() == t.text.Identity.ID && place == t.found.Place
}

// appliers returns the paragraphs of one law that apply or reword the target, given its citations.
func (t *target) appliers(citer mirror.Citer) (all []Applier) {
	for _, c := range citer.Citations {
		wholeLaw := c.Article == "" && c.Divisions.First == ""
		if c.Role > mirror.Reworded || wholeLaw && c.Role == mirror.Applied || !t.reaches(&c, citer) {
			continue
		}
		i := slices.IndexFunc(all, func(a Applier) bool { return a.From == c.From && a.FromParagraph == c.FromParagraph })
		if i < 0 {
			i, all = len(all), append(all, Applier{Citing: Citing{Citation: c, Revision: citer.Revision, distance: distance(citer.Revision, t.text)}})
		} else if c.Role < all[i].Role || c.Role == all[i].Role && c.Group < all[i].Group {
			all[i].Citation = c
		}
		all[i].ChangesWords = all[i].ChangesWords || c.Role == mirror.Reworded
	}
	return all
}

// reaches reports whether a citation, less its exceptions, takes in a paragraph of the target that has
// any words which it asks for.
func (t *target) reaches(c *mirror.Citation, citer mirror.Citer) bool {
	for _, paragraph := range t.found.Provision.All("Paragraph") {
		n := paragraph.Number().Head()
		itself := t.isOwn(citer.Revision, c.From) && c.FromParagraph == n
		if t.found.Paragraph != 0 && n != t.found.Paragraph || itself || !t.paragraphIn(c, n) {
			continue
		}
		covered := func(role mirror.Role) bool {
			return slices.ContainsFunc(citer.Citations, func(other mirror.Citation) bool {
				return other.Role == role && other.Group == c.Group && other.From == c.From && t.paragraphIn(&other, n)
			})
		}
		if covered(mirror.Excepted) && !covered(mirror.Restored) {
			continue
		}
		if c.Words == "" || phrase.Has(law.Body(paragraph), strings.Split(c.Words, "\n")...) {
			return true
		}
	}
	return false
}

// inOwnLaw reads the applications of the target's own law from its text, as the graph would have them.
// It reads only the provisions that have one of the cues.
func (t *target) inOwnLaw(cues ...string) ([]mirror.Citer, error) {
	citer, self := mirror.Citer{Revision: t.text.Revision}, t.text.Self()
	for i, p := range t.text.Provisions {
		if p.Suppl != 0 && p.Suppl != t.text.OwnSuppl() {
			continue
		}
		xml, err := t.text.XML(i)
		if err != nil {
			return nil, err
		}
		if !phrase.Has(xml, cues...) {
			continue
		}
		analysis, err := ref.Alone(t.text.Document, self, i)
		if err != nil {
			return nil, err
		}
		for _, edge := range mirror.ApplicationEdges(readas.Read(t.text.Outline, self, i, analysis)) {
			if edge.Applies(self.ID) && t.takenIn(&edge.Citation) {
				citer.Citations = append(citer.Citations, edge.Citation)
			}
		}
	}
	return []mirror.Citer{citer}, nil
}
